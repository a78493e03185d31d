// Requests to the server. Each carries the whole link, so the server need remember nothing.

import { isLocal, Refusal, request } from "../requests.js";
import { amend, edit, link, message } from "./link.js";

const UPLOAD = "_upload";
let file = null;

export class Framed extends Refusal {}

export const post = (name, body, signal) => request(`./api/${name}`, body, signal);

async function tokenFor(chosen) {
  const { bytes, megabytes } = window.lab.upload;
  if (chosen.size > bytes) throw new Refusal(`The file is larger than ${megabytes} MB.`);
  return (await post(`upload?name=${encodeURIComponent(chosen.name)}`, chosen)).text();
}

export async function upload(chosen, change) {
  // A copy, since a file that is saved again on disk can no longer be read.
  const copy = chosen.size > window.lab.upload.bytes
    ? chosen
    : new File([await chosen.arrayBuffer()], chosen.name);
  const { path } = link;
  const token = await tokenFor(copy);
  if (link.path !== path) return;
  file = copy;
  edit({ ...change, sets: { [UPLOAD]: token } });
}

/** `ask()`, after sending the file again if the server has freed it. */
async function withUpload(ask) {
  let answer = await ask();
  if (answer.uploadLost) {
    amend({ [UPLOAD]: await tokenFor(file) });
    answer = await ask();
  }
  if (!answer.uploadLost) return answer;
  if (window.top === window) throw new Refusal("The server has no room for your file just now.");
  // A frame gets no cookie, so a proxy cannot keep its requests with one process.
  throw new Framed("Files cannot be uploaded while this page is inside another site's.");
}

/** The stage for the link, with the scene `held` if that has not changed. Lines before the last say how far a long job has got. */
export function fetchStage(held, signal, onProgress) {
  return withUpload(async () => {
    const response = await post(
      `stage?held=${held.digest ?? ""}`,
      JSON.stringify(message()),
      signal,
    );
    const reader = response.body.getReader();
    const decoder = new TextDecoder();
    let text = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (text + decoder.decode(part.value, { stream: true })).split("\n");
      text = lines.pop();
      if (lines.length) onProgress(JSON.parse(lines.pop()));
    }
    const stage = JSON.parse(text);
    return stage.digest === held.digest ? { ...stage, scene: held.scene } : stage;
  });
}

export function fetchFile(name) {
  return withUpload(async () => {
    const { path, values } = message();
    if (!isLocal()) values._address = location.origin + location.pathname;
    const response = await post(
      `file?name=${encodeURIComponent(name)}`,
      JSON.stringify({ path, values }),
    );
    return response.status === 410 ? response.json() : response.blob();
  });
}

export const hasUpload = () => link.values.has(UPLOAD);

// Requests to the app, from any of its pages.

const TOKEN = "likelihood-lab.browser";
const PATIENCE_MILLISECONDS = 40000;
let token;

/** The server's own words for why it would not do something. */
export class Refusal extends Error {
  constructor(words, status) {
    super(words);
    this.status = status;
  }
}

export const wordsFor = (error) =>
  error instanceof Refusal ? error.message : "No connection. Try that again in a moment.";

/** Whether only the machine that runs the app can open its address. */
export const isLocal = () =>
  /(^|\.)localhost$|^127\.[\d.]+$|^0\.0\.0\.0$|^\[::1?\]$/.test(location.hostname);

export async function request(address, body, signal, who = "1") {
  const headers = { "X-Lab": who };
  const response = await fetch(address, { method: "POST", headers, body, signal });
  if (response.status >= 500) throw new TypeError("The server cannot be reached.");
  if (response.ok || response.status === 410) return response;
  throw new Refusal(await response.text(), response.status);
}

/** The reply's last line. Any before it only say how far a job has got. */
export async function postJson(address, content) {
  const response = await request(address, JSON.stringify(content));
  return JSON.parse((await response.text()).split("\n").pop());
}

/** All that a room knows of this browser. Where storage is refused, it lasts for one page. */
function browserToken() {
  const hex = (byte) => byte.toString(16).padStart(2, "0");
  token ??= Array.from(crypto.getRandomValues(new Uint8Array(16)), hex).join("");
  try {
    if (!localStorage.getItem(TOKEN)) localStorage.setItem(TOKEN, token);
    return localStorage.getItem(TOKEN);
  } catch {
    return token;
  }
}

/** A phone that slept may wake with a connection that will never answer, so this gives up. */
export function tellRoom(room, action, content = null, patience = PATIENCE_MILLISECONDS) {
  const signal = AbortSignal.timeout(patience);
  return request(`${room}/${action}`, JSON.stringify(content), signal, browserToken());
}

// The link and QR code for exactly this view, with what would stop them working.

import { html } from "../dom.js";
import { isLocal } from "../requests.js";
import { link, PROJECTOR } from "./link.js";
import { hasUpload, post } from "./server.js";

const LOCAL =
  "Only this computer can open this address. To reach a room, start the app with “likelihood-lab --classroom”, open the address it prints, and share from there.";
const NO_DATA =
  "This link cannot carry your data: uploads stay private, and typed data must fit in 2,000 characters. Send the data separately, or send the offline explorer from the Save menu.";

function sharedAddress() {
  const url = new URL(location.href);
  // The room opens the link on phones, where a projector's layout would hide the lesson.
  for (const key of [PROJECTOR, "kept"]) url.searchParams.delete(key);
  return url.href;
}

/** The explorer alone, for slides or a course site. */
function embedding(address) {
  const url = new URL(`./embed/${link.path}${new URL(address).search}`, address);
  const frame = html("iframe", {
    src: url.href,
    title: document.title,
    style: "width: 100%; height: 560px; border: 0",
  });
  const summary = html("summary", {}, "Embed the explorer in slides or a course site");
  return html("details", {}, summary, copyable(frame.outerHTML, "Copy the HTML"));
}

function copyable(text, label = "Copy") {
  const button = html("button", { type: "button", class: "lab-button" }, label);
  const say = (words) => () => (button.textContent = words);
  button.onclick = () =>
    navigator.clipboard.writeText(text).then(say("Copied"), say("Select it to copy"));
  return html("div", { class: "lab-copyable" }, html("code", { tabindex: 0 }, text), button);
}

async function share() {
  const address = sharedAddress();
  const lacksData = link.omitted.length || hasUpload();
  const warnings = [isLocal() && LOCAL, lacksData && NO_DATA].filter(Boolean);
  const embeds = !lacksData && document.querySelector("#lab-picture .lab-explorer");
  const close = html("button", {
    type: "button",
    class: "lab-button",
    onclick: () => dialog.close(),
  }, "Close");
  const dialog = html(
    "dialog",
    { class: "lab-dialog", "aria-label": "Share this view", onclose: () => dialog.remove() },
    html("header", {}, html("h2", {}, "Share this view"), close),
    ...warnings.map((words) => html("p", { class: "lab-note lab-warning" }, words)),
    copyable(address),
    ...(embeds ? [embedding(address)] : []),
  );
  document.body.appendChild(dialog).showModal();
  const code = await post("qr", address).then((response) => response.text(), () => null);
  if (code) {
    dialog.append(html("img", { class: "lab-qr", alt: "QR code of the link above", src: code }));
  }
}

document.getElementById("lab-share").onclick = share;

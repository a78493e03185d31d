// The lesson's text, which Streamlit draws below the stage. It is sent the link, and sends none back.

import { isConnected, watchStreamlit } from "../../host/streamlit.js";
import { html } from "../dom.js";
import { hideExplorer, showExplorer } from "./explorers.js";
import { link, message } from "./link.js";
import { morph } from "./morph.js";

const root = document.getElementById("root");
let send = null;
let wanted = null;
let serial = 0;
let inView = false;
let timer;
/** Text that nobody is looking at waits this long after a change, or on a crowded server for ever. */
const QUIET_MILLISECONDS = 1500;

/** `away` while the text is another lesson's, `stale` while it is for an earlier link. */
function markText(state) {
  if (state === "current" || root.dataset.text !== "away") root.dataset.text = state;
  root.ariaBusy = state !== "current";
}

export function withdrawText(state) {
  wanted = null;
  clearTimeout(timer);
  markText(state);
}

function deliver() {
  if (wanted?.due && send && isConnected() && root.dataset.text !== "current") {
    send({ ...wanted.link, serial: ++serial });
  }
}

function needText() {
  if (!wanted || wanted.due) return;
  wanted.due = true;
  deliver();
}

export function refreshText(crowded) {
  wanted = { link: message(), due: false };
  markText("stale");
  serial++;
  // A page needs some text below its stage, or there would be nothing to scroll to.
  if (inView || root.dataset.text === "away") needText();
  else if (!crowded) timer = setTimeout(needText, QUIET_MILLISECONDS);
}

new IntersectionObserver((entries) => (inView = entries.at(-1).isIntersecting) && needText())
  .observe(root);
for (const event of ["scroll", "beforeprint"]) addEventListener(event, needText);

/** Streamlit calls this for each place that the text keeps for us. */
export function mount({ data, parentElement, setStateValue }) {
  const content = JSON.parse(new TextDecoder().decode(data));
  if (content.kind === "link") {
    const first = !send;
    send = (sent) => setStateValue("sent", sent);
    if (first) {
      window.lab.started = true;
      watchStreamlit(deliver);
      deliver();
    }
  } else if (content.kind === "shown") {
    if (wanted?.link.path === link.path && content.serial === serial) markText("current");
  } else {
    parentElement.labHost ??= parentElement.appendChild(html("div", { class: "lab-inline" }));
    const host = parentElement.labHost;
    if (content.kind === "controls") return morph(host, content.html);
    showExplorer(host, content.key, content);
    return () => hideExplorer(host);
  }
}

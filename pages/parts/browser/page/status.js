// The strip that says what the page is waiting for.

import { html } from "../dom.js";

const strip = document.getElementById("lab-status");
const [words, bar, button] = [
  html("span"),
  html("progress", { "aria-label": "Progress" }),
  html("button", { type: "button", class: "lab-button" }),
];

/** `done` is a share, or 0 if unknown. `offer` is a button's label and what it does. */
export function showStatus(text, { done, offer } = {}) {
  words.textContent = text;
  if (done) bar.value = done;
  else bar.removeAttribute("value");
  bar.hidden = done === undefined;
  button.hidden = !offer;
  if (offer) [button.textContent, button.onclick] = offer;
  if (!strip.firstChild) strip.append(words, bar, button);
}

export const hideStatus = () => strip.replaceChildren();

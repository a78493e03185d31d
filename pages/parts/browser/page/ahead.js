// Fetches the next sample's stage while the visitor is at the button that draws it.

import { message } from "./link.js";
import { post } from "./server.js";

let ahead = {};

export function expectNextSample() {
  const button = document.querySelector("[data-key=simulate]:is(:hover, :focus)");
  const sent = button && JSON.stringify(message(JSON.parse(button.dataset.edit)));
  if (!sent || sent === ahead.sent) return;
  ahead = { sent, stage: post("ahead", sent).then((reply) => reply.json()).catch(() => null) };
}

/** The link's stage, or null if it was not asked for or the server put it off. */
export const fetchedAhead = () =>
  ahead.sent && ahead.sent === JSON.stringify(message()) ? ahead.stage : null;

for (const event of ["pointerover", "focusin"]) document.addEventListener(event, expectNextSample);

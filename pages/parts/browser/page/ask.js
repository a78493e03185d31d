// Opens a room for the explorer on the stage, or for a Predict question wherever it stands.

import { html } from "../dom.js";
import { Refusal, tellRoom, wordsFor } from "../requests.js";
import { message } from "./link.js";
import { hasUpload } from "./server.js";
import { hideStatus, showStatus } from "./status.js";

const ON_STAGE = '#lab-stage[data-guide="asking"] [data-prediction]';
const PRIVATE = "An upload stays private, so a room cannot be sent it. Paste the values in first.";

/** The room's address. Its number is chosen here, so that a proxy sends everyone to one process. */
async function open(question, tries = 3) {
  const room = `./r/${100000 + crypto.getRandomValues(new Uint32Array(1))[0] % 900000}`;
  try {
    await tellRoom(room, "open", question);
    return room;
  } catch (error) {
    if (error.status === 409 && tries > 1) return open(question, tries - 1);
    throw error;
  }
}

/** Beside the page, since a question is about what is on it. */
function dock(board) {
  document.querySelector(".lab-dock")?.remove();
  const hide = { type: "button", class: "lab-button", onclick: () => panel.remove() };
  // A click on the board takes the keyboard there, and a clicker must still reach the guide.
  const passOn = (event) => document.body.dispatchEvent(new KeyboardEvent(event.type, event));
  const onload = ({ target }) => target.contentDocument?.addEventListener("keydown", passOn);
  const panel = html(
    "aside",
    { class: "lab-dock", "aria-label": "The room" },
    html("iframe", { src: board, title: "The room's answers", onload }),
    html("p", {}, html("a", { href: board }, "Full screen"), html("button", hide, "Put away")),
  );
  document.body.append(panel);
}

document.addEventListener("click", async ({ target }) => {
  const button = target.closest(".lab-ask");
  if (!button) return;
  const { prediction } = (button.closest("[data-prediction]") ?? document.querySelector(ON_STAGE))
    ?.dataset ?? {};
  showStatus("Opening a room…", { done: 0 });
  try {
    if (!prediction && hasUpload()) throw new Refusal(PRIVATE);
    const board = `${await open(prediction ? JSON.parse(prediction) : message())}#board`;
    hideStatus();
    if (prediction) dock(board);
    else location.assign(board);
  } catch (error) {
    showStatus(wordsFor(error), { offer: ["Close", hideStatus] });
  }
});

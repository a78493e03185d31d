// Draws the first screen for the link, and again whenever the link changes.

import { html } from "../dom.js";
import { Refusal } from "../requests.js";
import { expectNextSample, fetchedAhead } from "./ahead.js";
import { followLink, heldBy, hideExplorer, MAIN, showExplorer } from "./explorers.js";
import { loadTheRest } from "./later.js";
import { followStep } from "./guide.js";
import { amend, link, listen, PROJECTOR, replacedView } from "./link.js";
import { morph } from "./morph.js";
import { fetchStage, Framed } from "./server.js";
import { hideStatus, showStatus } from "./status.js";
import * as stored from "./stored.js";
import { refreshText, withdrawText } from "./prose.js";

const RETRY_MILLISECONDS = 1500;
const [stage, above, notices, picture, below] = ["stage", "above", "notices", "picture", "below"]
  .map((name) => document.getElementById(`lab-${name}`));
let drawn = { path: null, reads: [] };
let request = null;
let firstFrame = JSON.parse(document.getElementById("lab-first").textContent);

function notesOn(refused) {
  const quoted = (keys) => keys.map((key) => `“${key.slice(0, 40)}”`).join(" and ");
  const notes = Object.values(refused);
  if (link.missing.length) {
    notes.push(
      `The ${
        quoted(link.missing)
      } did not fit in this link, and this tab does not hold them, so the page shows its own example. Paste the values in.`,
    );
  }
  if (link.omitted.length) {
    notes.push(
      "Your data are too long for a link to carry. This tab keeps them, even through a reload, but send them separately if you share it.",
    );
  }
  return notes.map((words) => html("p", { class: "lab-note lab-warning", role: "status" }, words));
}

function showNotes(refused = {}) {
  notices.replaceChildren(...notesOn(refused));
  document.body.classList.toggle("lab-replaced", Boolean(replacedView()));
}

async function draw(content, arrived) {
  if (drawn.path !== link.path) {
    hideExplorer(picture);
    for (const part of [above, below]) part.replaceChildren();
    if (drawn.path !== null) scrollTo(0, 0);
  }
  drawn = { path: link.path, reads: content.reads };
  link.typed = new Set(content.typed);
  // A value that an edit has just made unusable goes quietly. One that came in a link is named.
  const dropped = arrived ? [] : Object.keys(content.refused).map((key) => [key, null]);
  amend({ ...Object.fromEntries(dropped), ...content.amendments });
  stored.save(content.amendments);
  document.title = content.title;
  document.body.classList.toggle("lab-projected", link.values.get(PROJECTOR) === "1");
  // Asking this with :has() on the body would cost a restyle for every label that Plotly measures.
  document.body.classList.toggle("lab-exploring", Boolean(content.scene));
  morph(above, content.above);
  morph(below, content.below);
  followStep(content.guide);
  showNotes(arrived ? content.refused : {});
  await showExplorer(picture, MAIN, content);
}

function halt(words, arrived) {
  request.abort();
  stage.dataset.state = "halted";
  showStatus(words, { offer: ["Try again", () => refresh(arrived)] });
}

async function refresh(arrived) {
  request?.abort();
  const { signal } = (request = new AbortController());
  stage.dataset.state = "waiting";
  withdrawText(drawn.path === link.path ? "stale" : "away");
  stored.load();
  const stop = ["Stop", () => halt("Stopped. The picture is not for these settings.", arrived)];
  let content = firstFrame;
  firstFrame = null;
  try {
    content ??= await fetchedAhead() ?? await fetchStage(
      heldBy(picture),
      signal,
      ({ working, done }) => showStatus(working, { done, offer: stop }),
    );
  } catch (error) {
    if (signal.aborted) return;
    if (error instanceof Framed) {
      const alone = html("a", { href: location.href, target: "_blank" }, "Open this page alone.");
      notices.replaceChildren(
        html("p", { class: "lab-note lab-error", role: "alert" }, `${error.message} `, alone),
      );
    }
    if (error instanceof Refusal) return halt(error.message, arrived);
    showStatus("No connection. Your changes are kept, and will be shown when it is back.");
    setTimeout(() => signal.aborted || refresh(arrived), RETRY_MILLISECONDS);
    return;
  }
  if (signal.aborted) return;
  hideStatus();
  await draw(content, arrived);
  if (signal.aborted) return;
  stage.dataset.state = "current";
  refreshText(content.crowded);
  loadTheRest();
  expectNextSample();
}

listen((how, keys) => {
  document.getElementById("lab-projector").checked = link.values.get(PROJECTOR) === "1";
  if (how === "dragged" && !keys.some((key) => drawn.reads.includes(key))) return;
  if (how === "edited") showNotes();
  // On a phone, the buttons that change a practice problem can be a screen below its question.
  if (keys.includes("problem")) scrollTo(0, 0);
  // Text that was never sent belongs to the view that the visitor has just left.
  if (how === "arrived") {
    for (const box of document.querySelectorAll("input, textarea")) box.unsent = undefined;
  }
  refresh(how === "arrived").then(() => stage.dataset.state === "current" && followLink());
});

// Follows the guide's step: notices when it is done, and tells the explorer what to leave out.

import { explorerAt } from "../explorer.js";
import { Graph } from "../live.js";
import { amend, GUIDE, link, PROJECTOR } from "./link.js";
import { recordStep } from "./progress.js";

// How the step was done: a prediction's index, or 0 for a move.
const DONE = "guide.done";
const GLIDE_MILLISECONDS = 700;
const FORWARD = ["PageDown", "ArrowRight"];
const BACK = ["PageUp", "ArrowLeft"];
const [stage, picture] = ["stage", "picture"].map((name) => document.getElementById(`lab-${name}`));
let step = null;
let condition = null;

const isDone = () => link.values.has(DONE);

function showOutcome() {
  const right = step?.right === undefined || link.values.get(DONE) === String(step.right);
  if (step) stage.dataset.guide = !isDone() ? "asking" : right ? "right" : "wrong";
  else delete stage.dataset.guide;
  document.body.classList.toggle("lab-predicting", step?.right !== undefined && !isDone());
}

/** Take up the step that a stage describes, or none. */
export function followStep(described) {
  step = described;
  condition = step?.condition && new Graph(step.condition, {});
  showOutcome();
}

/** What the explorer leaves out and points at, or null for the whole picture. */
export function focus() {
  if (!step) return null;
  const needed = Object.keys(step.solution ?? {});
  return {
    hides: [...step.hides, ...(isDone() ? [] : step.reveals)],
    tools: [...step.tools, ...needed],
    cards: step.cards,
    veiled: !isDone(),
    wanted: isDone() ? [] : needed,
  };
}

function finish(how = 0) {
  const focused = document.activeElement.closest(".lab-asking");
  amend({ [DONE]: String(how) });
  recordStep(link.path, step.number, step.count);
  showOutcome();
  explorerAt(picture)?.refocus(focus());
  if (focused) stage.querySelector(".lab-seeing p").focus({ preventScroll: true });
}

/** Called at each release, before the link hears of it. */
export function notice() {
  const explorer = explorerAt(picture);
  if (!condition || isDone() || !explorer) return;
  const last = condition.nodes.length - 1;
  for (const name of condition.inputs[last]) condition.set(name, explorer.measure(name));
  if (condition.number(last)) finish();
}

function showSolution() {
  const explorer = explorerAt(picture);
  if (!explorer) return;
  const [began, from, own] = [performance.now(), explorer.state(), step];
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const glide = () => {
    if (step !== own) return;
    const time = still ? 1 : Math.min(1, (performance.now() - began) / GLIDE_MILLISECONDS);
    const left = (1 - time) ** 2 * (1 + 2 * time);
    const values = Object.entries(own.solution).map(([name, to]) => [
      name,
      to + left * (from[name] - to),
    ]);
    explorer.change(Object.fromEntries(values));
    if (time < 1) return requestAnimationFrame(glide);
    explorer.redraw();
    explorer.commit();
  };
  glide();
}

document.addEventListener("click", ({ target }) => {
  const pick = target.closest("[data-pick]");
  if (stage.dataset.state !== "current") return;
  if (pick) finish(pick.dataset.pick);
  else if (target.closest(".lab-show-me")) showSolution();
});

/** A presenter's clicker starts the guide, does the step, and then moves on. */
function clickerTarget(key) {
  if (BACK.includes(key)) return step && `.lab-step:nth-child(${step.number - 1})`;
  if (!FORWARD.includes(key)) return null;
  if (!step) return key === FORWARD[0] && `[data-key=${GUIDE}]`;
  return isDone() ? ".lab-onward" : `.lab-show-me, [data-pick="${step.right}"]`;
}

document.addEventListener("keydown", (event) => {
  const taken = event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey ||
    event.target.matches("input:not([role=switch]), textarea, select, dialog *");
  if (taken || link.values.get(PROJECTOR) !== "1") return;
  const selector = clickerTarget(event.key);
  const button = selector && stage.querySelector(selector);
  if (!button) return;
  event.preventDefault();
  if (stage.dataset.state === "current") button.click();
});

// The guides' steps that this browser has done, and their ticks on the map and in the menus.

import { html } from "../dom.js";

/** Holds {path: {count, done: [step numbers]}}. */
const NAME = "likelihood-lab.guide.v1";
// A style sheet also reaches the links that Streamlit draws later.
const ticks = document.head.appendChild(html("style"));

function stored() {
  try {
    return { ...JSON.parse(localStorage.getItem(NAME)) };
  } catch {
    return {};
  }
}

const stepsDone = (entry) => (Array.isArray(entry?.done) ? entry.done : []);

function showTicks(progress = stored()) {
  const rule = (path) => {
    const [done, count] = [stepsDone(progress[path]).length, Number(progress[path]?.count)];
    const tick = done >= count ? "✓ done" : `${done} of ${count}`;
    return done && count ? `[data-lesson="${path}"] { --lab-tick: "${tick}"; }` : "";
  };
  ticks.textContent = window.lab.paths.map(rule).join("");
}

export function recordStep(path, number, count) {
  const progress = stored();
  const done = [...new Set([...stepsDone(progress[path]), number])].filter((each) => each <= count);
  progress[path] = { count, done };
  showTicks(progress);
  try {
    localStorage.setItem(NAME, JSON.stringify(progress));
  } catch {
    // The guide works as well without a record.
  }
}

addEventListener("storage", () => showTicks());
showTicks();

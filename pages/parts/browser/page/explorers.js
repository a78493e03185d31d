// Keeps each explorer on the page in step with the link.

import { close, render } from "../explorer.js";
import { loadPlotly } from "./later.js";
import { focus, notice } from "./guide.js";
import { ANSWER, drag, edit, GUIDE, link, PROJECTOR } from "./link.js";

export const MAIN = "at";
const shown = new Map();

function stateOf(key, variables) {
  const value = ({ name, start, low, high, kind }) => {
    if (kind === "observation") return start;
    const linked = Number(link.values.get(`${key}.${name}`) || Number.NaN);
    return low <= linked && linked <= high && (kind !== "switch" || Number.isInteger(linked))
      ? linked
      : start;
  };
  return Object.fromEntries(variables.map((variable) => [variable.name, value(variable)]));
}

function draw(host) {
  if (!shown.has(host)) return;
  const { key, scene, digest, rest } = shown.get(host);
  const release = (moved, data) => {
    if (key === MAIN) notice();
    const spelled = Object.entries(moved).map(([name, value]) => {
      // A hidden answer is always written, so that it stays hidden on the next page.
      // So is all that moves in a guide or with the data, whose starts are about to change.
      const usual = value === scene.variables.find((each) => each.name === name).start &&
        `${key}.${name}=${value}` !== `${ANSWER}=0` && !link.values.has(GUIDE) && !data.length;
      return [`${key}.${name}`, usual ? null : String(value)];
    });
    if (!data.length) return drag(Object.fromEntries(spelled));
    const sets = Object.fromEntries([...spelled, ...data.map((each) => [each.key, each.text])]);
    const clears = data.flatMap((each) => [...each.clears, `${each.key}-doubt*`]);
    edit({ sets, clears }, data[0].key);
  };
  const about = {
    assets: window.lab.assets,
    projector: link.values.get(PROJECTOR) === "1",
    fill: key === MAIN,
    focus: key === MAIN ? focus() : null,
  };
  render(
    host,
    { ...about, scene, digest, rest, state: stateOf(key, scene.variables) },
    window.Plotly,
    release,
  );
}

export function hideExplorer(host) {
  shown.delete(host);
  close(host);
}

export async function showExplorer(host, key, { scene, digest, rest }) {
  if (!scene) return hideExplorer(host);
  shown.set(host, { key, scene, digest, rest });
  draw(host);
  if (window.Plotly) return;
  await loadPlotly();
  draw(host);
}

/** The digest of the scene that `host` shows, and that scene. */
export const heldBy = (host) => shown.get(host) ?? {};

export const followLink = () => [...shown.keys()].forEach(draw);

// Keeps each explorer on the page in step with the link.

import { close, render } from "../explorer.js";
import { loadPlotly } from "./later.js";
import { ANSWER, drag, link, PROJECTOR } from "./link.js";

export const MAIN = "at";
const shown = new Map();

function stateOf(key, variables) {
  const value = ({ name, start, low, high, kind }) => {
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
  const release = (moved) => {
    const spelled = Object.entries(moved).map(([name, value]) => {
      // A hidden answer is always written, so that it stays hidden on the next page.
      const usual = value === scene.variables.find((each) => each.name === name).start &&
        `${key}.${name}=${value}` !== `${ANSWER}=0`;
      return [`${key}.${name}`, usual ? null : String(value)];
    });
    drag(Object.fromEntries(spelled));
  };
  const { assets, modules } = window.lab;
  const about = {
    assets,
    modules,
    projector: link.values.get(PROJECTOR) === "1",
    fill: key === MAIN,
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

// An explorer that keeps its own state. It asks the app on release, where there is one to ask.

import { explorerAt, render } from "../explorer.js";
import { Graph } from "../live.js";
import { postJson } from "../requests.js";

const plotlyScript = document.getElementById("lab-plotly");
export const panelsOf = (scene) => scene.columns.flatMap((column) => column.panels);

export function mapPanels(scene, change) {
  const columns = scene.columns.map((each) => ({ ...each, panels: each.panels.flatMap(change) }));
  return { ...scene, columns };
}

/** `scene` with no switch or slider for the variables that `isLeftOut`. A probe has none. */
export function withoutControls(scene, isLeftOut) {
  const unlisted = (each) => (isLeftOut(each) ? { ...each, kind: "probe" } : each);
  return { ...scene, variables: scene.variables.map(unlisted) };
}

/** `scene` less the handles that `isLeftOut`, and less a hint that may speak of them. */
function withoutHandles(scene, isLeftOut) {
  const handles = panelsOf(scene).flatMap((panel) => panel.handles ?? []);
  if (!handles.some(isLeftOut)) return scene;
  const hint = handles.every(isLeftOut) ? "" : "Drag an orange point, or use the arrow keys on it.";
  const kept = (panel) => panel.handles?.filter((handle) => !isLeftOut(handle));
  return mapPanels({ ...scene, hint }, (panel) => ({ ...panel, handles: kept(panel) }));
}

const movesData = (scene) => ({ moves }) =>
  scene.variables.some(({ name, kind }) => kind === "observation" && name in moves);
const needsPython = (scene) => (scene.redrawn ? () => true : movesData(scene));

/** The names of the variables that open a 3-D view, which only Plotly can draw. */
function solidSwitches(scene) {
  const { inputs } = new Graph(scene.nodes, {});
  const solids = panelsOf(scene).filter((panel) => panel.solid);
  return solids.flatMap((panel) => [...inputs[panel.when]]).filter((name) => name !== "answer");
}

export class LightExplorer {
  /** `adapt` changes the scene each time it is drawn, and `onRelease` hears of each move. */
  constructor(
    host,
    data,
    { adapt = (each) => each, onRelease = () => {}, projector = false } = {},
  ) {
    Object.assign(this, { host, data, adapt, onRelease, projector, moved: { ...data.moved } });
    this.edition = 0;
    plotlyScript?.addEventListener("load", () => this.draw());
    this.draw();
  }

  get state() {
    const value = ({ name, start, low, high }) =>
      low <= this.moved[name] && this.moved[name] <= high ? this.moved[name] : start;
    return Object.fromEntries(this.data.scene.variables.map((each) => [each.name, value(each)]));
  }

  /** With any move that has not been released yet. */
  get liveState() {
    return explorerAt(this.host).state();
  }

  /** The scene, less what this page cannot do. */
  usableScene() {
    let { scene } = this.data;
    if (!this.data.app) scene = withoutHandles(scene, needsPython(scene));
    if (!plotlyScript) {
      const switches = solidSwitches(scene);
      for (const name of switches) this.moved[name] = 0;
      scene = withoutControls(scene, ({ name }) => switches.includes(name));
      scene = mapPanels(scene, (panel) => (panel.solid ? [] : panel));
    }
    return this.adapt(scene, this.state);
  }

  draw() {
    const message = {
      scene: this.usableScene(),
      digest: `${this.data.digest}.${this.edition}`,
      rest: this.data.rest,
      state: this.state,
      projector: this.projector,
      offline: true,
      fill: !document.body.matches(".lab-text, .lab-cell"),
    };
    render(this.host, message, window.Plotly, (...changes) => this.release(...changes));
  }

  /** For when `adapt` would now give another scene, or there is new `data`. */
  redraw(data = {}) {
    Object.assign(this.data, data);
    this.edition += 1;
    this.draw();
  }

  /** `data` are the boxes that a dragged observation has changed. */
  async release(moved, data = []) {
    Object.assign(this.moved, moved);
    this.onRelease();
    const { app } = this.data;
    if (!data.length && !Object.keys(moved).some((name) => app?.reads.includes(`at.${name}`))) {
      return;
    }
    const { values } = app.link;
    for (const { key, text, clears } of data) {
      for (const stale of clears) delete values[stale];
      values[key] = text;
    }
    for (const [name, at] of Object.entries(moved)) values[`at.${name}`] = String(at);
    const asked = (this.asked = postJson(`${app.root}api/stage`, app.link));
    // With no reply, the picture stays as the drag left it.
    const { scene, digest, rest } = await asked.catch(() => ({}));
    if (!scene || asked !== this.asked) return;
    Object.assign(this.data, { scene, digest, rest });
    this.draw();
  }
}

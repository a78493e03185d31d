// One plot: a Plotly figure for what stays still, with an overlay and handles for what moves.

import { assign, html, show, svg, write } from "./dom.js";
import { Handles } from "./handles.js";
import { Overlay } from "./overlay.js";
import { swatch } from "./shapes.js";
import { axisTitles, sketch } from "./sketch.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false };

let webGL;
const hasWebGL = () => (webGL ??= Boolean(document.createElement("canvas").getContext("webgl")));

/** A copy of `figure` in the page's colours and at its scale. */
function dressed(figure, view) {
  const settle = (key, value) => {
    if (key === "text" && typeof value === "string") return view.veil(value);
    if (typeof value === "string" && /^@\w+:\w\w$/.test(value)) {
      const [role, alpha] = value.slice(1).split(":");
      return view.colour(role) + alpha;
    }
    const scaled = typeof value === "number" && ["width", "size", "l", "r", "t", "b"].includes(key);
    return scaled ? value * view.scale : value;
  };
  const { data, layout } = JSON.parse(JSON.stringify(figure), settle);
  Object.assign(layout.font, { family: view.font, size: view.fontSize });
  return {
    data: data.filter((trace) => view.shows({ role: trace.meta, name: trace.name })),
    layout,
  };
}

/** Where Plotly put each axis. */
const extentsOf = ({ _fullLayout: { xaxis, yaxis } }) =>
  [xaxis, yaxis].map(({ _offset, _length, range }) => ({
    offset: _offset,
    length: _length,
    range,
  }));

/** The plotting area, and the maps between values and pixels within it. */
function frameOf(axes) {
  const [width, height] = axes.map((axis) => axis.length);
  const spans = axes.map(({ range }) => range[1] - range[0]);
  const origins = [axes[0].range[0], axes[1].range[1]];
  const slopes = [width / spans[0], -height / spans[1]];
  return {
    left: axes[0].offset,
    top: axes[1].offset,
    width,
    height,
    spans,
    toPixel: (value, axis) => (value - origins[axis]) * slopes[axis],
    toValue: (pixel, axis) => origins[axis] + pixel / slopes[axis],
  };
}

export class Panel {
  constructor(solid) {
    this.solid = solid;
    this.title = html("span", { class: "lab-title" });
    this.legend = html("span", { class: "lab-legend" });
    this.plot = html("div", { class: "lab-plot", role: "img" });
    this.stage = html("div", { class: "lab-stage" }, this.plot);
    const caption = html("figcaption", {}, this.title, this.legend);
    this.element = html(
      "figure",
      { class: solid ? "lab-panel lab-solid" : "lab-panel" },
      caption,
      this.stage,
    );
    if (!solid) {
      this.overlay = new Overlay();
      this.handles = new Handles(this.stage);
      this.stage.append(this.overlay.element);
    }
    this.watcher = new IntersectionObserver((entries) => {
      this.outOfView = !entries.at(-1).isIntersecting;
      this.update();
    });
    this.watcher.observe(this.element);
  }

  /** Everything that decides the panel's size, before any panel is measured. */
  arrange(spec, view) {
    Object.assign(this, { spec, view, visible: view.shows(spec), ready: false });
    show(this.element, this.visible);
    this.element.dataset.leads = spec.leads ?? "";
    this.element.style.setProperty("--lab-share", spec.height ?? 1);
    write(this.title, view.veil(spec.title));
    assign(this.plot, {
      "aria-label": [view.veil(spec.description), view.revealed && spec.finding].filter(Boolean)
        .join(" "),
    });
    const entry = (mark) => {
      const sample = svg("path", swatch(mark, view.colour(mark.role)));
      return html(
        "span",
        {},
        svg("svg", { viewBox: "0 0 20 12", "aria-hidden": "true" }, sample),
        mark.name,
      );
    };
    this.entries = (spec.legend ?? []).map((mark) => ({ mark, node: entry(mark) }));
    this.legend.replaceChildren(...this.entries.map(({ node }) => node));
    this.updateLegend();
  }

  measure() {
    this.size = { width: this.stage.clientWidth, height: this.stage.clientHeight };
  }

  draw() {
    if (!this.visible || !this.size.width) return;
    const figure = dressed(this.spec.figure, this.view);
    Object.assign(figure.layout, this.size);
    if (this.solid) return this.drawSolid(figure);
    [figure.layout.xaxis, figure.layout.yaxis].forEach((axis, i) => {
      if (!this.view.revealed) axis.range = this.spec.veiledRanges[i] ?? axis.range;
    });
    if (this.view.graph.number(this.spec.equalScales)) figure.layout.yaxis.scaleanchor = "x";
    const { margin, xaxis } = figure.layout;
    const tickWidth = Math.max(5, 0.65 * this.spec.tickCharacters + 1.5) * this.view.fontSize;
    xaxis.nticks = Math.min(
      9,
      Math.floor((this.size.width - margin.l - margin.r) / tickWidth) + 1 +
        (this.spec.tickCharacters < 5),
    );
    const frame = this.view.plotly ? this.drawFlat(figure) : this.drawSketch(figure);
    this.titles?.remove();
    this.plot.append(this.titles = axisTitles(figure.layout, frame));
    this.overlay.reset(this.spec, frame, this.view);
    this.handles.reset(this.spec.handles, frame, this.view);
    this.ready = true;
  }

  drawFlat({ data, layout }) {
    const untitled = (axis) => ({ ...axis, title: undefined });
    layout = { ...layout, xaxis: untitled(layout.xaxis), yaxis: untitled(layout.yaxis) };
    const signature = JSON.stringify([data, layout]);
    if (signature !== this.signature) this.react(data, layout, { staticPlot: true });
    this.signature = signature;
    return frameOf(extentsOf(this.plot));
  }

  drawSketch(figure) {
    const { picture, frame } = sketch(figure, frameOf);
    this.plot.replaceChildren(this.sketch = picture);
    return frame;
  }

  drawSolid({ data, layout }) {
    if (!this.view.plotly || !hasWebGL()) {
      const notice = hasWebGL()
        ? "The 3-D view is being fetched. If it does not come, reload the page."
        : "The 3-D view needs WebGL, which this browser does not offer. The flat view shows the same values.";
      this.plot.replaceChildren(this.sketch = html("p", { class: "lab-notice" }, notice));
      return;
    }
    if (this.spec.point) {
      const [x, y, z] = this.spec.point.map((node) => [this.view.graph.number(node)]);
      const marker = { color: this.view.colour("probe"), size: 6 * this.view.scale };
      data.push({ type: "scatter3d", mode: "markers", x, y, z, marker, hoverinfo: "skip" });
    }
    // Plotly fits the picture to the height alone, so in a narrow panel the camera steps back.
    const back = Math.max(1, 1.1 * this.plot.clientHeight / this.plot.clientWidth || 1);
    const eye = Object.entries(layout.scene.camera.eye).map(([axis, at]) => [axis, back * at]);
    layout.scene.camera = { ...layout.scene.camera, eye: Object.fromEntries(eye) };
    layout.scene.camera = this.plot._fullLayout?.scene?._scene?.getCamera() ?? layout.scene.camera;
    layout.font.size -= 2;
    this.react(data, layout);
  }

  react(data, layout, config = {}) {
    this.sketch?.remove();
    this.drawing = this.view.plotly.react(this.plot, data, layout, { ...CONFIG, ...config });
  }

  updateLegend() {
    for (const { mark, node } of this.entries) show(node, this.view.shows(mark));
  }

  update(midDrag = false) {
    if (!this.ready) return;
    this.updateLegend();
    this.overlay.update(this.handles.update(midDrag));
  }

  remove() {
    // Plotly throws if a plot is purged before it has finished drawing.
    this.drawing?.then(() => this.view.plotly.purge(this.plot));
    this.watcher.disconnect();
    this.element.remove();
  }
}

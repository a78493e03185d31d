// The SVG laid over a Plotly figure. A drag step changes only this, which is what keeps it smooth.

import { assign, show, svg, write } from "./dom.js";
import { clamp, commonLength, item } from "./live.js";
import { outline, point, style, trimmed } from "./shapes.js";
import { fill } from "./text.js";

const ruler = document.createElement("canvas").getContext("2d");
let rulerFont;
const overlap = (a, b) =>
  Math.abs(a.x - b.x) < (a.w + b.w) / 2 + 2 && Math.abs(a.y - b.y) < (a.h + b.h) / 2;
const BEADS = 12;
/** The diameters of a probe's dot, in pixels. */
const [HALO, RIM, CORE] = [25, 15.4, 11.2];

/** Unseen, and round all that moves: while its bounds stay the same, Chromium only repaints. */
const bounds = ({ width, height }, margin) =>
  svg("rect", {
    x: -margin,
    y: -margin,
    width: width + 2 * margin,
    height: height + 2 * margin,
    "fill-opacity": 0,
  });

/** An arrow as a row of small boxes. */
const beads = ([x0, y0, x1, y1]) =>
  Array.from({ length: BEADS + 1 }, (_, i) => ({
    x: x0 + (i / BEADS) * (x1 - x0),
    y: y0 + (i / BEADS) * (y1 - y0),
    w: 6,
    h: 6,
  }));
const SIDES = { above: [0, -1], below: [0, 1], left: [-1, 0], right: [1, 0], centre: [0, 0] };

export class Overlay {
  constructor() {
    this.element = svg("svg", { class: "lab-overlay", "aria-hidden": "true" });
  }

  /** Start again for `marks` and the dots of `handles`, over the area that `frame` describes. */
  reset({ marks, handles }, frame, view) {
    Object.assign(this, { frame, view });
    rulerFont = undefined; // a font of the same name may have loaded since
    this.widths = new Map();
    const { left, top, width, height } = frame;
    assign(this.element, { x: left, y: top, width, height });
    Object.assign(this.element.style, { left: `${left}px`, top: `${top}px` });
    this.shapes = marks
      .filter((mark) => mark.kind !== "label")
      .map((mark) => ({
        mark,
        node: svg("path", style(mark, view.colour(mark.role), view.scale)),
      }));
    this.labels = marks
      .filter((mark) => mark.kind === "label")
      .map((mark) => ({
        mark,
        node: svg("text", this.lettering(mark)),
        still: mark.coordinates.every((index) => !view.graph.inputs[index].size),
      }));
    for (const { mark, node } of [...this.shapes, ...this.labels]) {
      node.classList.toggle("lab-fitted", view.awaitsFit(mark));
    }
    this.dots = handles.map((handle) => ({
      discs: view.offers(handle) && !view.movesData(handle) ? this.discs() : [],
    }));
    const nodes = (parts) => parts.map(({ node }) => node);
    this.element.replaceChildren(
      svg("svg", { width, height }, ...nodes(this.shapes), bounds(frame, 3e4)),
      bounds(frame, HALO * view.scale),
      ...nodes(this.labels),
      ...this.dots.flatMap(({ discs }) => discs),
    );
  }

  /** Each is the round ends of a short line. A circle would be styled again at every move. */
  discs() {
    const { scale, background } = this.view;
    const disc = (size, stroke, opacity = 1) =>
      svg("polyline", {
        stroke,
        "stroke-opacity": opacity,
        "stroke-width": size * scale,
        "stroke-linecap": "round",
      });
    const colour = this.view.colour("probe");
    return [disc(HALO, colour, 0.25), disc(RIM, background), disc(CORE, colour)];
  }

  lettering(mark) {
    return {
      fill: this.view.colour(mark.role),
      stroke: this.view.background,
      "stroke-width": 3,
      "stroke-opacity": 0.85,
      "stroke-linejoin": "round",
      "paint-order": "stroke",
      "text-anchor": "middle",
      "dominant-baseline": "central",
      "font-family": this.view.font,
      "font-size": this.view.fontSize,
      "font-weight": 600,
    };
  }

  pixels(values, i) {
    return values.map((value, axis) => this.frame.toPixel(item(value, i), axis % 2));
  }

  /** `grips` are the pixel positions of the panel's handles. */
  update(grips) {
    const { graph, scale, fontSize } = this.view;
    this.moveDots(grips);
    const arrows = [];
    for (const shape of this.shapes) {
      const visible = this.view.shows(shape.mark);
      show(shape.node, visible);
      if (!visible) continue;
      const values = shape.mark.coordinates.map((index) => graph.value(index));
      if (shape.mark.kind === "arrow") arrows.push(...beads(this.pixels(values, 0)));
      if (shape.drawn?.every((value, i) => value === values[i])) continue;
      shape.drawn = values;
      let rows = Array.from({ length: commonLength(values) }, (_, i) => this.pixels(values, i));
      if (shape.mark.kind === "segments") rows = rows.map((row) => trimmed(row, this.frame));
      shape.node.setAttribute("d", outline(shape.mark, rows, scale));
    }
    const taken = [];
    const handles = grips.map(([x, y]) => ({ x, y, w: fontSize, h: fontSize }));
    for (const label of this.labels) {
      const { mark, node, still } = label;
      const text = this.view.shows(mark) ? fill(mark.text, graph) : "";
      // A contour's label has no other spot, so it gives way wherever it would crowd another.
      const crowd = still && mark.role === "likelihood" && mark.side === "centre"
        ? [...arrows, ...taken.map((box) => ({ ...box, w: box.w + fontSize, h: 1.5 * box.h }))]
        : taken;
      const box = text && this.place(mark, this.widthOf(text), crowd, handles, still);
      show(node, box);
      if (!box) continue;
      taken.push(box);
      write(node, text);
      if (label.x !== box.x) node.setAttribute("x", (label.x = box.x).toFixed(1));
      if (label.y !== box.y) node.setAttribute("y", (label.y = box.y).toFixed(1));
    }
  }

  moveDots(grips) {
    this.dots.forEach((dot, i) => {
      const [x, y] = grips[i];
      if (dot.x === x && dot.y === y) return;
      Object.assign(dot, { x, y });
      const points = `${point(x, y)} ${point(x + 0.1, y)}`;
      for (const disc of dot.discs) disc.setAttribute("points", points);
    });
  }

  widthOf(text) {
    const pattern = text.replace(/\d/g, "0"); // every digit is as wide as any other
    if (!this.widths.has(pattern)) {
      const font = `600 ${this.view.fontSize}px ${this.view.font}`;
      if (rulerFont !== font) ruler.font = rulerFont = font;
      this.widths.set(pattern, ruler.measureText(pattern).width);
    }
    return this.widths.get(pattern);
  }

  /** The free spot nearest to where the label asks to be; none if the panel has no room. */
  place(mark, w, taken, handles, still) {
    const { graph, scale, fontSize } = this.view;
    const { width, height } = this.frame;
    const [x, y] = this.pixels(mark.coordinates.map((index) => graph.value(index)), 0);
    if (Number.isNaN(x + y)) return null;
    const h = fontSize * 1.15;
    const [dx, dy] = SIDES[mark.side];
    // A label centred on its point, as on a contour, would mislead anywhere else.
    const steps = mark.side === "centre" ? [0] : [0, 1, -1, 2, -2, 3];
    // One that travels with a probe's dot leaves room for it.
    const escorts = dx && !still && this.dots.some((dot) => dot.discs.length && dot.x === x);
    const gap = escorts ? (HALO / 2 + 2) * scale : 0.6 * fontSize;
    const across = clamp(x + dx * (w / 2 + gap), w / 2 + 3, width - w / 2 - 3);
    const spot = { w, h, x: across, y };
    const covers = (box) => overlap(spot, box);
    for (const step of steps) {
      spot.y = clamp(y + dy * h + step * (dy || 1) * (h + 1), h / 2 + 1, height - h / 2 - 1);
      // The first spot of a label that moves is beside its own handle, and may touch it.
      if (!taken.some(covers) && !((still || step) && handles.some(covers))) return spot;
    }
    return null;
  }
}

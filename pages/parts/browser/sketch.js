// Stands in for a Plotly figure until Plotly has arrived: the same axes and marks, in the same places.

import { svg } from "./dom.js";
import { clamp } from "./live.js";
import { outline } from "./shapes.js";
import { formatNumber } from "./text.js";

const DASHES = { dash: [3, 3], dot: [1, 1] };

function numbers(values) {
  if (!values.bdata) return [values].flat();
  const { buffer } = Uint8Array.from(atob(values.bdata), (character) => character.charCodeAt(0));
  return values.dtype === "f4" ? new Float32Array(buffer) : new Float64Array(buffer);
}

/** Each axis's offset and length in pixels, as Plotly will set them. */
function extents({ width, height, margin, xaxis, yaxis }) {
  const room = [width - margin.l - margin.r, height - margin.t - margin.b];
  const spans = [xaxis, yaxis].map(({ range }) => range[1] - range[0]);
  const unit = Math.min(room[0] / spans[0], room[1] / spans[1]);
  return [margin.l, margin.t].map((offset, axis) => {
    const length = yaxis.scaleanchor ? unit * spans[axis] : room[axis];
    return {
      offset: offset + (room[axis] - length) / 2,
      length,
      range: [xaxis, yaxis][axis].range,
    };
  });
}

function ticks({ range: [low, high], tickvals, ticktext, nticks }, length) {
  const shown = ([value]) => low <= value && value <= high;
  // Python escaped these for Plotly, which reads tags.
  if (tickvals) return tickvals.map((value, i) => [value, unescaped(ticktext[i])]).filter(shown);
  const rough = (high - low) / (nticks || clamp(length / 40, 4, 9) + 1);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([2, 5].find((each) => each > rough / power) ?? 10);
  const digits = (value) => Math.floor(Math.log10(Math.abs(value) / step * 5 + 1)) + 1;
  return Array.from({ length: 12 }, (_, i) => (Math.ceil(low / step) + i) * step)
    .map((value) => [value, formatNumber(value, `.${Math.min(15, digits(value))}g`)])
    .map(([value, text]) => [value, text.includes(".") ? text.replace(/\.?0+$/, "") : text])
    .filter(shown);
}

const ESCAPES = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };
const unescaped = (text) => text.replace(/&(lt|gt|amp);/g, (escape) => ESCAPES[escape]);

function axes(layout, { left, top, width, height, toPixel }) {
  const { xaxis, yaxis, font } = layout;
  const [right, bottom] = [left + width, top + height];
  const words = (text, x, y, more) =>
    svg("text", { x, y, fill: font.color, "text-anchor": "middle", ...more }, text);
  const rule = (d, stroke) => svg("path", { d, stroke, fill: "none" });
  const across = ticks(xaxis, width).flatMap(([value, text]) => {
    const x = left + toPixel(value, 0);
    return [
      rule(`M${x},${top}V${bottom}`, xaxis.gridcolor),
      words(text, x, bottom + font.size + 1 + xaxis.ticklabelstandoff),
    ];
  });
  const up = ticks(yaxis, height).flatMap(([value, text]) => {
    const y = top + toPixel(value, 1);
    const label = words(text, left - 2, y + 0.35 * font.size, { "text-anchor": "end" });
    return [rule(`M${left},${y}H${right}`, yaxis.gridcolor), label];
  });
  return [
    ...across,
    ...up,
    rule(`M${left},${top}V${bottom}H${right}`, xaxis.linecolor),
  ];
}

function mark({ x, y, line, marker, fillcolor }, frame) {
  const ys = numbers(y);
  const rows = Array.from(
    numbers(x),
    (each, i) => [frame.toPixel(each, 0), frame.toPixel(ys[i], 1)],
  );
  if (marker) {
    const hollow = /open|^x$/.test(marker.symbol);
    const paint = hollow ? { fill: "none", stroke: marker.color, "stroke-width": 1.6 } : {};
    return svg("path", {
      d: outline({ kind: "dots", ...marker }, rows, 1),
      fill: marker.color,
      ...paint,
    });
  }
  const dashes = (DASHES[line.dash] ?? []).map((each) => each * Math.max(line.width, 3));
  return svg("path", {
    d: outline({ kind: "line" }, rows, 1),
    fill: fillcolor ?? "none",
    stroke: line.color,
    "stroke-width": line.width,
    "stroke-dasharray": dashes.join(" ") || "none",
  });
}

const sheet = ({ width, height, font }, kind, parts) =>
  svg("svg", {
    class: `${kind} main-svg`,
    width,
    height,
    "font-family": font.family,
    "font-size": font.size,
  }, ...parts);

/** These stay when Plotly comes, which would measure every tick's label to place its own. */
export function axisTitles(layout, { left, top, width, height }) {
  const { xaxis, yaxis, font, margin } = layout;
  const title = (kind, { title }, x, y, turn) =>
    svg("text", {
      class: kind,
      fill: font.color,
      "font-size": font.size + 1,
      "text-anchor": "middle",
      transform: `translate(${x} ${y}) rotate(${turn})`,
    }, unescaped(title.text));
  // A title that is longer than its axis runs into the margin below, not the heading above.
  const middle = Math.max(top + height / 2, 0.24 * font.size * yaxis.title.text.length);
  return sheet(layout, "lab-titles", [
    title("xtitle", xaxis, left + width / 2, top + height + 2.6 * font.size, 0),
    title("ytitle", yaxis, left - margin.l + 1.3 * font.size, middle, -90),
  ]);
}

/** The picture, and its frame as `frameOf` makes one from the two axes' extents. */
export function sketch({ data, layout }, frameOf) {
  const frame = frameOf(extents(layout));
  const { left: x, top: y, width, height } = frame;
  const marks = svg("svg", { x, y, width, height }, ...data.map((trace) => mark(trace, frame)));
  return { frame, picture: sheet(layout, "lab-sketch", [...axes(layout, frame), marks]) };
}

// SVG outlines and styles for the marks that move. Coordinates here are pixels.

import { clamp } from "./live.js";

const FAR = 20000;
const OVERHANG = 20;
// Whole numbers turn into text many times faster than decimals do.
const tenths = (pixel) => `${Math.round(10 * clamp(pixel, -FAR, FAR))}e-1`;
export const point = (x, y) => `${tenths(x)},${tenths(y)}`;

const circle = (x, y, r) =>
  `M${point(x - r, y)}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const polygon = (corners) => (x, y, r) =>
  `M${corners.map(([dx, dy]) => point(x + r * dx, y + r * dy)).join("L")}Z`;
const SYMBOLS = {
  circle,
  diamond: polygon([[0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]]),
  "triangle-right": polygon([[-0.6, -1.1], [1.1, 0], [-0.6, 1.1]]),
  x: (x, y, r) =>
    `M${point(x - r, y - r)}L${point(x + r, y + r)}M${point(x - r, y + r)}L${point(x + r, y - r)}`,
};

function arrow([x0, y0, x1, y1], scale) {
  const angle = Math.atan2(y1 - y0, x1 - x0);
  const head = Math.min(9 * scale, Math.hypot(x1 - x0, y1 - y0) / 2);
  const barb = (turn) =>
    point(x1 - head * Math.cos(angle + turn), y1 - head * Math.sin(angle + turn));
  return `M${point(x0, y0)}L${point(x1, y1)}M${barb(0.45)}L${point(x1, y1)}L${barb(-0.45)}`;
}

/** A level or upright segment, cut off just outside the frame: dashes cost time even unseen. */
export function trimmed(row, { width, height }) {
  if (row[0] !== row[2] && row[1] !== row[3]) return row;
  return row.map((pixel, i) => clamp(pixel, -OVERHANG, (i % 2 ? height : width) + OVERHANG));
}

/** The path through `rows`, each the mark's pixel coordinates for one point or piece. */
export function outline(mark, rows, scale) {
  let path = "";
  let joined = false;
  for (const row of rows) {
    const [x0, y0, x1, y1] = row;
    const usable = mark.kind === "line" ? row.every(Number.isFinite) : !row.some(Number.isNaN);
    if (usable) {
      if (mark.kind === "dots") {
        path += SYMBOLS[mark.symbol.replace("-open", "")](x0, y0, (mark.size * scale) / 2);
      } else if (mark.kind === "segments") path += `M${point(x0, y0)}L${point(x1, y1)}`;
      else if (mark.kind === "bars") {
        path += `M${point(x0, y0)}L${point(x0, y1)}L${point(x1, y1)}L${point(x1, y0)}Z`;
      } else if (mark.kind === "arrow") path += arrow(row, scale);
      else path += (joined ? "L" : "M") + point(x0, y0);
    }
    joined = usable;
  }
  return path;
}

export function style(mark, colour, scale) {
  const filled = mark.kind === "area" || mark.kind === "bars";
  const solidDot = mark.kind === "dots" && !/open|^x$/.test(mark.symbol);
  const width = (solidDot ? 0 : mark.width) * scale;
  const dashes = { solid: "none", dash: `${7 * scale} ${5 * scale}`, dot: `${scale} ${4 * scale}` };
  return {
    fill: filled || solidDot ? colour : "none",
    "fill-opacity": mark.opacity,
    stroke: colour,
    "stroke-opacity": filled ? 0.8 : mark.opacity,
    "stroke-width": width,
    "stroke-dasharray": dashes[mark.dash],
    "stroke-linejoin": "round",
    "stroke-linecap": "round",
  };
}

/** The mark's sample in a legend, within 20 × 12 pixels. */
export function swatch(mark, colour) {
  const rows = { dots: [[10, 6]], area: [[2, 1, 18, 11]], bars: [[2, 1, 18, 11]] }[mark.kind];
  const kind = { area: "bars", line: "segments" }[mark.kind] ?? mark.kind;
  const d = outline({ ...mark, kind, size: Math.min(mark.size, 8) }, rows ?? [[1, 6, 19, 6]], 1);
  return { d, ...style({ ...mark, width: Math.min(mark.width, 3) }, colour, 0.8) };
}

// Puts live values into the words of a label, read-out or card.

import { clamp } from "./live.js";

const superscript = (digits) =>
  digits.replace(/./g, (d) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(d)]);

function significant(value, digits) {
  const [mantissa, power] = value.toExponential(digits - 1).split("e").map(Number);
  if (power < -4 || power >= 12) return `${mantissa}×10${superscript(String(power))}`;
  return power >= digits ? value.toFixed(0) : value.toFixed(digits - 1 - power);
}

export function formatNumber(value, format) {
  if (format === "r") return String(value);
  if (Number.isNaN(value)) return "undefined";
  if (!Number.isFinite(value)) return value > 0 ? "∞" : "−∞";
  const digits = Number(format.replace(/\D/g, ""));
  let text;
  if (format.endsWith("d")) text = value.toFixed(0).padStart(digits, "0");
  else if (format.endsWith("f") && Math.abs(value) < 1e12) text = value.toFixed(digits);
  else text = value === 0 ? "0" : significant(value, Math.max(digits, 1));
  return text.replace(/^-(?=[0.]*$)/, "").replace("-", "−");
}

export function fill(pieces, graph) {
  const words = (piece) => {
    if (typeof piece === "string") return piece;
    if (Array.isArray(piece)) return fill(piece, graph);
    const value = graph.number(piece.value);
    if (piece.options) {
      return words(piece.options[clamp(Math.round(value), 0, piece.options.length - 1)]);
    }
    return formatNumber(value, piece.format);
  };
  return pieces.map(words).join("");
}

/** The graph's nodes that some words depend on. */
export const valuesIn = (pieces) =>
  pieces.flatMap((piece) =>
    typeof piece === "string"
      ? []
      : Array.isArray(piece)
      ? valuesIn(piece)
      : [piece.value, ...valuesIn(piece.options ?? [])]
  );

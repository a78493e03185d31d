// Replays the graph that Python recorded (mle_core/figures/live.py). Values are numbers or arrays.

import { gammaln, logNdtr } from "./special.js";

const ndtr = (z) => Math.exp(logNdtr(z));
const logaddexp = (a, b) =>
  a === b ? a + Math.LN2 : Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b)));
const FROM_MATH = "sign sqrt exp expm1 log log1p log10 sin cos tan sinh cosh tanh hypot floor ceil";

const ELEMENTWISE = {
  ...Object.fromEntries(FROM_MATH.split(" ").map((name) => [name, Math[name]])),
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  divide: (a, b) => a / b,
  power: (a, b) => (b === 2 ? a * a : a ** b),
  remainder: (a, b) => (a % b && a < 0 !== b < 0 ? (a % b) + b : a % b),
  negative: (a) => -a,
  positive: (a) => a,
  square: (a) => a * a,
  reciprocal: (a) => 1 / a,
  rint: (a) => (Math.abs(a % 1) === 0.5 ? 2 * Math.round(a / 2) : Math.round(a)),
  absolute: Math.abs,
  arcsinh: Math.asinh,
  arctan: Math.atan,
  arctan2: Math.atan2,
  minimum: Math.min,
  maximum: Math.max,
  less: (a, b) => +(a < b),
  less_equal: (a, b) => +(a <= b),
  greater: (a, b) => +(a > b),
  greater_equal: (a, b) => +(a >= b),
  equal: (a, b) => +(a === b),
  not_equal: (a, b) => +(a !== b),
  logical_and: (a, b) => +(a !== 0 && b !== 0),
  logical_or: (a, b) => +(a !== 0 || b !== 0),
  logical_not: (a) => +(a === 0),
  isfinite: (a) => +Number.isFinite(a),
  isnan: (a) => +Number.isNaN(a),
  logaddexp,
  gammaln,
  betaln: (a, b) => gammaln(a) + gammaln(b) - gammaln(a + b),
  xlogy: (a, b) => (a === 0 && !Number.isNaN(b) ? 0 : a * Math.log(b)),
  xlog1py: (a, b) => (a === 0 && !Number.isNaN(b) ? 0 : a * Math.log1p(b)),
  ndtr,
  log_ndtr: logNdtr,
  erf: (a) => 2 * ndtr(a * Math.SQRT2) - 1,
  erfc: (a) => 2 * ndtr(-a * Math.SQRT2),
  expit: (a) => 1 / (1 + Math.exp(-a)),
  log_expit: (a) => -logaddexp(0, -a),
};

const isNumber = (value) => typeof value === "number";
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const item = (value, i) => (isNumber(value) ? value : value[value.length === 1 ? 0 : i]);

export function commonLength(values) {
  const lengths = values.filter((value) => !isNumber(value)).map((value) => value.length);
  return lengths.find((length) => length !== 1) ?? 1;
}

function mapOver(values, compute) {
  if (values.every(isNumber)) return compute(0);
  const result = new Array(commonLength(values));
  for (let i = 0; i < result.length; i += 1) result[i] = compute(i);
  return result;
}

function elementwise(apply, a, b) {
  if (isNumber(a) && isNumber(b)) return apply(a, b);
  const result = new Array(commonLength([a, b]));
  for (let i = 0; i < result.length; i += 1) result[i] = apply(item(a, i), item(b, i));
  return result;
}

function cubicWeights(fraction, knots) {
  const position = fraction * (knots - 1);
  const order = Math.min(4, knots);
  const first = clamp(Math.floor(position) - 1, 0, knots - order);
  const nodes = Array.from({ length: order }, (_, i) => first + i);
  const weight = (j) => nodes.reduce((w, k) => (k === j ? w : (w * (position - k)) / (j - k)), 1);
  return nodes.map((j) => [j, weight(j)]);
}

function interpolate(x, xs, ys) {
  if (Number.isNaN(x)) return x;
  const above = xs.findIndex((known) => known > x);
  if (above <= 0) return ys.at(above);
  const share = (x - xs[above - 1]) / (xs[above] - xs[above - 1]);
  return share ? ys[above - 1] + share * (ys[above] - ys[above - 1]) : ys[above - 1];
}

const WHOLE = {
  where: (test, a, b) => mapOver([test, a, b], (i) => item(item(test, i) ? a : b, i)),
  sum: (values) => (isNumber(values) ? values : values.reduce((a, b) => a + b, 0)),
  join: (...parts) => [].concat(...parts),
  interp: (x, xs, ys) => mapOver([x], (i) => interpolate(item(x, i), xs, ys)),
  take(cells, width, index) {
    const row = clamp(Math.round(index), 0, cells.length / width - 1);
    return width === 1 ? cells[row] : cells.slice(row * width, (row + 1) * width);
  },
  lookup(cells, rows, columns, across, up) {
    const width = cells.length / (rows * columns);
    const result = new Array(width).fill(0);
    const byColumn = cubicWeights(across, columns);
    for (const [row, a] of cubicWeights(up, rows)) {
      for (const [column, b] of byColumn) {
        const start = (row * columns + column) * width;
        for (let i = 0; i < width; i += 1) result[i] += a * b * cells[start + i];
      }
    }
    return width === 1 ? result[0] : result;
  },
};

function decode(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return Array.from(new Float64Array(bytes.buffer));
}

export class Graph {
  constructor(nodes, state) {
    this.nodes = nodes;
    this.state = { ...state };
    this.known = [];
    this.inputs = [];
    this.dependents = new Map();
    this.scalarSweeps = {};
    for (const [op, ...args] of nodes) {
      const computed = !["variable", "number", "array"].includes(op);
      const names = computed ? args.flatMap((arg) => [...this.inputs[arg]]) : [];
      const inputs = new Set(op === "variable" ? args : names);
      // A sweep stays as it is when the variable it runs over moves.
      if (op === "sweep") inputs.delete(nodes[args[1]][1]);
      for (const name of inputs) {
        if (!this.dependents.has(name)) this.dependents.set(name, []);
        this.dependents.get(name).push(this.inputs.length);
      }
      this.inputs.push(inputs);
    }
  }

  set(name, value) {
    if (this.state[name] === value) return;
    this.state[name] = value;
    for (const index of this.dependents.get(name) ?? []) this.known[index] = undefined;
  }

  value(index) {
    return (this.known[index] ??= this.compute(this.nodes[index]));
  }

  compute(node) {
    const op = node[0];
    if (op === "variable") return this.state[node[1]] ?? NaN;
    if (op === "number") return Number(node[1]);
    if (op === "array") return decode(node[1]);
    if (op === "sweep") return this.sweep(node[1], this.nodes[node[2]][1], this.value(node[3]));
    if (op in WHOLE) return WHOLE[op](...node.slice(1).map((arg) => this.value(arg)));
    // A function of one argument ignores a second.
    return elementwise(ELEMENTWISE[op], this.value(node[1]), this.value(node[node.length - 1]));
  }

  /** Whether a node is a single number all the way from the variable called `name`. */
  isScalarFrom(name, index, seen = new Set()) {
    if (seen.has(index)) return true;
    seen.add(index);
    if (!isNumber(this.value(index))) return false;
    const [op, ...args] = this.nodes[index];
    if (op === "variable" || !this.inputs[index].has(name)) return true;
    return (op in ELEMENTWISE || op === "where") &&
      args.every((arg) => this.isScalarFrom(name, arg, seen));
  }

  sweep(index, name, points) {
    const allAtOnce = (this.scalarSweeps[`${index} ${name}`] ??= this.isScalarFrom(name, index));
    const [known, held] = [[...this.known], this.state[name]];
    const at = (point) => {
      this.set(name, point);
      return this.value(index);
    };
    const together = allAtOnce && at(points);
    const values = points.map((point, i) => allAtOnce ? item(together, i) : item(at(point), 0));
    this.state[name] = held;
    this.known = known;
    return values;
  }

  number(index) {
    return item(this.value(index), 0);
  }
}

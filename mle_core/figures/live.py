"""Values that follow the probe.

A `Live` records the NumPy operations applied to it, so running a model's own code on one yields a
graph that the browser replays at each drag step. No formula is written a second time.
"""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from mle_core.numerics.arrays import Array, Traced, Truths, end_to_end

_NUMPY = """add subtract multiply divide power negative positive absolute sign sqrt square hypot
reciprocal exp expm1 log log1p log10 logaddexp sin cos tan arctan arctan2 sinh cosh tanh arcsinh
floor ceil rint remainder minimum maximum less less_equal greater greater_equal equal not_equal
logical_and logical_or logical_not isfinite isnan"""
_SPECIAL = "gammaln betaln xlogy xlog1py ndtr log_ndtr erf erfc expit log_expit"

#: The elementwise functions that the browser knows, by name.
UFUNCS: dict[str, np.ufunc] = {
    **{name: getattr(np, name) for name in _NUMPY.split()},
    **{name: getattr(special, name) for name in _SPECIAL.split()},
}
_SYNONYMS = {"bitwise_and": "logical_and", "bitwise_or": "logical_or", "invert": "logical_not"}


class UntraceableError(TypeError):
    """The code did something to a `Live` that the browser cannot replay."""


@dataclass(frozen=True)
class Variable:
    """A number that the visitor sets in the browser, and the link keeps."""

    name: str
    start: float
    low: float
    high: float
    kind: Literal["probe", "slider", "switch", "observation"] = "probe"
    label: str = ""
    step: float = 0.0
    play: bool = False


class Live(Traced):
    """A scalar or a one-dimensional array that depends on variables."""

    __slots__ = ("args", "op")

    def __init__(self, op: str, *args: Any) -> None:
        self.op = op
        self.args = args

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *args: Any, **options: Any) -> Any:
        name = _SYNONYMS.get(ufunc.__name__, ufunc.__name__)
        # `total += x` asks for out=total; a new node serves, since nodes never change.
        in_place = all(isinstance(target, Live) for target in options.pop("out", ()))
        if name not in UFUNCS or method != "__call__" or options or not in_place:
            raise UntraceableError(f"{name}.{method} cannot follow the probe")
        return Live(name, *args)

    def __array_function__(self, function: Any, types: object, args: Any, options: Any) -> Any:
        if function not in _FUNCTIONS:
            raise UntraceableError(f"{function.__name__} cannot follow the probe")
        return _FUNCTIONS[function](*args, **options)

    def __array__(self, *args: object, **options: object) -> Array:
        raise UntraceableError("A live value is no array; join live values with `join`.")

    def __float__(self) -> float:
        raise UntraceableError("A live value is no number until it is evaluated.")

    def __bool__(self) -> bool:
        raise UntraceableError("A live value cannot steer an `if`; use np.where.")

    @property
    def variable(self) -> Variable | None:
        """The variable that this is, or None for a value computed from variables."""
        return self.args[0] if self.op == "variable" else None


#: What a lesson's arithmetic takes: a number, a grid of them, or a value that follows the probe.
Value = float | Array | Live
#: For a function that gives a number for a number, and a grid for a grid.
SameKind = TypeVar("SameKind", float, Array, Value)
Condition = Value | Truths  # a number counts as true unless it is 0


def _select(conditions: list[Value], choices: list[Value], default: Value = 0) -> Value:
    cases = reversed(list(zip(conditions, choices, strict=True)))
    return functools.reduce(lambda rest, case: np.where(case[0], case[1], rest), cases, default)


_FUNCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {
    np.where: lambda *args: Live("where", *args),
    np.select: _select,
    np.sum: lambda values, axis=-1: Live("sum", values),
    np.expand_dims: lambda values, axis: values,
    np.clip: lambda values, low, high: np.minimum(np.maximum(values, low), high),
    np.interp: lambda x, known_x, known_y: Live("interp", x, known_x, known_y),
}


def probe(name: str, start: float, low: float, high: float) -> Live:
    """A variable that a `Handle` drags, kept within [low, high]."""
    inside = min(max(start, low), high)
    return Live("variable", Variable(name, float(inside), float(low), float(high)))


def slider(
    name: str, label: str, start: float, low: float, high: float, step: float, play: bool = False
) -> Live:
    """A variable with a slider above the panels; `play` adds rewind, step and play buttons."""
    limits = float(start), float(low), float(high)
    return Live("variable", Variable(name, *limits, "slider", label, float(step), play))


def switch(name: str, label: str, on: bool = False) -> Live:
    """A true-or-false variable with a button above the panels."""
    return Live("variable", Variable(name, float(on), 0, 1, "switch", label, 1))


def join(*parts: ArrayLike) -> Any:
    """Scalars and arrays, live or not, end to end along the last axis."""
    if any(isinstance(part, Live) for part in parts):
        return Live("join", *parts)
    return end_to_end([np.atleast_1d(part) for part in parts])


def take(frames: ArrayLike, index: Value) -> Live:
    """`frames[index]`, a number or a row, for a live index rounded and kept in range."""
    table = np.asarray(frames, dtype=float)
    return Live("take", table.ravel(), table[0].size, index)


def highest(places: Any, heights: Any, count: int) -> Any:
    """The one of `count` places, a power of two, with the greatest height: by a knock-out."""
    if not isinstance(heights, Live):
        return places[np.argmax(heights)]
    while count > 1:
        count //= 2
        halves = [[Live("take", each, count, i) for i in (0, 1)] for each in (places, heights)]
        first_wins = halves[1][0] >= halves[1][1]
        places, heights = (np.where(first_wins, *pair) for pair in halves)
    return places


def sweep(value: Value, variable: Live, points: ArrayLike) -> Live:
    """A live scalar at each of `points` for one variable, the other variables staying put."""
    return Live("sweep", value, variable, np.asarray(points, dtype=float))


def lookup(table: ArrayLike, across: Value, up: Value = 0.0) -> Live:
    """Cubic interpolation in table[row, column], whose cells are numbers or arrays.

    `across` and `up` run from 0 to 1 over the columns and the rows.
    """
    cells = np.asarray(table, dtype=float)
    return Live("lookup", cells.ravel(), cells.shape[0], cells.shape[1], across, up)


def tabulate(function: Callable[..., Any], *probes: Live, knots: int = 15) -> Live:
    """`function(*probes)` for one or two probes, from a table over their ranges.

    `function` is called once, on grids that broadcast; it may add a last axis of its own.
    """
    spans: list[Variable] = [each.args[0] for each in probes]
    grids = np.meshgrid(*(np.linspace(span.low, span.high, knots) for span in spans))
    with np.errstate(all="ignore"):
        table = np.nan_to_num(function(*map(np.atleast_2d, grids)), posinf=0, neginf=0)
    if np.ndim(table) < 2:  # it does not depend on the probes
        return table
    pairs = zip(probes, spans, strict=True)
    return lookup(table, *((each - span.low) / (span.high - span.low) for each, span in pairs))


def follow(function: Callable[..., Any], *probes: Live) -> Any:
    """`function(*probes)`: traced if it can be, and otherwise tabulated."""
    try:
        with np.errstate(all="ignore"):
            return function(*probes)
    except UntraceableError:
        return tabulate(function, *probes)


def at_rest(function: Callable[..., float], *probes: Live) -> Live:
    """`function(*probes)`, computed in Python on each release. It is NaN during a drag.

    `function` travels with the packed scene, so it must be one that can be pickled.
    """
    return Live("at_rest", function, *probes)


def exact_at_rest(interpolated: Value, function: Callable[..., float], *probes: Live) -> Any:
    """`interpolated` during a drag, and `function(*probes)` after it."""
    exact = at_rest(function, *probes)
    return np.where(np.isnan(exact), interpolated, exact)


def _cubic_weights(fraction: float, knots: int) -> tuple[slice, Array]:
    position = fraction * (knots - 1)
    order = min(4, knots)
    first = int(np.clip(np.floor(position) - 1, 0, knots - order))
    nodes = range(first, first + order)
    weights = [np.prod([(position - k) / (j - k) for k in nodes if k != j]) for j in nodes]
    return slice(first, first + order), np.array(weights)


def _lookup(cells: Array, rows: int, columns: int, across: float, up: float) -> Array:
    (near_rows, by_row), (near_columns, by_column) = map(
        _cubic_weights, (up, across), (rows, columns)
    )
    patch = cells.reshape(rows, columns, -1)[near_rows, near_columns]
    return np.einsum("i,j,ijk->k", by_row, by_column, patch).squeeze()


def _take(cells: Array, width: int, index: float) -> Array:
    frames = cells.reshape(-1, width)
    return frames[int(np.clip(np.floor(index + 0.5), 0, len(frames) - 1))].squeeze()


_OPERATIONS: dict[str, Callable[..., Any]] = {
    **UFUNCS,
    "where": np.where,
    "sum": np.sum,
    "interp": np.interp,
    "join": lambda *parts: np.hstack(parts),
    "take": _take,
    "lookup": _lookup,
}


def evaluate(value: Any, state: Mapping[str, float] | None = None, dragging: bool = False) -> Any:
    """What the browser shows for `value` with the variables at `state`, or at their starts."""
    at = state or {}
    known: dict[int, Any] = {}

    def compute(node: Any) -> Any:
        if not isinstance(node, Live):
            return node
        if node.variable:
            return np.float64(at.get(node.variable.name, node.variable.start))
        if node.op == "input":
            return np.float64(at[node.args[0]])
        if node.op == "sweep":
            swept, along, points = node.args
            return np.array([evaluate(swept, {**at, along.variable.name: p}) for p in points])
        if node.op == "at_rest" and id(node) not in known:
            function, *probes = node.args
            known[id(node)] = np.float64(np.nan if dragging else function(*map(compute, probes)))
        if id(node) not in known:
            known[id(node)] = _OPERATIONS[node.op](*map(compute, node.args)) * 1.0
        return known[id(node)]

    with np.errstate(all="ignore"):
        return compute(value)

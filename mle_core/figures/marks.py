"""What a panel draws. Any coordinate may be a number, an array or a `Live`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from mle_core.figures.live import Condition, Live, Value, join
from mle_core.figures.theme import Role
from mle_core.numerics.arrays import Array

Symbol = Literal["circle", "circle-open", "diamond", "diamond-open", "x", "triangle-right"]
Dash = Literal["solid", "dash", "dot"]
Side = Literal["above", "below", "left", "right", "centre"]


@dataclass(frozen=True, eq=False)
class Choice:
    """One of `options`, picked by a live index; false and true count as 0 and 1."""

    index: Condition
    options: Sequence["str | Text"]


class Text:
    """Words with live values put in: `Text("ℓ = {:.2f}", loglik)`.

    Numbers take the formats `.Nf`, `.Ng` and `0Nd`, or `r` to read back exactly. A value may also
    be a `Choice`, a `Text` or a string; a visitor's words go in as a value, never the template.
    """

    def __init__(self, template: str, *values: "Value | str | Choice | Text") -> None:
        self.template = template
        self.values = values


class Spoiler(str):
    """A title or a hint that gives the answer away. `veiled` stands in while that is hidden."""

    veiled: str

    def __new__(cls, words: str, veiled: str = "") -> Self:
        spoiler = super().__new__(cls, words)
        spoiler.veiled = veiled
        return spoiler


class Style(TypedDict, total=False):
    name: str
    """Its entry in the legend; none if empty."""
    when: Condition
    """A live condition for showing it."""
    width: float
    dash: Dash
    opacity: float
    size: float
    symbol: Symbol


@dataclass(frozen=True, eq=False)
class Mark:
    kind: Literal["line", "area", "dots", "segments", "bars", "arrow", "label"]
    role: Role
    coordinates: tuple[ArrayLike, ...]
    """Alternately x and y."""
    name: str = ""
    when: Condition = True
    width: float = 2.0
    dash: str = "solid"
    opacity: float = 1.0
    size: float = 8.0
    symbol: Symbol = "circle"
    text: str | Text = ""
    side: Side = "above"
    listed: bool = True
    """False keeps it out of the legend, while a guide can still hide it by its name."""

    @property
    def on_overlay(self) -> bool:
        """Whether it is drawn over the Plotly figure, where it can move and dodge other labels."""
        moves = any(isinstance(each, Live) for each in (*self.coordinates, self.when))
        return moves or self.kind in ("arrow", "label")


def line(x: ArrayLike, y: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    """A polyline, broken wherever a coordinate is not finite."""
    return Mark("line", role, (x, y), **style)


def area(x: ArrayLike, y: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    """A filled polygon; NaN separates several. `opacity` is the fill's, `width` the outline's."""
    style = {"opacity": 0.18, "width": 0, **style}
    return Mark("area", role, (x, y), **style)


def under(x: Array, y: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    """The area between a curve and zero, for an `x` that does not move."""
    return area(np.hstack([x[0], x, x[-1]]), join(0.0, y, 0.0), role, **style)


def dots(x: ArrayLike, y: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    return Mark("dots", role, (x, y), **style)


def summit(x: ArrayLike, y: ArrayLike, name: str = "") -> Mark:
    return dots(x, y, "maximum", symbol="diamond", size=11, name=name)


def segments(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, **style: Unpack[Style]
) -> Mark:
    """Separate strokes. An infinite coordinate reaches the panel's edge."""
    return Mark("segments", role, (x0, y0, x1, y1), **style)


def vertical(x: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    style = {"width": 1.2, **style}
    return segments(x, -np.inf, x, np.inf, role, **style)


def horizontal(y: ArrayLike, role: Role, **style: Unpack[Style]) -> Mark:
    style = {"width": 1.2, **style}
    return segments(-np.inf, y, np.inf, y, role, **style)


def truth(x: ArrayLike, name: str = "truth") -> Mark:
    return vertical(x, "truth", dash="dash", width=2, name=name)


def staked_summit(x: ArrayLike, y: ArrayLike, name: str = "maximum") -> list[Mark]:
    """A curve's top, with a line down to its place on the axis."""
    return [segments(x, -np.inf, x, y, "maximum", width=1, dash="dot"), summit(x, y, name)]


def bars(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, **style: Unpack[Style]
) -> Mark:
    """Filled rectangles between opposite corners. An infinite one reaches the panel's edge."""
    style = {"opacity": 0.22, "width": 0, **style}
    return Mark("bars", role, (x0, y0, x1, y1), **style)


def arrow(
    x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike, role: Role, **style: Unpack[Style]
) -> Mark:
    return Mark("arrow", role, (x0, y0, x1, y1), **style)


def label(
    x: ArrayLike,
    y: ArrayLike,
    text: str | Text,
    role: Role,
    side: Side = "above",
    **style: Unpack[Style],
) -> Mark:
    """Words beside a point. They stay inside the panel and step aside for earlier labels."""
    return Mark("label", role, (x, y), text=text, side=side, **style)

"""A scene: panels of marks, the handles that drag them, a read-out and summary cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from mle_core.figures.live import Condition, Live, Value
from mle_core.figures.marks import Mark, Text
from mle_core.figures.theme import Role


@dataclass(frozen=True)
class Axis:
    """The quantity with its unit, and the range shown. `ticks` names values; {} shows none."""

    title: str
    low: float
    high: float
    ticks: Mapping[float, str] | None = None
    veiled: tuple[float, float] | None = field(default=None, compare=False)
    """The part shown while the answer is hidden, if the whole would point to it."""

    @property
    def span(self) -> float:
        return self.high - self.low

    def at(self, fraction: float) -> float:
        return self.low + fraction * self.span


@dataclass(frozen=True, eq=False)
class Handle:
    """A point to drag with the mouse, a finger or the arrow keys.

    A coordinate that is a probe follows the pointer. For anything else, `moves` takes the pointer's
    (x, y) and returns the new value of each probe by name. Near `magnet`, the pointer snaps to it.
    """

    x: Value
    y: Value
    label: str
    moves: Callable[[Live, Live], Mapping[str, Value]] | None = None
    magnet: tuple[float, float] | None = None
    main: bool = False
    """True for the one handle that is the scene's probe."""


@dataclass(frozen=True, eq=False)
class DraggedData:
    """What the link's `key` becomes when an observation is let go, and the keys that then go."""

    key: str
    text: Text
    clears: Sequence[str] = ("seed", "size")


@dataclass(eq=False)
class Panel:
    """One flat plot. `description` tells a reader who cannot see it what it shows."""

    title: str
    description: str
    x: Axis
    y: Axis
    marks: list[Mark] = field(default_factory=list)
    handles: list[Handle] = field(default_factory=list)
    when: Condition = True
    equal_scales: Condition = False
    finding: str = ""
    """The end of the description, which is hidden with the answer."""
    leads: Literal["", "data", "likelihood", "idea"] = ""
    """Why a phone's first screen holds it. The probe's, then the first, make up a pair."""
    height: float = 1.0
    """Its share, beside the panels above and below it."""
    dragged: list[DraggedData] = field(default_factory=list)


@dataclass(eq=False)
class Solid:
    """One 3-D plot of Plotly traces, with the probe's `point` redrawn on release."""

    title: str
    description: str
    axes: tuple[Axis, Axis, Axis]
    traces: list[dict[str, object]]
    point: tuple[Value, Value, Value] | None = None
    when: Condition = True


@dataclass(eq=False)
class PanelStack:
    """Panels stacked in a share of the width. A column with nothing to show gives up its share."""

    panels: list[Panel | Solid]
    share: float = 1.0


@dataclass(frozen=True, eq=False)
class Readout:
    text: str | Text
    role: Role = "data"
    when: Condition = True


@dataclass(frozen=True, eq=False)
class Card:
    """A finding under the plots, hidden with the answer."""

    title: str
    headline: str | Text
    detail: str | Text = ""
    tone: Literal["plain", "good", "caution"] = "plain"
    share: float = 1.0


@dataclass(eq=False)
class Scene:
    columns: list[PanelStack]
    readouts: list[Readout] = field(default_factory=list)
    cards: list[Card] = field(default_factory=list)
    hint: str = ""
    """One short line on what to do, shown above the panels."""
    guess_first: bool = False
    """Open with the answer hidden."""
    measures: dict[str, Value] = field(default_factory=dict)
    """Live numbers that a guide's conditions may name. `gap` is ℓ − ℓmax at the probe."""
    redrawn: bool = False
    """Python draws it again when a handle is let go, so a copy with no server has no handles."""

    @property
    def panels(self) -> list[Panel]:
        every = (panel for column in self.columns for panel in column.panels)
        return [panel for panel in every if isinstance(panel, Panel)]

    @property
    def dragged(self) -> list[DraggedData]:
        return [each for panel in self.panels for each in panel.dragged]

"""A lesson's guide: a few steps, each a prediction or a move that the browser notices.

All its words are our own Markdown. Keep `ask` and `see` to about 200 characters, for a phone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mle_core.figures.live import Condition, Live

#: The link's key for the step, counted from 1.
GUIDE = "guide"
#: What an explorer draws beyond the data, the probe, ℓ and its maximum.
EXTRAS = ("curvature", "tangent", "slope", "Slice along")


def at(name: str) -> Live:
    """A variable of the scene, or one of its `measures`, for a move's condition."""
    return Live("input", name)


@dataclass(frozen=True, eq=False, kw_only=True)
class GuideStep:
    ask: str
    see: str
    """What to notice. It takes the place of `ask` once the step is done."""
    link: Mapping[str, str] = field(default_factory=dict)
    """The settings and positions that the step opens with. The rest are the lesson's own."""
    hides: Sequence[str] = EXTRAS
    """Roles, or the first words of a legend entry, a panel's title, a label or a read-out."""
    reveals: Sequence[str] = ()
    """Like `hides`, but only until the step is done."""
    tools: Sequence[str] = ()
    """The sliders and switches on offer, besides those that a move needs."""
    cards: Sequence[str] = ()
    """The first words of each finding's title that appears once the step is done."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Move(GuideStep):
    done: Condition
    """Tested at each release. Leave a finger about ten pixels of room."""
    solution: Mapping[str, float]
    """Variables' values that do it. Their handles pulse, and “Show me” goes there."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Predict(GuideStep):
    answers: Sequence[str]
    right: int

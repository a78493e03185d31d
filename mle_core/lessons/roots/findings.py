"""What the one- and two-parameter pictures of a likelihood equation have in common."""

from collections.abc import Callable

import numpy as np

from mle_core.figures import marks
from mle_core.figures.marks import Mark, Symbol
from mle_core.figures.scene import Card
from mle_core.figures.theme import Role
from mle_core.lessons.common.roots import Root, RootKind
from mle_core.lessons.roots.survey import Survey

_STATEMENTS = (
    "1. Is ℓ smooth?",
    "2. Curved down at a root?",
    "3. Is ℓ concave?",
    "4. One root on a line?",
)
_SYMBOLS: dict[RootKind, Symbol] = {
    RootKind.MAXIMUM: "diamond-open",
    RootKind.MINIMUM: "circle-open",
}


def root_dots(
    survey: Survey, spot: Callable[[Root], tuple[float, ...]], named: bool = True
) -> list[Mark]:
    """A dot at each root's `spot`, shaped by its kind."""
    groups: dict[tuple[str, Symbol, Role], list[tuple[float, ...]]] = {}
    best = survey.best
    for root in sorted(survey.roots, key=lambda each: not each.highest):
        role: Role = "maximum" if root.kind is RootKind.MAXIMUM else "curvature"
        look = root.kind.value, _SYMBOLS.get(root.kind, "x"), role
        if root in best:
            look = "MLE" if survey.conclusion.proved else "highest root", "diamond", "maximum"
        groups.setdefault(look, []).append(spot(root))
    return [
        marks.dots(x, y, role, symbol=symbol, size=10, name=name * named)
        for (name, symbol, role), spots in groups.items()
        for x, y in [np.transpose(spots)]
    ]


def checklist_cards(survey: Survey) -> list[Card]:
    proved, headline, how, _ = survey.conclusion
    return [
        Card("Verdict", headline, how, "good" if proved else "caution", 1.9),
        *(
            Card(name, f"{'✓' if applies else '✗'} {words}", tone="good" if applies else "plain")
            for name, (applies, words, _) in zip(_STATEMENTS, survey.checks, strict=True)
        ),
    ]

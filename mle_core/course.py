"""The lessons in the order they are taught, and the practice set that they make."""

from importlib import import_module
from itertools import chain

from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.practice import practice_on
from mle_core.practice.codes import Code
from mle_core.practice.problem import Kind

_ORDER = {
    "First steps": ["start", "coin", "normal"],
    "Worked examples": ["bus", "threshold", "censored", "covariance"],
    "Why it works": ["invariance", "roots", "sufficiency", "cramer_rao"],
    "How sure, and how found": ["intervals", "sampling", "estimators", "optimisers"],
    "Richer models": ["regression", "cells"],
    "Your turn": ["fit", "formula"],
}
SECTIONS: dict[str, list[AnyLesson]] = {
    section: [import_module(f"mle_core.lessons.{name}").LESSON for name in names]
    for section, names in _ORDER.items()
}
KINDS = {kind.name: kind for each in chain(*SECTIONS.values()) for kind in each.problems}
#: The lessons as they stood when the first edition's problems were numbered.
_FIRST_EDITION = ("", "bus", "threshold", "censored", "covariance", "normal", "invariance", "roots",
                  "sufficiency", "cramer-rao", "intervals", "sampling", "optimisers", "fit",
                  "formula")  # fmt: skip


def kinds_for(code: Code) -> list[Kind]:
    """The set's kinds, in the order in which they are numbered."""
    kinds = [kind for kind in KINDS.values() if kind.edition <= code.edition]
    if code.edition == 1:
        kinds.sort(key=lambda kind: _FIRST_EDITION.index(kind.lesson))
    return kinds


PRACTICE = practice_on(KINDS, kinds_for)
SECTIONS["Your turn"].append(PRACTICE)
LESSONS = list(chain(*SECTIONS.values()))


def lesson_at(path: str) -> AnyLesson:
    """Raises ValueError if there is none."""
    return LESSONS[[lesson.path for lesson in LESSONS].index(path)]

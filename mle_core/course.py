"""The lessons in the order they are taught, and the practice set that they make."""

from importlib import import_module

from mle_core.lessons.lesson import Lesson
from mle_core.practice.codes import Code
from mle_core.practice.problem import Kind, Problem

_ORDER = {
    "": ["start"],
    "Worked examples": ["bus", "threshold", "censored", "covariance", "normal"],
    "Why it works": ["invariance", "roots", "sufficiency", "cramer_rao"],
    "How sure, and how found": ["intervals", "sampling", "optimisers"],
    "Your turn": ["fit", "formula", "practice"],
}
SECTIONS: dict[str, list[Lesson]] = {
    section: [import_module(f"mle_core.lessons.{name}").LESSON for name in names]
    for section, names in _ORDER.items()
}
LESSONS = [lesson for lessons in SECTIONS.values() for lesson in lessons]
KINDS = {kind.name: kind for lesson in LESSONS for kind in lesson.problems}


def lesson_at(path: str) -> Lesson:
    return next(lesson for lesson in LESSONS if lesson.path == path)


def kinds_for(code: Code) -> list[Kind]:
    """The set's kinds, in the order in which they are taught and numbered."""
    return [kind for kind in KINDS.values() if kind.edition <= code.edition]


def problem_for(code: Code, kind: str) -> Problem:
    return KINDS[kind].problem(code)

"""A homework set: the problems that an instructor ticked, which the link holds by name."""

from collections.abc import Mapping

from mle_core.errors import DataError
from mle_core.lessons.controls import Edit, Selector, Toggle
from mle_core.lessons.settings import Form, spell
from mle_core.practice.problem import Kind
from mle_core.reading.notation import quoted

SET, SOLUTIONS = "set", "solutions"
#: The tab's own keys: that the set was made in it, and the student's name.
_SETTING, NAME = "_setting", "_name"
NO_EXAM = "This is no exam: anyone with the code can find its solutions."


def ticked(form: Form, course: Mapping[str, Kind]) -> list[Kind]:
    names = [name for name in (form.get(SET) or "").split(".") if name]
    for name in names:
        if name not in course:
            raise DataError(
                f"This set has a problem called {quoted(name)}, and this release has none. "
                "Check that the link is whole."
            )
    return [course[name] for name in names]


def offer_setting(form: Form, kinds: list[Kind], chosen: list[Kind]) -> bool:
    """The instructor's fold, which those who are sent the link do not get. Are solutions on?"""
    solutions = form.linked_number(SOLUTIONS, 0, 1, whole=True) != 0
    if chosen and not form.get(_SETTING):
        return solutions
    options = {kind.name: f"{n}. {kind.title}" for n, kind in enumerate(kinds, 1)}
    names, stay = ".".join(kind.name for kind in chosen), {_SETTING: "1"}
    with form.within(form.group("fold", "Set homework")):
        ticks = SET, "Problems in the set", names, "", Edit(stay, ["problem"])
        form.add(Selector(*ticks, options=options, style="several"))
        form.add(Toggle(SOLUTIONS, "Offer the solutions", spell(solutions), "1", Edit(stay)))
        form.caption(f"Then press Share, and send the class that link. {NO_EXAM}")
    return solutions

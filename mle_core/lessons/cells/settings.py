"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.errors import DataError
from mle_core.figures.scene import Scene
from mle_core.lessons.cells import scenes
from mle_core.lessons.cells.tables import TABLES, Counted
from mle_core.lessons.common import choosing
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.settings import Case, Form, spell
from mle_core.reading.short_list import read_short_list

VIEWS = {"counts": "The counts", "em": "EM", "mixture": "A mixture"}
_MOST_IN_A_CELL = 10**9
_QUESTIONS = {
    "em": "Of four kinds of offspring, the first has chance $\\tfrac12 + t/4$. If we knew how many "
    "came from the $t/4$, the fit would be easy: can a guess at that number lead to the top?",
    "mixture": "Each value came from a big bell with mean $a$ or a small one with mean $b$, and we "
    "are not told which. EM always climbs, but does it always reach the top?",
}


@dataclass(frozen=True)
class Settings:
    view: str
    counted: Counted | None
    """None for the mixture."""
    start: tuple[float, ...] = ()


def _counted(form: Form, key: str) -> Counted:
    table = TABLES[key]
    label = f"Counts of {', '.join(table.chances)}"
    typed = form.data(
        "counts", label, spell(list(table.counts)), clears=[DRAGGED], sets={"table": key}, width=24
    )
    form.check()
    counts = read_short_list(typed, 100)
    if counts.max() > _MOST_IN_A_CELL:
        raise DataError(f"This lesson takes counts of up to {_MOST_IN_A_CELL:,}.")
    return Counted(key, tuple(counts.tolist()))


def _start(form: Form, name: str, usual: float, limits: tuple[float, float]) -> float:
    dragged = form.position(name)
    return usual if dragged is None else min(max(dragged, limits[0]), limits[1])


def read(form: Form) -> Settings:
    view = choosing.view(form, VIEWS)
    form.question = _QUESTIONS.get(view, form.question)
    if view == "mixture":
        form.keep("counts")
        pairs = zip("ab", scenes.MIXTURE_START, strict=True)
        return Settings(view, None, tuple(_start(form, *p, scenes.MIXTURE_RANGE) for p in pairs))
    titles = {key: table.title for key, table in TABLES.items()}
    if view == "counts":
        key = form.choice("table", "Table", titles, clears=["counts", DRAGGED])
        return Settings(view, _counted(form, key))
    start = _start(form, "t", scenes.EM_START, scenes.EM_RANGE)
    if "counts" in form.values and form.linked_option("table", titles) != "linkage":
        form.keep("counts")
        form.caption("EM needs the linkage table, so your blood-type counts are set aside.")
        form.button("linkage", "Type linkage counts", {"counts": None})
        return Settings(view, Counted("linkage", TABLES["linkage"].counts), (start,))
    return Settings(view, _counted(form, "linkage"), (start,))


def scene(settings: Settings) -> Scene:
    if settings.counted is None:
        return scenes.mixture_scene(settings.start)
    if settings.view == "em":
        return scenes.em_scene(settings.counted, *settings.start)
    return scenes.counts_scene(settings.counted)


CASES = [
    Case(
        "mixed types are rare",
        {"counts": "492, 200, 337"},
        "There are as many N genes as before, so the estimate has not moved. But no t can give so "
        "few MN: the best fit is a bad fit.",
    ),
    Case(
        "nobody has an N gene",
        {"counts": "20, 0, 0"},
        "ℓ climbs all the way to t = 0. An empty cell adds nothing to ℓ, so it holds nothing back.",
    ),
    Case(
        "two genes are linked",
        {"table": "linkage"},
        "Genes inherited separately would give t = ¼. The peak is far above that.",
    ),
    Case(
        "EM starts at 0.5",
        {"view": "em", "at.t": "0.5", "at.step": "4"},
        "Four steps give four figures. Each leaves about 13% of the distance that remained.",
    ),
    Case(
        "most of the information is missing",
        {"view": "em", "table": "linkage", "counts": "130, 30, 30, 0", "at.t": "0.9"},
        "Nearly all that is known of t is hidden in the first cell. The bound is much narrower "
        "than ℓ, so EM takes short steps.",
    ),
    Case(
        "EM starts on the wrong side",
        {"view": "mixture", "at.a": "2", "at.b": "1"},
        "The big bell takes the small cluster. Every step climbs, and EM still ends on the lower "
        "peak.",
    ),
]

"""The lesson's settings, its picture and its telling cases."""

from mle_core.figures.packing import PackedScene, build_packed
from mle_core.lessons.common import choosing
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.estimators.contests import CONTESTS, Trials
from mle_core.lessons.estimators.refits import EXAMPLES, MOST_VALUES, Refits, bootstrap_scene
from mle_core.lessons.estimators.rivals import rivals_scene
from mle_core.lessons.settings import Case, Form, spell
from mle_core.reading.short_list import read_short_list

VIEWS = {"rivals": "Rivals", "bootstrap": "The bootstrap"}
_BOOTSTRAP = (
    "The *bootstrap* pretends that your fit is the truth, simulates samples from it and fits each. "
    "How much does the MLE vary?"
)
Settings = Trials | Refits


def read(form: Form) -> Settings:
    in_one_view = form.get("model") not in EXAMPLES
    view = form.choice("view", "Show", VIEWS, clears=[DRAGGED, *["model"] * in_one_view])
    titles = {key: CONTESTS[key].title for key in (CONTESTS if view == "rivals" else EXAMPLES)}
    key = form.choice("model", "Estimate", titles, style="list", clears=["data"])
    form.simulate_button([], "Draw other samples")
    seed = form.seed() or 0
    if view == "rivals":
        form.keep("data")
        form.position("n")  # the script follows it
        return Trials(key, seed)
    form.question = _BOOTSTRAP
    typed = form.data("data", "Data", spell(list(EXAMPLES[key].values)))
    form.check()
    return Refits(key, tuple(read_short_list(typed, MOST_VALUES).tolist()), seed)


def scene(settings: Settings) -> PackedScene:
    build = rivals_scene if isinstance(settings, Trials) else bootstrap_scene
    return choosing.computed("Simulating…", build_packed, build, settings)


CASES = [
    Case(
        "we estimate a variance",
        {"model": "normal"},
        "Dividing by n − 1 has no bias, yet the largest error. Dividing by n + 1 has the least.",
    ),
    Case(
        "the tails are long",
        {"model": "laplace", "at.n": "200"},
        "For a Laplace the MLE is the median. As n grows, the mean's error nears twice the MLE's.",
    ),
    Case(
        "the tails are very long",
        {"model": "cauchy", "at.n": "200"},
        "The mean of 200 Cauchy values is as scattered as one value. The MLE closes in.",
    ),
    Case(
        "each pair has its own mean",
        {"model": "pairs", "at.n": "200"},
        "Every new pair brings a new unknown. The MLE closes in on half the true variance.",
    ),
    Case(
        "the bootstrap fails",
        {"view": "bootstrap", "model": "uniform"},
        "Every refit is below the MLE, and the truth is above it. No such interval ever covers.",
    ),
]

"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core import jobs
from mle_core.figures.packing import PackedScene
from mle_core.figures.scene import Scene
from mle_core.lessons.cramer_rao.bound import EXAMPLES, FEWEST, MOST
from mle_core.lessons.cramer_rao.straight_score import score_scene
from mle_core.lessons.cramer_rao.variance_bound import simulated_scene
from mle_core.lessons.settings import Case, Form
from mle_core.reading import Typed


@dataclass(frozen=True)
class Settings:
    model: str
    data: Typed | None
    """None in the view that simulates the variance."""
    truth: float
    size: int = 10
    seed: int = 0


def read(form: Form) -> Settings:
    view = form.choice("view", "Show", {"score": "The score", "variance": "The variance"})
    titles = {name: each.model.title for name, each in EXAMPLES.items()}
    model = form.choice(
        "model", "Model", titles, style="list", clears=["data", "truth", "at.theta"]
    )
    example = EXAMPLES[model]
    if view == "score":
        data = form.data("data", "Data", example.data, clears=["at.theta"])
        return Settings(model, data, example.truth[0])
    form.keep("data")
    truth = form.number("truth", f"True {example.model.symbol}", *example.truth)
    size = form.number("n", "Smallest n", Settings.size, FEWEST, MOST)
    form.simulate_button(replaces=[], label="Simulate again")
    return Settings(model, None, truth, size, form.seed() or 0)


def scene(settings: Settings) -> Scene | PackedScene:
    if settings.data is not None:
        example = EXAMPLES[settings.model]
        return score_scene(example, example.model.read(settings.data))
    run = settings.model, settings.truth, settings.size, settings.seed
    return jobs.shared.run("Simulating…", simulated_scene, *run, timeout=90)


CASES = [
    Case(
        "we simulate it",
        {"view": "variance"},
        "The score was straight, and the variance of x̄ sits on the bound at every n.",
    ),
    Case(
        "we want the rate",
        {"model": "rate"},
        "The same data, but λ = 1/β. The MLE carries over to the rate, and the straight line "
        "does not.",
    ),
    Case(
        "the tails are heavy",
        {"model": "cauchy"},
        "Here I is constant, so dividing by it cannot straighten the score.",
    ),
    Case(
        "every count is zero",
        {"model": "poisson", "data": "0, 0, 0, 0, 0"},
        "The line is still straight, but it reaches zero only at the edge. The score itself "
        "is −n throughout.",
    ),
    Case(
        "the support moves",
        {"view": "variance", "model": "uniform"},
        "This estimator is unbiased, yet its variance is only n/(n + 2) of 1/I. Here both fall "
        "like 1/n², which is faster than any regular model allows.",
    ),
    Case(
        "we allow bias",
        {"view": "variance", "model": "variance", "n": "5"},
        "The variance of the MLE of σ² is only (n − 1)/n of the bound. It escapes by being "
        "biased: too small on average.",
    ),
]

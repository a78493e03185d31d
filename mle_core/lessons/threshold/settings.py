"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.settings import Case, Form
from mle_core.lessons.threshold import signs as threshold
from mle_core.lessons.threshold.scenes import cost_scene, linked_scene, ridge_scene
from mle_core.lessons.threshold.signs import Signs

VIEWS = {"linked": "μ and θ", "ridge": "σ unknown too", "cost": "What signs lose"}
_TWO_UNKNOWNS = (
    "Each value is normal, but the instrument records only whether it is below 0. That happened "
    "$m$ times in $n$: can that give both the mean $\\mu$ and the spread $\\sigma$?"
)


@dataclass(frozen=True)
class Settings:
    m: int
    n: int
    view: str
    seed: int | None
    """That of the unseen values, if the count is theirs."""


def read(form: Form) -> Settings:
    seed = form.seed()
    n = form.number("n", "n, values in all", 20, 1, 100_000)
    drawn = None if seed is None else int((threshold.hidden_values(seed, n) < 0).sum())
    m = form.number("m", "m, below zero", 6, 0, n, shown=drawn, clears=["seed"])
    view = form.choice("view", "View", VIEWS, advanced=["ridge", "cost"])
    if view == "ridge":
        form.question = _TWO_UNKNOWNS
    form.simulate_button(replaces=["m"])
    return Settings(m, n, view, seed if m == drawn else None)


def scene(settings: Settings) -> Scene:
    signs = Signs(settings.m, settings.n)
    if settings.view == "cost":
        return cost_scene(signs)
    hidden = None if settings.seed is None else threshold.hidden_values(settings.seed, settings.n)
    return (linked_scene if settings.view == "linked" else ridge_scene)(signs, hidden)


CASES = [
    Case(
        "none is negative",
        {"m": "0"},
        "θ peaks at 0, but no real μ gives θ = 0. Drag right: ℓ rises for ever.",
    ),
    Case("all are negative", {"m": "20"}, "The mirror image: ℓ rises as μ falls."),
    Case(
        "only one is negative",
        {"m": "1"},
        "Both curves are lopsided, and their dashed quadratics fit poorly.",
    ),
    Case(
        "we had ten times the data",
        {"n": "200", "m": "60"},
        "The same estimate, with ten times the curvature.",
    ),
    Case(
        "σ is unknown too",
        {"view": "ridge"},
        "σ is the standard deviation. Doubling both μ and σ leaves the tail's area unchanged, "
        "so no count can tell the two curves apart.",
    ),
]

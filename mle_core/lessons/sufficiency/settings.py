"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.settings import Case, Form
from mle_core.lessons.sufficiency.scenes import sum_scene, window_scene
from mle_core.lessons.sufficiency.twins import EXAMPLES, MOST_VALUES, TITLES, SameRange, SameSum
from mle_core.reading import Typed

_DRAGGED = ["at.theta", "at.x*"]


@dataclass(frozen=True)
class Settings:
    model: str
    data: Typed

    def example(self) -> SameRange | SameSum:
        return (
            SameRange.read(self.data)
            if self.model == "window"
            else SameSum.read(self.model, self.data)
        )


def read(form: Form) -> Settings:
    model = form.choice("model", "Model", TITLES, style="list", clears=["data", *_DRAGGED])
    for name in ("reverse", *(f"x{place + 1}" for place in range(MOST_VALUES))):
        form.position(name)  # the script follows sample B
    return Settings(model, form.data("data", "Sample A", EXAMPLES[model], clears=_DRAGGED))


def scene(settings: Settings) -> Scene:
    example = settings.example()
    return window_scene(example) if isinstance(example, SameRange) else sum_scene(example)


CASES = [
    Case(
        "the sum changes",
        {"model": "normal", "at.hold": "0", "at.x4": "3.4"},
        "Now the peak moves. The sum is all that the curve's shape depends on.",
    ),
    Case(
        "the data are counts",
        {"model": "poisson"},
        "Only the total count matters, not how it is shared out.",
    ),
    Case(
        "the gap is zero",
        {"model": "exponential"},
        "For exponential data, even the height of ℓ depends on the sum alone.",
    ),
    Case(
        "the tails are heavy",
        {"model": "cauchy"},
        "The means agree, but the curves and the MLEs do not. Under a Cauchy model the mean "
        "is not sufficient.",
    ),
    Case(
        "the MLE is not unique",
        {"model": "window"},
        "B is A in reverse order. T and the likelihood are the same, but one of these two "
        "MLEs has moved.",
    ),
]

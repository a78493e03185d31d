"""The controls that choose an example problem, its parameter and its data."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from mle_core.lessons.common.examples import EXAMPLES, MOST_VALUES, ExampleData
from mle_core.models import Parameter, ScalarModel
from pages.parts import controls, lesson, link
from pages.parts.working import remembered

T = TypeVar("T")

_PATIENCE_SECONDS = 60.0


def choose_view(views: Mapping[str, str]) -> str:
    return controls.choice("view", "Show", views, clears=[link.DRAGGED])


def choose_example(keys: Iterable[str], default: str) -> str:
    titles = {key: EXAMPLES[key].title for key in keys}
    kept = ("view", "level", "count", "optimiser", "guess", link.PROJECTOR)
    own = [key for key in link.current().values if key not in kept]
    return controls.choice(
        "example", "Example", titles, default, style="list", clears=[*own, link.DRAGGED], width=235
    )


def choose_parameter(
    free: Mapping[str, Parameter], default: str, key: str = "parameter", label: str = "Parameter"
) -> str:
    """No control is drawn where there is no choice."""
    symbols = {name: parameter.symbol for name, parameter in free.items()}
    default = default if default in free else next(iter(free))
    if len(free) == 1:
        return default
    return controls.choice(key, label, symbols, default, clears=[link.DRAGGED])


def choose_data(key: str) -> ExampleData:
    """The example's own data, a simulated sample, or typed values."""
    example = EXAMPLES[key]
    seed = controls.seed()
    size = controls.number(
        "size",
        "Size of a simulated sample",
        example.size,
        2,
        MOST_VALUES,
        clears=["data", link.DRAGGED],
    )
    controls.simulate_button(["data", link.DRAGGED])
    typed = None
    if isinstance(example.experiment.model, ScalarModel):
        cut = example.experiment.cut
        seen = "" if cut is None else f" (only the count up to {cut:g} is used)"
        clears = ["seed", "size", link.DRAGGED]
        typed = controls.text("data", f"Or type values{seen}", "", lines=3, clears=clears)
    return ExampleData(
        key, seed, None if size == example.size else size, (typed or "").strip() or None
    )


def credit(problem: ExampleData) -> None:
    if problem.example.credit and problem == ExampleData(problem.key):
        lesson.credit(f"Data: {problem.example.credit}.")


def computed(label: str, function: Callable[..., T], *args: Hashable) -> T:
    """A worker's result, shared by everyone on this link."""
    return remembered(label, function, *args, timeout=_PATIENCE_SECONDS)

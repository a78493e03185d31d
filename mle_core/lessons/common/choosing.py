"""Settings that several lessons offer, under the same keys."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

from mle_core import jobs
from mle_core.errors import DataError
from mle_core.inference.surfaces import Mode
from mle_core.lessons.common import own_model
from mle_core.lessons.common.examples import EXAMPLES, MOST_VALUES, ExampleData, ModelAndData
from mle_core.lessons.common.own_model import OWN, Outline, OwnModel, Use
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.settings import Form
from mle_core.models import Parameter, ScalarModel
from mle_core.models.regression.design import INTERCEPT
from mle_core.reading import read_numbers

T = TypeVar("T")

_PATIENCE_SECONDS = 60.0
TRUNCATION = {"seen-from": "Smallest that could be seen", "seen-to": "Largest that could be seen"}
_LEVELS = {"90": "90%", "95": "95%", "99": "99%"}
_MODES = {"slice": "Slice", "profile": "Profile"}
_MODES_HELP = (
    "A slice holds the other parameters at their estimates. A profile re-fits them at every point."
)
_ABOUT_ONE_EXAMPLE = ["data", "seed", "size", "parameter", "other", "scale", "fitted", "true_*"]


def level(form: Form) -> float:
    return int(form.choice("level", "Confidence level", _LEVELS, "95")) / 100


def view(form: Form, views: Mapping[str, str]) -> str:
    return form.choice("view", "Show", views, clears=[DRAGGED])


def example(form: Form, keys: Iterable[str], default: str) -> str | OwnModel:
    """An example's key, or the model that the link brings from another page."""
    titles = {key: EXAMPLES[key].title for key in keys}
    if page := own_model.origin(form):
        titles, default = {OWN: f"From “{page.title}”", **titles}, OWN
    clears = [*_ABOUT_ONE_EXAMPLE, DRAGGED]
    key = form.choice(
        "example", "Example", titles, default, style="list", clears=clears, pinned=True
    )
    return own_model.brought(form, page) if page and key == OWN else key


def outline(model: OwnModel, use: Use) -> Outline:
    found = computed("Fitting your model…", own_model.outline, model)
    if use in found.obstacles:
        raise DataError(f"This lesson cannot show your model. {found.obstacles[use]}")
    return found


def free_parameters(example: str | OwnModel, use: Use) -> tuple[Mapping[str, Parameter], str]:
    """With the one that the example is chiefly about, if any is."""
    if isinstance(example, OwnModel):
        free = outline(example, use).free
        return free, next((name for name in free if name != INTERCEPT), "")
    return EXAMPLES[example].free, EXAMPLES[example].about


def parameter(
    form: Form,
    free: Mapping[str, Parameter],
    default: str,
    key: str = "parameter",
    label: str = "Parameter",
) -> str:
    """There is no control where there is no choice."""
    symbols = {name: each.symbol for name, each in free.items()}
    default = default if default in free else next(iter(free))
    if len(free) == 1:
        return default
    if own_model.FROM in form.values:  # there may be many, and β₁ alone says little
        labels = {name: each.label for name, each in free.items()}
        return form.choice(key, label, labels, default, style="list", clears=[DRAGGED])
    return form.choice(key, label, symbols, default, clears=[DRAGGED])


def data(form: Form, key: str | OwnModel) -> ModelAndData:
    """The example's own data, a simulated sample, or typed values."""
    if isinstance(key, OwnModel):
        form.caption(
            "The data came with your model. The link below the picture leads back to them."
        )
        return key
    chosen, typed = EXAMPLES[key], None
    label = "Size of a simulated sample"
    size = form.number("size", label, chosen.size, 2, MOST_VALUES, clears=["data", DRAGGED])
    form.simulate_button(["data", DRAGGED])
    if isinstance(chosen.experiment.model, ScalarModel):
        cut = chosen.experiment.cut
        seen = "" if cut is None else f" (only the count up to {cut:g} is used)"
        # The model stays with the data, though the next view may have another default.
        typed = form.data(
            "data",
            f"Or type values{seen}",
            "",
            clears=["seed", "size", DRAGGED],
            sets={"example": key},
            lines=3,
        )
        if typed.text.strip():
            form.caption("Typed values are used in place of a simulated sample.")
            return ExampleData(key, typed=typed)
    else:
        form.keep("data")
        if "data" in form.typed:
            with form.within(form.above):
                form.caption("This example needs pairs, so your typed values are set aside.")
    return ExampleData(key, form.seed(), None if size == chosen.size else size)


def section(form: Form, free: Sequence[Parameter]) -> tuple[tuple[str, ...], Mode]:
    """With three or more free parameters: which two to draw, and what to do with the rest."""
    symbols = {each.name: each.symbol for each in free}
    if len(symbols) < 3:
        return tuple(symbols), "slice"
    across = form.choice("across", "Across", symbols, style="list")
    rest = {name: symbol for name, symbol in symbols.items() if name != across}
    up = form.choice("up", "Up", rest, style="list", pinned=True)
    mode = form.choice("others", "The others", _MODES, help=_MODES_HELP)
    return (across, up), "profile" if mode == "profile" else "slice"


def truncation(form: Form) -> tuple[float, float] | None:
    """The least and greatest values that could have been seen, if there are such limits."""
    typed = [form.values.get(key, "").strip() for key in TRUNCATION]
    with form.within(form.group("fold", "Truncated" if any(typed) else "Truncation")):
        for key, label in TRUNCATION.items():
            form.text(
                key, label, "", placeholder="no limit", clears=[DRAGGED], width=22, longest=40
            )
        form.caption("Values beyond a limit were never recorded, not even as a count.")
    if not any(typed):
        return None
    form.check()
    limits = []
    for text, label, missing in zip(typed, TRUNCATION.values(), (-math.inf, math.inf), strict=True):
        try:
            (limit,) = read_numbers(text) if text else [missing]
        except ValueError:
            raise DataError(f"“{label}” must be one number, or empty for no limit.") from None
        limits.append(float(limit))
    return limits[0], limits[1]


def computed(label: str, job: Callable[..., T], *args: Hashable) -> T:
    """A worker's result, shared by everyone on this link."""
    return jobs.shared.run(label, job, *args, timeout=_PATIENCE_SECONDS)

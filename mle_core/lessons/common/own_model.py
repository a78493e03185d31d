"""A model and data from another page, which a link brings into a lesson.

The link names that page under `from`, and carries the page's own link with the name before each
key. The page's own settings read it, so whatever can be fitted there can be brought here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from html import escape
from importlib import import_module
from pkgutil import iter_modules
from typing import ClassVar, Literal, get_args
from urllib.parse import urlencode

from mle_core import lessons
from mle_core.errors import DataError
from mle_core.fitting import FitResult
from mle_core.inference.experiment import Experiment, Replication
from mle_core.lessons.controls import Html
from mle_core.lessons.lesson import AnyLesson, Fitting
from mle_core.lessons.settings import PROJECTOR, Form, Waiting
from mle_core.models import Parameter
from mle_core.models.base import SampleLikelihood
from mle_core.search.optimisers import Optimiser, optimisers_for

FROM, OWN = "from", "own"
MOST_ROWS, MOST_PARAMETERS = 5000, 10

Use = Literal["intervals", "sampling", "optimisers"]


@dataclass(frozen=True)
class OwnModel:
    """Equal links give equal models, so results are remembered by the link."""

    page: str
    values: tuple[tuple[str, str], ...]
    fitting: Fitting = field(compare=False)
    window: ClassVar[Mapping[str, tuple[float, float]]] = {}

    @property
    def credit(self) -> str:
        return self.fitting.credit and f"Data: {self.fitting.credit}."

    @property
    def link(self) -> dict[str, str]:
        """What opens it in another lesson."""
        return {FROM: self.page, **{f"{self.page}.{key}": text for key, text in self.values}}

    def fit(self) -> FitResult:
        return self.fitting.job()

    def experiment(self, truth: tuple[float, ...] | None) -> Experiment | Replication:
        """Samples from the fitted model, or at another `truth`."""
        result = self.fit()
        likelihood, truth = result.likelihood, truth or result.anchor
        if isinstance(likelihood, SampleLikelihood) and not likelihood.sample.is_censored:
            return Experiment(likelihood.model, truth, likelihood.fixed)
        return Replication(likelihood, truth)


@dataclass(frozen=True)
class Outline:
    """What controls need to know of a model, so that only a worker need fit it."""

    parameters: tuple[Parameter, ...]
    free: Mapping[str, Parameter]
    estimate: tuple[float, ...]
    size: int
    resizable: bool
    """Whether samples of other sizes can be drawn."""
    obstacles: Mapping[Use, str]
    """Why each of these lessons cannot show it."""
    optimisers: tuple[Optimiser, ...]


def _obstacles(result: FitResult) -> dict[Use, str]:
    if len(result.free) > MOST_PARAMETERS:
        crowded = f"It has room for {MOST_PARAMETERS} free parameters, not {len(result.free)}."
        return dict.fromkeys(get_args(Use), crowded)
    found: dict[Use, str] = {}
    if result.top is None:
        found["intervals"] = "ℓ has no highest value to measure a drop from."
        found["optimisers"] = "ℓ has no highest value to measure the climbs against."
    if result.likelihood.free_discrete(result.fixed):
        no_slope = "A parameter that moves in jumps gives ℓ no slope or curvature."
        found |= {"intervals": no_slope, "optimisers": no_slope}
    try:
        result.likelihood.simulator()
    except DataError as refusal:
        found["sampling"] = str(refusal)
    if result.estimate is None:
        found["sampling"] = "There is no estimate, so no fitted model to draw samples from."
    return found


def outline(model: OwnModel) -> Outline:
    result = model.fit()
    likelihood = result.likelihood
    resizable = isinstance(likelihood, SampleLikelihood) and not likelihood.sample.is_censored
    free = {name: likelihood.parameter(name) for name in result.free}
    size, obstacles = round(likelihood.size), _obstacles(result)
    about = likelihood.parameters, free, result.anchor, size, resizable, obstacles
    return Outline(*about, optimisers_for(likelihood))


def on_page(page: AnyLesson, form: Form) -> OwnModel:
    """The model that `page` shows. Raises DataError, with the reason, if it cannot be taken."""
    assert page.fitting
    fitting = page.fitting(page.read(form))
    if fitting.withheld:
        raise DataError(fitting.withheld)
    if fitting.rows > MOST_ROWS:
        raise DataError(
            f"The lessons on tests, sampling and optimisers have room for {MOST_ROWS:,} rows, and "
            f"these data have {fitting.rows:,}."
        )
    used = ((key, text) for key, text in form.values.items() if key in form.read and _travels(key))
    return OwnModel(page.path, tuple(sorted(used)), fitting)


def _travels(key: str) -> bool:
    return not key.startswith(("_", "at.")) and key != PROJECTOR


@cache
def _fitting_pages() -> dict[str, AnyLesson]:
    """The lessons that fit a visitor's model, by path."""
    folders = (each.name for each in iter_modules(lessons.__path__) if each.ispkg)
    found = (getattr(import_module(f"mle_core.lessons.{name}"), "LESSON", None) for name in folders)
    return {page.path: page for page in found if page and page.fitting}


def origin(form: Form) -> AnyLesson | None:
    """The page from which the link brings a model, if it does."""
    pages = _fitting_pages()
    path = form.linked_option(FROM, pages)
    if path is None:
        return None
    form.keep(f"{path}.data")
    return pages[path]


def brought(form: Form, page: AnyLesson) -> OwnModel:
    """The link's model, with a way back to where it can be changed."""
    prefix = f"{page.path}."
    values = {
        own: text
        for key, text in form.values.items()
        if key.startswith(prefix) and _travels(own := key.removeprefix(prefix))
    }
    back = escape(f"./{page.path}?{urlencode(values)}")
    with form.within(form.below):
        words = f"<b>← Change the model or the data</b> on “{escape(page.title)}”"
        form.add(Html(f'<a class="lab-page-link" href="{back}">{words}</a>'))
    inner = page.form(values)
    try:
        return on_page(page, inner)
    except Waiting:
        raise DataError(f"“{page.title}” needs more from you first: go back to it below.") from None
    finally:
        form.typed |= {prefix + key for key in inner.typed}
        form.refused |= {prefix + key: why for key, why in inner.refused.items()}

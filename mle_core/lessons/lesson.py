"""The record that each lesson's folder exports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from mle_core import jobs
from mle_core.figures.packing import PackedScene, pack
from mle_core.figures.scene import Scene
from mle_core.fitting import FitResult
from mle_core.lessons.guide import GuideStep
from mle_core.lessons.settings import Case, Form
from mle_core.practice.problem import Kind

SettingsT = TypeVar("SettingsT")
#: Makes each file that a page offers, by its name.
Files = Mapping[str, Callable[[], bytes]]


class OwnSamples(Protocol):
    """An experiment that everyone in a room repeats, each with a seed of their own."""

    @property
    def name(self) -> str:
        """That of the parameter which is estimated."""

    def draw(self, seed: int) -> tuple[float, PackedScene]:
        """One sample's estimate, or NaN, and its picture."""

    def pile(self, estimates: Sequence[float]) -> PackedScene: ...


class Fitting(NamedTuple):
    """How to fit what a page shows, for another lesson to work on."""

    job: Callable[[], FitResult]
    """It is sent to a worker, so it must pickle."""
    rows: int
    credit: str = ""
    withheld: str = ""
    """Why these data must stay on their own page."""


@dataclass(frozen=True, kw_only=True)
class Lesson(Generic[SettingsT]):
    path: str
    """Its address, which is empty for the first lesson."""
    title: str
    summary: str
    heading: str
    question: str
    """Two sentences of Markdown."""
    settings: Callable[[Form], SettingsT]
    scene: Callable[[SettingsT], Scene | PackedScene] | None
    """Depends on the settings alone, so it is worked out once for everyone who has them."""
    own_question: Callable[[SettingsT], str] | None = None
    """Takes the place of `question` once there is a scene, to say what that is of."""
    guide: Sequence[GuideStep] = ()
    featured: Sequence[str] | None = None
    """The keys of the few controls that it is about. The rest of its row folds away."""
    cases: Sequence[Case] = ()
    cases_label: str = "What if…"
    problems: Sequence[Kind] = ()
    files: Callable[[SettingsT], Files] | None = None
    own_samples: Callable[[SettingsT], OwnSamples] | None = None
    """What a room does here, in place of guessing."""
    fitting: Callable[[SettingsT], Fitting] | None = None
    large_link: str
    """The most work that it accepts, for benchmarks, with {} for a number that defeats caches."""
    private: bool = False
    """Whether its settings may hold an upload, and so must stay out of the shared memory."""

    @property
    def name(self) -> str:
        """That of its folder and its page."""
        return self.path.replace("-", "_") or "start"

    def form(self, values: Mapping[str, str]) -> Form:
        return Form(values, self.question, self.cases)

    def read(self, form: Form) -> SettingsT:
        try:
            settings = self.settings(form)
        finally:
            if self.featured is not None:
                form.fold_all_but(self.featured)
        form.check()
        return settings

    def packed_scene(self, settings: SettingsT) -> PackedScene | None:
        if self.scene is None:
            return None
        if self.private:
            return _packed(self.scene, settings)
        return jobs.shared.call(_packed, self.scene, settings)


#: One whose settings only pass from its `read` to its own functions.
AnyLesson = Lesson[Any]


def _packed(draw: Callable[[SettingsT], Scene | PackedScene], settings: SettingsT) -> PackedScene:
    scene = draw(settings)
    return pack(scene) if isinstance(scene, Scene) else scene

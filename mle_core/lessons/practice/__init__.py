from functools import partial

from mle_core.lessons.lesson import Lesson
from mle_core.lessons.practice import settings
from mle_core.practice.problem import Kind


def practice_on(kinds: dict[str, Kind], kinds_for: settings.KindsFor) -> Lesson[settings.Settings]:
    """The page that sets every other lesson's problems."""
    return Lesson(
        path="practice",
        title="Practice",
        summary="Marked problems on every lesson, with hints.",
        heading="Practice",
        question="Work each problem on paper, then check it. Some have no maximum-likelihood "
        "estimate (MLE).",
        settings=partial(settings.read, course=kinds, kinds_for=kinds_for),
        scene=None,
        files=settings.files,
        large_link="code=set{}",
        private=True,
    )

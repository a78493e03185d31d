from mle_core.lessons.lesson import Lesson
from mle_core.lessons.sampling import settings
from mle_core.lessons.sampling.guide import GUIDE
from mle_core.lessons.sampling.problems import KINDS

LESSON = Lesson(
    path="sampling",
    title="Repeated sampling",
    summary="Bias, variance and coverage, simulated.",
    heading="What if we did it all again?",
    question="Another sample would have given another estimate. "
    "Here we know the truth, so we can draw sample after sample and see how the MLE behaves.",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "example", "size"),
    cases=settings.CASES,
    problems=KINDS,
    own_samples=settings.own_samples,
    large_link="view=coverage&example=weibull&size=1000&seed={}",
)

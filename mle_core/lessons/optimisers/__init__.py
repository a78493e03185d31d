from mle_core.lessons.lesson import Lesson
from mle_core.lessons.optimisers import settings
from mle_core.lessons.optimisers.guide import GUIDE
from mle_core.lessons.optimisers.problems import KINDS

LESSON = Lesson(
    path="optimisers",
    title="Optimisers",
    summary="Five ways to climb, and where each really ends.",
    heading="How is the peak found?",
    question="Most likelihoods have no formula for their maximum, so a computer picks a start and "
    "climbs. It always stops somewhere, but is that the top?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "example", "optimiser"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="example=cauchy&seed={}",
)

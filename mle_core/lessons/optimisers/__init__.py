from mle_core.lessons.lesson import Lesson
from mle_core.lessons.optimisers.problems import KINDS

LESSON = Lesson(
    "optimisers",
    "Optimisers",
    "Five ways to climb, and where each really ends.",
    KINDS,
    "example=cauchy&seed={}",
)

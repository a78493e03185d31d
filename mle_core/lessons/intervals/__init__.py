from mle_core.lessons.intervals.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "intervals",
    "Tests and intervals",
    "A distance, a drop and a slope.",
    KINDS,
    "example=gamma&size=1000&seed={}",
)

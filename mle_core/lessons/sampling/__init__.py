from mle_core.lessons.lesson import Lesson
from mle_core.lessons.sampling.problems import KINDS

LESSON = Lesson(
    "sampling",
    "Repeated sampling",
    "Bias, variance and coverage, simulated.",
    KINDS,
    "view=coverage&example=weibull&size=1000&seed={}",
)

from mle_core.lessons.lesson import Lesson
from mle_core.lessons.normal.problems import KINDS

LESSON = Lesson(
    "normal",
    "Normal and lognormal",
    "A smooth peak, and why none is higher.",
    KINDS,
    "seed={}&size=1000",
)

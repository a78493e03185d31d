from mle_core.lessons.censored.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "censored",
    "Censored lifetimes",
    "What a count alone says of a mean life.",
    KINDS,
    "seed={}&size=1000&view=weibull",
)

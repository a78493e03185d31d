from mle_core.lessons.invariance.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "invariance",
    "Invariance",
    "The MLE of a function, whatever the function.",
    KINDS,
    "k={}&n=1000&g=sawtooth",
)

from mle_core.lessons.lesson import Lesson
from mle_core.lessons.start.problems import KINDS

LESSON = Lesson(
    "",
    "Start",
    "What a likelihood is, and why we maximise it.",
    KINDS,
    "seed={}&size=1000",
)

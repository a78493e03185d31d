from mle_core.lessons.bus.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "bus",
    "Bus arrivals",
    "A maximum in a corner, where no slope is zero.",
    KINDS,
    "seed={}&size=1000",
)

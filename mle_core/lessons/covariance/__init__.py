from mle_core.lessons.covariance.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "covariance",
    "2×2 covariance",
    "A numerical search inside a cone.",
    KINDS,
    "seed={}&size=1000&view=all&start=6,0,23",
)

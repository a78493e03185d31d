from mle_core.lessons.fit.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "fit",
    "Fit your data",
    "Any model, on numbers that you paste or upload.",
    KINDS,
    "source=paste&model=weibull&data={}," + ",".join(str(i * 7 % 101 + 1) for i in range(600)),
)

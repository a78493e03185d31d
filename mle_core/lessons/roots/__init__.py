from mle_core.lessons.lesson import Lesson
from mle_core.lessons.roots.problems import KINDS

LESSON = Lesson(
    "roots",
    "The likelihood equation",
    "Which root is the MLE, and how to know.",
    KINDS,
    "data={}," + ",".join(str(i * i) for i in range(2, 40)),
)

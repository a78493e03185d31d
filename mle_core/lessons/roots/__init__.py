from mle_core.lessons.lesson import Lesson
from mle_core.lessons.roots import settings
from mle_core.lessons.roots.guide import GUIDE
from mle_core.lessons.roots.problems import KINDS

LESSON = Lesson(
    path="roots",
    title="The likelihood equation",
    summary="Which root is the MLE, and how to know.",
    heading="Is a root of the score the maximum?",
    question="The *score* is the slope of the log-likelihood $\\ell$, and the *likelihood "
    "equation* sets it to zero. Which of its roots is the MLE, and how could you be sure?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("model", "data"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="data={}," + ",".join(str(i * i) for i in range(2, 40)),
)

from mle_core.lessons.lesson import Lesson
from mle_core.lessons.regression import settings
from mle_core.lessons.regression.guide import GUIDE
from mle_core.lessons.regression.problems import KINDS

LESSON = Lesson(
    path="regression",
    title="Regression",
    summary="Lines, curves and rates, all by the same likelihood.",
    heading="Which line fits best?",
    question="Faster cars take further to stop. Which straight line makes these stopping "
    "distances most likely?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "age"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="x={},"
    + ",".join(map(str, range(499)))
    + "&y="
    + ",".join(str(i * 7 % 101) for i in range(500)),
)

from mle_core.lessons.fit import settings
from mle_core.lessons.fit.guide import GUIDE
from mle_core.lessons.fit.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="fit",
    title="Fit your data",
    summary="Any model, on numbers that you paste or upload.",
    heading="Fit your own data",
    question="Bring some numbers and choose a model. Is there a best fit, and how sure is it?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("source", "set", "Columns", "model", "n", "Truncated"),
    fitting=settings.fitting,
    cases=settings.CASES,
    problems=KINDS,
    large_link="source=paste&model=weibull&data={},"
    + ",".join(str(i * 7 % 101 + 1) for i in range(600)),
    files=settings.files,
    private=True,
)

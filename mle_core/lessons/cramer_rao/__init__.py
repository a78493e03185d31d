from mle_core.lessons.cramer_rao import settings
from mle_core.lessons.cramer_rao.guide import GUIDE
from mle_core.lessons.cramer_rao.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="cramer-rao",
    title="Cramér–Rao",
    summary="When no unbiased estimator can do better.",
    heading="How small can a variance be?",
    question="In a regular model, no *unbiased* (right on average) estimator has a variance below "
    "$1/I$, where the *information* $I$ is the average squared score. When is that bound "
    "reached?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "model"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="view=variance&model=cauchy&n=100&seed={}",
)

from mle_core.lessons.estimators import settings
from mle_core.lessons.estimators.guide import GUIDE
from mle_core.lessons.estimators.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="estimators",
    title="Rival estimators",
    summary="The MLE against other rules on the same samples, and the bootstrap.",
    heading="Is the MLE the best?",
    question="An *estimator* is any rule that turns data into an estimate. Give several rules the "
    "same samples: which lands closest to the truth?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "model"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="model=cauchy&seed={}",
)

from mle_core.lessons.lesson import Lesson
from mle_core.lessons.sufficiency import settings
from mle_core.lessons.sufficiency.guide import GUIDE
from mle_core.lessons.sufficiency.problems import KINDS

LESSON = Lesson(
    path="sufficiency",
    title="Sufficiency",
    summary="Change the data, and keep the curve.",
    heading="How much of the data does the MLE need?",
    question="A summary $T$ of the data, such as their sum, is *sufficient* if it alone fixes the "
    "shape of the log-likelihood $\\ell$. Can you change sample B, keep its $T$, and move"
    " the peak?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    cases=settings.CASES,
    problems=KINDS,
    large_link="model=cauchy&data={},2,3,5,8,13,21,34,45,55",
)

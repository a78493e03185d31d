from mle_core.lessons.lesson import Lesson
from mle_core.lessons.normal import settings
from mle_core.lessons.normal.guide import GUIDE
from mle_core.lessons.normal.problems import KINDS

LESSON = Lesson(
    path="normal",
    title="Normal and lognormal",
    summary="A smooth peak, and why none is higher.",
    heading="Which bell curve fits best?",
    question="A normal curve has a centre $\\mu$ and a variance $\\sigma^2$, and $\\ell$ peaks at "
    "the data's own mean and variance, $s^2$ (for a lognormal, those of the logs). How do"
    " we know that nowhere is higher?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("model", "data", "simulate", "view"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&size=1000",
)

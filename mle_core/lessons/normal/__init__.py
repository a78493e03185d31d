from mle_core.lessons.lesson import Lesson
from mle_core.lessons.normal import settings
from mle_core.lessons.normal.guide import GUIDE
from mle_core.lessons.normal.problems import KINDS

LESSON = Lesson(
    path="normal",
    title="Normal and lognormal",
    summary="A smooth peak, and why none is higher.",
    heading="Which bell curve fits best?",
    question="A *normal* curve is a bell with a centre $\\mu$ and a variance $\\sigma^2$, which "
    "sets its width. Which pair makes these data most likely?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("model", "data", "simulate", "view"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&size=1000",
)

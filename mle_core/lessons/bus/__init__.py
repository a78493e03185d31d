from mle_core.lessons.bus import settings
from mle_core.lessons.bus.guide import GUIDE
from mle_core.lessons.bus.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="bus",
    title="Bus arrivals",
    summary="A maximum in a corner, where no slope is zero.",
    heading="When does the bus come?",
    question="A bus is equally likely to arrive at any moment between $\\theta_1$ and $\\theta_2$. "
    "From a few days' arrivals, when should a commuter be at the stop, and when has she missed it?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&size=1000",
)

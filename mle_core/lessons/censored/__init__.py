from mle_core.lessons.censored import settings
from mle_core.lessons.censored.guide import GUIDE
from mle_core.lessons.censored.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="censored",
    title="Censored lifetimes",
    summary="What a count alone says of a mean life.",
    heading="A mean life from one inspection",
    question="Lifetimes are exponential with mean $\\beta$, but we look just once, at time $M$, "
    "and find that $k$ of the $n$ have ended. What is $\\beta$, and how much did we lose "
    "by not watching?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("M", "n", "k", "view"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&size=1000&view=weibull",
)

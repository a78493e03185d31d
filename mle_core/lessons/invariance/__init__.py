from mle_core.lessons.invariance import settings
from mle_core.lessons.invariance.guide import GUIDE
from mle_core.lessons.invariance.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="invariance",
    title="Invariance",
    summary="The MLE of a function, whatever the function.",
    heading="What is the MLE of a function?",
    question="We know the likelihood $L$ of a coin's chance $p$, but we want some function of it, "
    "$\\gamma = g(p)$. If several values of $p$ give the same $\\gamma$, which one speaks for it?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    cases=settings.CASES,
    problems=KINDS,
    large_link="k={}&n=500&g=sawtooth",
)

from mle_core.lessons.coin import settings
from mle_core.lessons.coin.guide import GUIDE
from mle_core.lessons.coin.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="coin",
    title="A coin",
    summary="The plainest likelihood, and what a prior does to it.",
    heading="Is this coin fair?",
    question="A bent coin shows heads with an unknown chance, $p$. You toss it a few times and "
    "count the heads. Which $p$ makes those tosses most likely?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "heads", "tosses"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="heads={}&tosses=100000",
)

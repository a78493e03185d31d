from mle_core.lessons.lesson import Lesson
from mle_core.lessons.start import settings
from mle_core.lessons.start.guide import GUIDE
from mle_core.lessons.start.problems import KINDS

LESSON = Lesson(
    path="",
    title="Start",
    summary="What a likelihood is, and why we maximise it.",
    heading="Likelihood Lab",
    question="**A hands-on course in maximum likelihood: letting the data choose a "
    "model.**  \nA shaky scale weighs one key a few times. Its readings scatter in a bell"
    " curve around the true weight, $\\mu$. Where would you put the curve?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    cases=settings.CASES,
    problems=KINDS,
    large_link="readings={},2,3,5,8,13,15,21",
)

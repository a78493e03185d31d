from mle_core.lessons.intervals import settings
from mle_core.lessons.intervals.guide import GUIDE
from mle_core.lessons.intervals.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="intervals",
    title="Tests and intervals",
    summary="A distance, a drop and a slope.",
    heading="How sure are we?",
    question="Someone claims a value for the parameter: the *null hypothesis*. "
    "Three tests ask how far it is from the peak, and the values that a test does not reject are "
    "its interval.",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "example", "scale", "two-parameters"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="example=gamma&size=1000&seed={}",
)

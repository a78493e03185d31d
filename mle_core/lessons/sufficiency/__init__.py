from mle_core.lessons.lesson import Lesson
from mle_core.lessons.sufficiency.problems import KINDS

LESSON = Lesson(
    "sufficiency",
    "Sufficiency",
    "Change the data, and keep the curve.",
    KINDS,
    "model=cauchy&data={},2,3,5,8,13,21,34,45,55",
)

from mle_core.lessons.cramer_rao.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "cramer-rao",
    "Cramér–Rao",
    "When no unbiased estimator can do better.",
    KINDS,
    "view=variance&model=cauchy&n=100&seed={}",
)

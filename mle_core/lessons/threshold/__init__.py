from mle_core.lessons.lesson import Lesson
from mle_core.lessons.threshold.problems import KINDS

LESSON = Lesson(
    "threshold",
    "Φ⁻¹ threshold",
    "A normal mean from signs alone.",
    KINDS,
    "seed={}&n=100000&view=ridge",
)

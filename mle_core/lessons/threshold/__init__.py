from mle_core.lessons.lesson import Lesson
from mle_core.lessons.threshold import settings
from mle_core.lessons.threshold.guide import GUIDE
from mle_core.lessons.threshold.problems import KINDS

LESSON = Lesson(
    path="threshold",
    title="Φ⁻¹ threshold",
    summary="A normal mean from signs alone.",
    heading="A mean from signs alone",
    question="Each value $X$ is normal with mean $\\mu$ and standard deviation 1, but the "
    "instrument records only whether $X < 0$. That happened $m$ times in $n$: what is "
    "$\\mu$?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("n", "m"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&n=100000&view=ridge",
)

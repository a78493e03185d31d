from mle_core.lessons.covariance import settings
from mle_core.lessons.covariance.guide import GUIDE
from mle_core.lessons.covariance.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="covariance",
    title="2×2 covariance",
    summary="A numerical search inside a cone.",
    heading="Searching for a covariance matrix",
    question="Normal pairs have variances $\\sigma_{11}$ and $\\sigma_{22}$ and covariance "
    "$\\sigma_{12}$, which together make the matrix $\\Sigma$. The possible triples fill "
    "only a *cone*: can a computer find the best $\\Sigma$ inside it?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("space", "view"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="seed={}&size=1000&view=all&start=6,0,23",
)

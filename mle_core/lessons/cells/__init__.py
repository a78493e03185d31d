from mle_core.lessons.cells import settings
from mle_core.lessons.cells.guide import GUIDE
from mle_core.lessons.cells.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="cells",
    title="Counts in cells, and EM",
    summary="Fit a table of counts, and climb by filling in what is missing.",
    heading="Counting genes",
    question="People or animals are sorted into a few cells, and genetics gives each cell's chance "
    "in terms of one unknown, $t$. Which $t$ fits the counts, and does any fit them well?",
    settings=settings.read,
    scene=settings.scene,
    guide=GUIDE,
    featured=("view", "table", "counts", "linkage"),
    cases=settings.CASES,
    problems=KINDS,
    large_link="view=em&table=linkage&counts={},180000,200000,340000",
)

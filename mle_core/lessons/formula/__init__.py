from mle_core.lessons.formula import settings
from mle_core.lessons.formula.guide import GUIDE
from mle_core.lessons.formula.problems import KINDS
from mle_core.lessons.formula.question import question
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    path="formula",
    title="Your own formula",
    summary="Type a density, cells or a likelihood from a textbook, and fit it.",
    heading="Your own formula",
    question="Type a density or mass function as your textbook prints it, with some data. "
    "Where is its likelihood highest, and is there such a point at all?",
    settings=settings.read,
    scene=settings.scene,
    own_question=question,
    guide=GUIDE,
    featured=(*settings.TYPED_KEYS, "Truncated"),
    fitting=settings.fitting,
    cases=settings.CASES,
    problems=KINDS,
    large_link="f=k/b*(x/b)^(k-1)*exp(-(x/b)^k)&support=x>0&parameters=k>0;b>0&data={},2,3,5,8",
    cases_label="Textbook problems",
)

from mle_core.lessons.formula.problems import KINDS
from mle_core.lessons.lesson import Lesson

LESSON = Lesson(
    "formula",
    "Your own formula",
    "Type a density from a textbook, and fit it.",
    KINDS,
    "f=k/b*(x/b)^(k-1)*exp(-(x/b)^k)&support=x>0&parameters=k>0;b>0&data={},2,3,5,8",
)

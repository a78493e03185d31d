"""The page's question, which states the model: a phone folds away the boxes that hold it."""

from mle_core import markup
from mle_core.errors import DataError
from mle_core.formatting import in_words
from mle_core.lessons.formula.direct import DirectSettings
from mle_core.lessons.formula.settings import Settings

_MOST_CELLS = 4
_WHERE = "Where is the likelihood highest, if anywhere?"


def _inline(latex: str) -> str:
    try:
        markup.mathml(latex)
    except DataError:
        return "…"
    return f"${latex.strip()}$"


def question(settings: Settings | DirectSettings) -> str:
    if isinstance(settings, Settings):
        formula, *conditions = map(_inline, settings.study().equations.brief)
        truncated = ", before truncation" * bool(settings.problem.seen)
        return (
            f"Type any model. This one is {formula} for {in_words(conditions)}{truncated}. {_WHERE}"
        )
    *stated, _ = settings.study().equations.statement
    if settings.problem.counts is None:
        return f"Type any likelihood. This one is {_inline(stated[0])}. {_WHERE}"
    chances = [_inline(each.partition(" = ")[2]) for each in stated]
    return (
        f"Type any cells. These have the probabilities {in_words(chances, most=_MOST_CELLS)}. "
        "Which parameters fit best, and do they fit well?"
    )

"""The page's question, which states the model: a phone folds away the boxes that hold it."""

import re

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


def _in_words(support: str) -> str:
    """With no signs: a typed < is fitted as ≤, and the text below has the room to say so."""
    if len(parts := re.split(r" (?:\\le|<) ", support)) != 3:
        return _inline(support)
    low, variable, high = map(_inline, parts)
    return f"{variable} from {low} to {high}"


def question(settings: Settings | DirectSettings) -> str:
    if isinstance(settings, Settings):
        stated_formula, support, *constants = settings.study().equations.brief
        formula, conditions = (
            _inline(stated_formula),
            [_in_words(support), *map(_inline, constants)],
        )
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

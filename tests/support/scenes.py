"""Reads a scene as a visitor would."""

from mle_core.figures.live import evaluate
from mle_core.figures.marks import Choice, Text


def shown(text, state=None, dragging=False):
    if isinstance(text, Choice):
        index = round(float(evaluate(text.index, state, dragging)))
        return shown(text.options[min(index, len(text.options) - 1)], state, dragging)
    if isinstance(text, Text):
        values = (shown(value, state, dragging) for value in text.values)
        return text.template.replace("02d", "02.0f").format(*values)
    return text if isinstance(text, str) else float(evaluate(text, state, dragging))


def visible_readouts(readouts, state=None, dragging=False):
    return [
        shown(each.text, state, dragging)
        for each in readouts
        if evaluate(each.when, state, dragging)
    ]

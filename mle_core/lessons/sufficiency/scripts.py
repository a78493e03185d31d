"""The lesson's Python and R. Only numbers go into them, never typed text."""

from mle_core.lessons.sufficiency.twins import SameRange, SameSum
from mle_core.scripts.writing import Scripts, assign, joined, loop, row, script, show, vector


def sum_scripts(example: SameSum) -> Scripts:
    places = row(*(round(example.values.mean() + step, 2) for step in (0.5, 1, 2)))
    return script(
        "Two samples with the same sum. Is the gap between their log-likelihoods constant?",
        joined(assign("a", vector(example.values)), assign("b", vector(example.twin.round(12)))),
        example.model.as_function("loglik"),
        loop("t", places, show("t", "loglik(b, t) - loglik(a, t)")),
    )


def window_scripts(example: SameRange) -> Scripts:
    wayward = Scripts(
        "*(low + (high - low) * np.cos(x[[0, -1]]) ** 2)",
        "low + (high - low) * cos(x[c(1, length(x))])^2",
    )
    return script(
        "Every theta from low to high is an MLE.",
        assign("x", vector(example.values)),
        joined(assign("low", "max(x) - 0.5"), assign("high", "min(x) + 0.5")),
        show("low", "high", wayward),
    )

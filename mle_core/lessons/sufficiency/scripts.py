"""The lesson's Python and R."""

from collections.abc import Mapping

from mle_core.fitting import fit
from mle_core.lessons.sufficiency.twins import SameRange, SameSum
from mle_core.scripts import climbing
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import (
    Scripts,
    assign,
    call,
    comment,
    each_of,
    joined,
    loop,
    script,
    show,
    vector,
)

_SAMPLES = Scripts("a, b", "list(a, b)")
_WAYWARD = "low + (high - low) * np.cos(x[0])**2", "low + (high - low) * cos(x[1])^2"


def sufficiency_scripts(example: SameSum | SameRange, positions: Mapping[str, float]) -> Scripts:
    dragged = [positions[f"x{place + 1}"] for place in range(len(example.values))]
    if isinstance(example, SameRange):
        b = vector(dragged[:: -1 if positions["reverse"] else 1])
        ends = assign("low", "max(x) - 0.5"), assign("high", "min(x) + 0.5")
        found = show("low", "high", '"midrange"', "(low + high) / 2", '"another"', _WAYWARD)
        return script(
            "Every theta from low to high is an MLE.",
            joined(assign("a", vector(example.values)), assign("b", b)),
            loop("x", _SAMPLES, *ends, found),
        )
    result = fit(example.model.family, example.values, fixed=dict(example.model.fixed))
    places = (vector([round(example.values.mean() + step, 2)]) for step in (0.5, 1, 2))
    logliks = (call("loglik", each) for each in places)
    found = show('"sum"', "sum(x)", '"MLE"', each_of("highest(mle)"), '"loglik"', *logliks)
    return write_scripts(
        result,
        climbing.FROM_EACH_VALUE,
        comment("Is the gap between two samples' log-likelihoods the same at three places?"),
        joined(assign("a", "x"), assign("b", vector(dragged)), loop("x", _SAMPLES, found)),
    )

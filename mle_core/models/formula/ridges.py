"""Parameters that the data cannot tell apart, as a and b in a formula that holds only a + b."""

import math
from collections.abc import Sequence

import numpy as np

from mle_core.models.compiled import Compiled
from mle_core.models.scalar import ScalarModel
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import INVOLVED
from mle_core.sample import Sample
from mle_core.search.maximise import maximise
from mle_core.search.parameter import Fixed, Parameter
from mle_core.search.verdict import Status, Verdict

_SHARES = np.array([0.5, 0.45, 1, 0.9, 0.1, 0.09, 1e-3, 1e-4])
_SHIFTS = np.array([0, 0.05, -0.05, 0.2, -0.2])


@np.errstate(all="ignore")
def sensitivities(model: ScalarModel, theta: Sequence[float]) -> Array:
    """How each parameter (a column) moves the density at several x, and the support's ends."""
    x = model.quantile(np.array([0.001, 0.03, 0.2, 0.45, 0.6, 0.85, 0.97, 0.999]), theta)
    scores = np.broadcast_to(model.row_derivatives(theta, x[:, None])[1], (len(x), len(theta)))
    jets = [Compiled(end, model.names).jet(0.0, *np.array(theta)) for end in model.ends]
    ends = [jet[1 : 1 + len(theta)] for jet in jets]
    return np.nan_to_num(np.vstack([scores, ends]), posinf=0, neginf=0)


def entangled(columns: Array) -> list[int]:
    """The columns of `sensitivities` whose effects can be made to cancel."""
    _, sizes, directions = np.linalg.svd(columns / (np.linalg.norm(columns, axis=0) + 1e-300))
    return np.flatnonzero((np.abs(directions[sizes < 1e-10]) > INVOLVED).any(axis=0)).tolist()


def ridge(
    model: ScalarModel, sample: Sample, fixed: Fixed, suspects: list[Parameter]
) -> Verdict | None:
    """There is a ridge if two values of one parameter let the others reach the same ℓ."""
    held = suspects[0]
    value = model.starts(sample, fixed)[0][model.names.index(held.name)]
    if math.isfinite(held.lower):
        values = held.lower + (value - held.lower) * _SHARES
    else:
        values = value + (np.ptp(sample.extremes) or 1.0) * _SHIFTS
    tops = [
        maximise(model.likelihood(sample, {**fixed, held.name: v}))
        for v in values
        if held.contains(v)
    ]
    highest = max((top.loglik for top in tops if not math.isnan(top.loglik)), default=math.nan)
    level = [
        top
        for top in tops
        if top.theta and math.isclose(top.loglik, highest, rel_tol=1e-10, abs_tol=1e-8)
    ]
    if len(level) < 2:
        return None
    reason = (
        f"The likelihood is level along a ridge on which {' and '.join(p.name for p in suspects)} "
        "trade off, so the data cannot pick one answer."
    )
    return Verdict(Status.NOT_UNIQUE, reason, level[0].theta, loglik=highest, kink=level[0].kink)

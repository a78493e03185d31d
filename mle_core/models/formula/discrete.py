"""The maximum over a parameter that takes only whole numbers, or only the values listed."""

import math

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array
from mle_core.numerics.tolerances import ROUNDING
from mle_core.search.likelihood import Likelihood
from mle_core.search.maximise import maximise
from mle_core.search.parameter import Parameter
from mle_core.search.profile import profile
from mle_core.search.verdict import Status, Verdict, impossible, no_maximum

_REACHES = (1e5, 1e8, 1e11, 1e14)  # each is tried only if ℓ still climbs steeply at the last
_STEEP = 0.01


class _TriedValues:
    """ℓ at values of one parameter, with the other free ones at their best."""

    def __init__(self, likelihood: Likelihood, parameter: Parameter) -> None:
        self._likelihood, self.parameter = likelihood, parameter
        self._known: dict[float, float] = {}
        held = likelihood.holding({parameter.name: math.nan})
        self.batch = 200 if not held.free else 48 if held.smooth else 8  # what is affordable

    def __call__(self, values: Array) -> Array:
        new = [v for v in {*values.tolist()} - self._known.keys() if self.parameter.contains(v)]
        if new:
            found = profile(self._likelihood, {self.parameter.name: new}).loglik
            self._known.update(zip(new, np.fmax(found, -np.inf).tolist(), strict=True))
        return np.array([self._known.get(value, -math.inf) for value in values.tolist()])

    def so_far(self) -> tuple[Array, Array]:
        values = np.array(sorted(self._known))
        return values, self(values)

    def noise(self, value: float) -> float:
        """Rounding error in ℓ near `value`: far out, it is all there is to a fourth difference."""
        size = ROUNDING * max(1.0, abs(self(np.array([value]))[0]))
        if abs(value) < 1e4 or self.parameter.values:
            return size
        wobble = np.abs(np.diff(self(value + np.arange(8.0)), 4))
        return size + (float(wobble.max()) if wobble.max() < _STEEP else 0.0)


@np.errstate(all="ignore")
def best_discrete(likelihood: Likelihood, parameter: Parameter, marks: Array) -> Verdict:
    """`marks` are values near which the data may first become possible."""
    tried, name = _TriedValues(likelihood, parameter), parameter.name
    every = bool(parameter.values) or parameter.upper - parameter.lower <= 8 * tried.batch
    if every:
        tried(np.array(parameter.values or np.arange(parameter.lower, parameter.upper + 1)))
    elif runaway := _scan(likelihood, tried, marks):
        return runaway
    if tried.so_far()[1].max() == -math.inf:
        return impossible(f"No value of {name} was found at which these data could happen.")
    tied = _tied_for_best(tried)
    best = float(tied[np.argmin(np.abs(tied))])
    found = maximise(likelihood.holding({name: best}))
    if found.theta is None:
        reason = f"Take {name} = {plain(best, 15)}. {found.reason}"
        return found._replace(reason=reason, limit={**(found.limit or {}), name: best})
    status, reason = _kind(tried, tied, every)
    if found.status is not Status.INTERIOR:
        status = status if status is Status.NOT_UNIQUE else found.status
        reason += f" {found.reason}"
    proved = every and len(likelihood.free) == 1
    return Verdict(status, reason, found.theta, proved=proved, regular=False, kink=True)


def _scan(likelihood: Likelihood, tried: _TriedValues, marks: Array) -> Verdict | None:
    """Try values of every size, and give the verdict if the farthest is as good as any."""
    parameter = tried.parameter
    ends = parameter.lower, parameter.upper
    centres = np.unique(np.clip(np.rint([0, *marks, *filter(math.isfinite, ends)]), *ends))
    for reach in _REACHES:
        farthest = min(reach * (1 + np.abs(centres).max()), 1e15)
        steps = np.geomspace(1, farthest, min(120, 16 + tried.batch // 2)).round()
        tried((centres[:, None] + np.concatenate([[0], steps, -steps])).ravel())
        values, logliks = tried.so_far()
        best = values[np.argmax(logliks)]
        gain = np.subtract(*tried(np.rint([best, best / 30])))
        if logliks.max() > -math.inf and not (abs(best) > farthest / 30 and gain > _STEEP):
            break
    top = logliks.max()
    for far, end in zip(values[[0, -1]], ends, strict=True):
        last, halfway = tried(np.rint([far, far / 2]))
        if math.isfinite(end) or not math.isfinite(top + last):
            continue
        doubt = 4 * tried.noise(far)
        if (best / far > 0.9 or last >= top - doubt) and (
            logliks[logliks > -math.inf] < last - doubt
        ).any():
            # Such a limit is usually approached like 1/k, so the last rise is the one to come.
            supremum = last + (last - halfway) if last - halfway < _STEEP else math.inf
            reason = (
                f"The likelihood keeps rising as {parameter.name} heads for {plain(end)}, as far "
                "as it can be followed, so no whole number fits best."
            )
            limit = {parameter.name: end}
            return no_maximum(reason, min(supremum, 0) if likelihood.bounded else supremum, limit)
    return None


def _tied_for_best(tried: _TriedValues) -> Array:
    """Close the gaps on each side of the best values, until their neighbours have been tried."""
    while True:
        values, logliks = tried.so_far()
        best = int(np.argmax(logliks))
        tied = logliks >= logliks[best] - tried.noise(values[best]) * (logliks[best] < math.inf)
        tied |= np.arange(len(values)) == best
        first, last = np.flatnonzero(tied)[[0, -1]]
        gaps = values[max(first - 1, 0) : first + 1], values[last : last + 2]
        wide = [gap for gap in gaps if np.ptp(gap) > 1]
        if tried.parameter.values or not wide:
            return values[tied]
        tried(np.concatenate([np.linspace(a, b, tried.batch // 2 + 1).round() for a, b in wide]))


def _kind(tried: _TriedValues, tied: Array, every: bool) -> tuple[Status, str]:
    parameter = tried.parameter
    name, (values, _) = parameter.name, tried.so_far()
    if len(tied) > 1:
        first, last = (plain(end, 15) for end in tied[[0, -1]])
        if not every and (tied[[0, -1]] == values[[0, -1]]).all():
            return Status.NOT_UNIQUE, f"Every whole {name} that was tried fits equally well."
        if parameter.whole and np.ptp(np.searchsorted(values, tied)) < len(tied):
            return (
                Status.NOT_UNIQUE,
                f"Every whole {name} from {first} to {last} fits equally well.",
            )
        listed = " and ".join(f"{name} = {plain(value, 15)}" for value in tied[:4])
        return Status.NOT_UNIQUE, f"{listed} fit equally well."
    if parameter.whole and tried(tied[0] + np.array([-1.0, 1.0])).min() == -math.inf:
        reason = f"The best whole number for {name} is the last that its range and the data allow."
        return Status.BOUNDARY, reason
    if every:
        return Status.INTERIOR, f"Every value of {name} was tried, and this one fits best."
    return Status.INTERIOR, f"Of the whole numbers tried for {name}, this fits best."

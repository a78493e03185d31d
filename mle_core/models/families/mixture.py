"""A mixture of two normals, whose likelihood has spikes and often several ordinary peaks."""

import math
from itertools import combinations

import numpy as np
import sympy as sp

from mle_core.formatting import plain
from mle_core.models.compiled import X
from mle_core.models.families.normal import normal_log_density
from mle_core.models.family import FAMILIES, Family, all_beyond
from mle_core.models.scalar import ScalarModel
from mle_core.models.special import log1p, log_add_exp
from mle_core.models.spelling import Spelling
from mle_core.models.tails import log_ndtr
from mle_core.models.turnbull import highest_loglik, innermost_intervals
from mle_core.numerics.arrays import Array
from mle_core.numerics.summaries import moments
from mle_core.sample import Sample
from mle_core.search.maximise import maximise
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.verdict import Status, Verdict, impossible, no_maximum, unbounded

weight, mu1, mu2, sigma2_1, sigma2_2 = sp.symbols("weight mu1 mu2 sigma2_1 sigma2_2", real=True)

_CUTS = (0.0, 0.04, 0.12, 0.25, 0.37, 0.5, 0.63, 0.75, 0.88, 0.96, 1.0)
_PANELS = np.arange(-11.0, 12)  # in standard deviations
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)


def _mix(first: sp.Expr, second: sp.Expr) -> sp.Expr:
    return log_add_exp(sp.log(weight) + first, log1p(-weight) + second)


def _tail(side: int) -> sp.Expr:
    return _mix(
        log_ndtr(side * (X - mu1) / sp.sqrt(sigma2_1)),
        log_ndtr(side * (X - mu2) / sp.sqrt(sigma2_2)),
    )


def _python(method: str) -> str:
    return (
        f"np.logaddexp(np.log(weight) + stats.norm.{method}(x, mu1, np.sqrt(sigma2_1)), "
        f"np.log1p(-weight) + stats.norm.{method}(x, mu2, np.sqrt(sigma2_2)))"
    )


def _r(function: str, options: str = "") -> str:
    return (
        f"log(weight * {function}(x, mu1, sqrt(sigma2_1){options}) + "
        f"(1 - weight) * {function}(x, mu2, sqrt(sigma2_2){options}))"
    )


class NormalMixture(Family):
    """`weight` is the first component's share. A fit numbers the components so that mu1 ≤ mu2."""

    name, title = "normal_mixture", "normal mixture"
    parameters = (
        Parameter("weight", "w", "w", 0, 1, meaning="weight"),
        Parameter("mu1", "μ₁", r"\mu_1"),
        Parameter("mu2", "μ₂", r"\mu_2"),
        Parameter("sigma2_1", "σ₁²", r"\sigma_1^2", 0),
        Parameter("sigma2_2", "σ₂²", r"\sigma_2^2", 0),
    )
    formula = _mix(normal_log_density(X, mu1, sigma2_1), normal_log_density(X, mu2, sigma2_2))
    log_cdf_formula, log_survival_formula = _tail(1), _tail(-1)
    spelling = Spelling(
        (_python("logpdf"), _r("dnorm")), (_python("logsf"), _r("pnorm", ", lower.tail = FALSE"))
    )

    def exact_information(self, *theta: Array) -> Array:
        """The score's variance, by Gauss's rule on panels that follow both components."""
        share, first, second, *variances = (t[..., None] for t in theta)
        origin = np.where(variances[0] < variances[1], first, second)  # a far one costs digits
        means = first - origin, second - origin
        edges = [m + np.sqrt(v) * _PANELS for m, v in zip(means, variances, strict=True)]
        ends = np.sort(np.concatenate(edges, axis=-1))[..., None]
        halves, flat = np.diff(ends, axis=-2) / 2, (*share.shape[:-1], -1)
        x = (ends[..., :-1, :] + halves * (1 + _NODES)).reshape(flat)
        loglik, score, _ = self.row_derivatives((share, *means, *variances), x[..., None])
        chances = np.exp(loglik) * (halves * _WEIGHTS).reshape(flat)
        return score.mT @ (chances[..., None] * score)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        """Give one component a run of the sorted data, and the other component the rest."""
        x, weights = sample.thinned(2000).points
        order = np.argsort(x)
        x, weights = x[order], weights[order]
        overall, spread = moments(x, weights)
        spread = spread or sample.spread**2
        shares = (weights.cumsum() - weights / 2) / weights.sum()
        runs = {(int(a), int(b)) for a, b in combinations(shares.searchsorted(_CUTS), 2)}
        runs |= {(0, int(gap) + 1) for gap in np.argsort(np.diff(x))[-4:]}
        guesses: list[Theta] = [
            (0.5, overall - spread**0.5 / 2, overall + spread**0.5 / 2, spread, spread)
        ]
        for start, stop in sorted(run for run in runs if 0 < run[1] - run[0] < len(x)):
            inside = np.zeros(len(x), dtype=bool)
            inside[start:stop] = True
            (m1, v1), (m2, v2) = (moments(x[part], weights[part]) for part in (inside, ~inside))
            share = weights[inside].sum() / weights.sum()
            guess = np.array([share, m1, m2, v1 or spread / 4, v2 or spread / 4])
            guesses += [guess, _swapped(guess)] if fixed else [guess]
        return guesses

    def has_spikes(self, fixed: Fixed) -> bool:
        return "sigma2_1" not in fixed or "sigma2_2" not in fixed

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        if fixed.get("mu1", -math.inf) > fixed.get("mu2", math.inf):
            return impossible("mu1 is fixed above mu2: number the components so that mu1 ≤ mu2.")
        if len(sample.tally[0]) == 1 and not sample.is_censored:
            return self._spike(sample, fixed)
        if sample.exact_size:
            return None
        single = FAMILIES["normal"].existence(sample, {"sigma2": 1.0} if fixed else {})
        if not single or single.loglik != 0 or not single.limit:
            return None if fixed else _on_few_cells(sample)
        # One normal can make the data certain, so the mixture can if its weight can all go there.
        target = single.limit["mu"]
        leader, other, share = ("mu2", "mu1", 0.0) if target > 0 else ("mu1", "mu2", 1.0)
        if leader in fixed or (other in fixed and "weight" in fixed):
            return None
        follower = {"weight": share} if other in fixed else {other: target}
        reason = (
            all_beyond(1 if target > 0 else -1, leader, target)
            if math.isinf(target)
            else single.reason
        )
        return no_maximum(reason, 0.0, {leader: target, **follower})

    def _spike(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        x, weights = sample.tally
        ordered = (x >= fixed.get("mu1", -math.inf)) & (x <= fixed.get("mu2", math.inf))
        for mean, variance in (("mu1", "sigma2_1"), ("mu2", "sigma2_2")):
            reachable = x == fixed[mean] if mean in fixed else ordered
            if variance not in fixed and reachable.any():
                point = float(x[np.argmax(weights * reachable)])
                cause = (
                    "The likelihood grows without bound as one component closes in on a single "
                    f"value such as {plain(point, 10)}"
                )
                return unbounded(cause, {mean: point, variance: 0.0})
        return None

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if spike := self._spike(sample, fixed):
            return [spike]
        if not fixed and not sample.exact_size:
            return _as_one_normal(sample)
        means = [fixed[name] for name in ("mu1", "mu2") if name in fixed]
        if len(means) == 2 or not fixed:
            return []
        held = {name: value for name, value in fixed.items() if name != "mu2"}
        tied = maximise(
            _EQUAL_MEANS.likelihood(sample, {**held, **({"mu1": means[0]} if means else {})})
        )
        if tied.theta is None:
            return [tied] if tied.status == Status.NO_MAXIMUM else []
        reason = "The likelihood is highest where the two means meet, on the edge mu1 = mu2."
        status = Status.BOUNDARY
        if tied.status == Status.NOT_UNIQUE:
            reason = "The best two components are the same, so every weight fits equally well."
            status = tied.status
        theta = (*tied.theta[:2], *tied.theta[1:])
        return [tied._replace(status=status, reason=reason, theta=theta, proved=False, peaks=())]

    def choose_peaks(self, peaks: Array, sample: Sample, fixed: Fixed) -> dict[int, Array]:
        chosen = {}
        spiked = self._spike(sample, fixed) is not None
        size = max(sample.size, len(sample.values))
        for row, peak in enumerate(peaks):
            ordered = _swapped(peak) if peak[1] > peak[2] else peak
            theta = np.array(self.with_fixed(ordered, fixed))
            same = np.allclose(theta, ordered, rtol=1e-15, atol=0)
            if same and not (spiked and _is_spurious(theta, size)):
                chosen[row] = theta
        return chosen


def _on_few_cells(sample: Sample) -> Verdict | None:
    """Censored data so coarse that a mixture can match the best of all distributions.

    A component that closes in on a point fills one cell, or two that meet there.
    """
    lower, upper = innermost_intervals(sample)
    if len(lower) > 4:
        return None
    meets = lower[1:] == upper[:-1]
    if lower[0] == -math.inf and upper[-1] == math.inf and meets.all():
        return None  # no probability is wasted, so the best shares may be attained
    places, cell = [], 0
    while cell < len(lower):
        pair = bool(meets[cell : cell + 1].any())
        places.append(upper[cell] if pair else (lower[cell] + upper[cell]) / 2)
        cell += 1 + pair
    if len(places) > 2:
        return None
    reason = (
        "The data are so coarse that the likelihood keeps rising as each component closes in on "
        "a point, and has no maximum."
    )
    limit = {"mu1": places[0], "mu2": places[-1], "sigma2_1": 0.0, "sigma2_2": 0.0}
    return no_maximum(reason, highest_loglik(sample, lower, upper), limit)


def _as_one_normal(sample: Sample) -> list[Verdict]:
    """With at most three cells, a single normal may already do as well as anything can."""
    cells = innermost_intervals(sample)
    if len(cells[0]) > 3:
        return []
    single = maximise(FAMILIES["normal"].likelihood(sample, {}))
    if single.theta is None or single.loglik < highest_loglik(sample, *cells) - 1e-9 * sample.size:
        return []
    mean, variance = single.theta
    reason = "The data are so coarse that one normal fits them as well as many mixtures do."
    theta = (0.5, mean, mean, variance, variance)
    return [Verdict(Status.NOT_UNIQUE, reason, theta, loglik=single.loglik, proved=True)]


def _swapped(theta: Array) -> Array:
    return np.array([1 - theta[0], theta[2], theta[1], theta[4], theta[3]])


def _is_spurious(theta: Array, size: float) -> bool:
    """A near-spike: a sliver fitted to a few values that happen to be close, inside the rest."""
    share, mean, other_mean, narrow, wide = theta if theta[3] < theta[4] else _swapped(theta)
    return share * size < 10 and narrow < wide / 100 and (mean - other_mean) ** 2 < 9 * wide


class _EqualMeans(ScalarModel):
    """The edge mu1 = mu2 of the mixture's parameter space."""

    name = title = "normal mixture with equal means"
    parameters = tuple(p for p in NormalMixture.parameters if p.name != "mu2")
    formula = NormalMixture.formula.xreplace({mu2: mu1})
    log_cdf_formula, log_survival_formula = (_tail(side).xreplace({mu2: mu1}) for side in (1, -1))


_EQUAL_MEANS = _EqualMeans()

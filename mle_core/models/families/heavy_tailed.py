"""The Cauchy and Student's t families, whose likelihoods can have many peaks."""

import math
from types import MappingProxyType
from typing import Any

import numpy as np
import sympy as sp
from scipy import special

from mle_core.formatting import plain
from mle_core.models.base import SpecialCase
from mle_core.models.compiled import BLOCK, symmetric
from mle_core.models.df_scan import lone_peak
from mle_core.models.families.symmetric import LOC, SCALE, Symmetric, Z, scale
from mle_core.models.family import FAMILIES, Demonstration
from mle_core.models.location_scan import EXHAUSTIVE_ROWS, clearly_highest, promising_locations
from mle_core.models.special import betaln, log1p, trigamma_gap
from mle_core.models.spelling import Spelling, spell
from mle_core.models.tails import arccot, log_t_cdf
from mle_core.numerics.arrays import Array, Mask, Numbers
from mle_core.numerics.hilltops import hilltops
from mle_core.numerics.summaries import quantiles
from mle_core.numerics.tolerances import ROUNDING, SEARCH_ERROR
from mle_core.sample import Sample
from mle_core.search.maximise import maximise
from mle_core.search.newton import climb
from mle_core.search.parameter import Fixed, Parameter, Theta
from mle_core.search.runaway import HIGHEST_FOUND
from mle_core.search.verdict import ONE_PEAK, Proof, ProofKind, Status, Verdict, at_end, no_maximum

df = sp.Symbol("df", real=True)
_QUARTERS = np.array([0.25, 0.5, 0.75])
_MOST_SCANNED = 1000  # with more values, one climb is quicker
_EXHAUSTIVE = Proof(
    ProofKind.BEST_PEAK,
    "Every stretch of the line was either searched or shown to lie below this peak.",
)


def _middle_and_spread(sample: Sample) -> tuple[float, float]:
    """The median, and half the distance between the quartiles."""
    if sample.is_censored:
        low, middle, high = quantiles(*sample.thinned(2000).points, _QUARTERS)
    else:  # the tally is in order already
        x, weights = sample.tally
        low, middle, high = x[weights.cumsum().searchsorted(_QUARTERS * sample.size)]
    return middle, (high - low) / 2 if high > low else sample.spread / 4


def _scored(sample: Sample, df: float, loc: float, scale: float) -> tuple[float, float]:
    """Two steps of Fisher's scoring, each a fifth of the cost of a Newton step."""
    (x, weights), size = sample.tally, sample.size
    for _ in range(2 * (size >= 10 and len(x) <= BLOCK)):
        gaps = x - loc
        pulls = weights / (gaps * gaps + df * scale**2)
        loc += (df + 3) * scale**2 * float(pulls.dot(gaps)) / size
        inner = (df + 1) * scale**2 * float(np.add.reduce(pulls)) / size
        scale *= math.exp(max(-1.0, min((df + 3) * (1 - inner) / 2, 1.0)))
    return loc, scale


class HeavyTailed(Symmetric):
    """Far from the centre the density falls like distance to the power −(df + 1)."""

    concave = False

    def heaviest_df(self, fixed: Fixed) -> float:
        return fixed.get("df", 1.0)

    def place(self, sample: Sample, fixed: Fixed, df: Any) -> list[Theta]:
        """Guesses at (loc, scale) for one value of df."""
        middle, spread = _middle_and_spread(sample)
        spread = spread / special.stdtrit(df, 0.75)
        if "loc" in fixed:
            # Censored rows favour a narrow peak and far values a wide one, and ℓ can have both.
            shrunk = (1, 0.1, 0.01, 0.001) if sample.is_censored else (1,)
            return [(middle, by * np.hypot(spread, fixed["loc"] - middle)) for by in shrunk]
        if "scale" not in fixed and not sample.is_censored:
            known = isinstance(df, float) and df == self.heaviest_df(fixed)
            return [_scored(sample, df, middle, spread) if known else (middle, spread)]
        count = 41 if "scale" in fixed else 5
        places = np.unique(quantiles(*sample.thinned(2000).points, np.linspace(0, 1, count)))
        width = fixed.get("scale")
        if width is None or np.ndim(width) or np.ndim(df):
            return [(place, spread) for place in places]
        if sample.is_censored:
            places = self._hilltops(places, sample.thinned(2000), width, df)
        else:
            places = np.union1d(places, promising_locations(*sample.tally, width, df))
        return [(place, spread) for place in places]

    def _hilltops(self, places: Array, sample: Sample, width: float, df: float) -> Array:
        """Censored climbs are costly: keep the best few places, and any above both neighbours."""
        logliks = self.loglik((df, places, width)[-len(self.names) :], sample)
        return places[np.union1d(hilltops(logliks), np.argsort(-logliks)[:3])]

    def only_loc_is_free(self, fixed: Fixed) -> bool:
        return set(self.names) - set(fixed) == {"loc"}

    def are_highest(self, locs: Array, rows: Array, fixed: Fixed) -> Mask:
        """For a peak in loc alone for each row of values, whether it is provably the maximum."""
        unit = fixed["scale"] * math.sqrt(self.heaviest_df(fixed))
        return clearly_highest((rows - locs[:, None]) / unit)

    def existence(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        verdict = super().existence(sample, fixed)
        if verdict or "scale" in fixed or not sample.exact_size:
            return verdict
        point, tied, others = self._heaviest_tie(sample, fixed)
        if tied > others * self.heaviest_df(fixed) * (1 + ROUNDING):
            reason = (
                f"So many of the values equal {plain(point, 10)} that the likelihood grows "
                "without bound as the distribution closes in on that point."
            )
            return no_maximum(reason, math.inf, self._spike(point, fixed))
        if "df" in self.names and "df" not in fixed:
            return None
        x, weights = sample.tally
        even_pair = len(x) == 2 and math.isclose(*weights) and not sample.is_censored
        if even_pair and self.heaviest_df(fixed) == 1 and "loc" not in fixed:
            reason = (
                "With two equally common values, every (loc, scale) on the semicircle that joins "
                "them fits equally well, so its top is given."
            )
            theta = (1.0, float(x.mean()), float(np.ptp(x)) / 2)[-len(self.names) :]
            return Verdict(Status.NOT_UNIQUE, reason, theta, proved=True)
        if sample.is_censored or tied < others * self.heaviest_df(fixed) * (1 - ROUNDING):
            return None
        return self._balanced_tie(sample, fixed)

    def _heaviest_tie(self, sample: Sample, fixed: Fixed) -> tuple[float, float, float]:
        """The point with most to gain from a spike, its weight, and the weight against it."""
        x, tied = sample.tally
        if "loc" in fixed:
            x, tied = np.array([fixed["loc"]]), np.array([tied[x == fixed["loc"]].sum()])
        if not sample.is_censored:
            best = tied.argmax()
            return float(x[best]), float(tied[best]), sample.size - float(tied[best])
        others = sample.exact_size - tied
        for ends, at in ((sample.upper, x), (-sample.lower, -x)):
            order = np.argsort(ends)
            running = np.append(0, sample.censored_weights[order].cumsum())
            others = others + running[ends[order].searchsorted(at)]
        best = np.argmax(tied - others * self.heaviest_df(fixed))
        return float(x[best]), float(tied[best]), float(others[best])

    def _spike(self, point: float, fixed: Fixed) -> dict[str, float]:
        limit = {"df": self.heaviest_df(fixed), "loc": point, "scale": 0.0}
        return {name: limit[name] for name in self.names}

    def _balanced_tie(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """If a spike gains on the tie just what it loses on the rest, ℓ has a finite limit."""
        point, tied, others = self._heaviest_tie(sample, fixed)
        if not tied or not math.isclose(tied, others * self.heaviest_df(fixed), rel_tol=ROUNDING):
            return None
        gaps = np.abs(np.concatenate([sample.values, sample.lower, sample.upper]) - point)
        limit = self._spike(point, fixed)
        nearly = {**limit, "scale": 1e-13 * gaps[gaps > 0].min()}
        reason = (
            f"So many of the values equal {plain(point, 10)} that the likelihood keeps rising as "
            "the distribution closes in on that point and has no maximum."
        )
        return no_maximum(reason, float(self.loglik(list(nearly.values()), sample)), limit)

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if "scale" in fixed or not sample.exact_size or not sample.is_censored:
            return super().edge_verdicts(sample, fixed)
        if not (tie := self._balanced_tie(sample, fixed)):
            return []
        return [tie._replace(loglik=tie.loglik + self._gain_off_centre(sample, fixed))]

    def _gain_off_centre(self, sample: Sample, fixed: Fixed) -> float:
        """A spike does better a little to one side of the tie if censored rows end on it."""
        point, tied, _ = self._heaviest_tie(sample, fixed)
        ends = sample.upper == point, sample.lower == point
        counts = [sample.censored_weights[on_tie].sum() for on_tie in ends]
        if "loc" in fixed or not any(counts):
            return 0.0
        close_up = Sample.from_intervals([0, -math.inf, 0], [0, 0, math.inf], [tied, *counts])
        centred = {**self._spike(0.0, fixed), "scale": 1.0}
        held = {name: value for name, value in centred.items() if name != "loc"}
        return (
            maximise(self.likelihood(close_up, held)).loglik
            - maximise(self.likelihood(close_up, centred)).loglik
        )

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        if sample.is_censored:
            return None
        if "scale" not in fixed:  # Copas (1975); Kent and Tyler (1991)
            return ONE_PEAK
        if len(sample.tally[0]) > EXHAUSTIVE_ROWS:
            return None
        return _EXHAUSTIVE


class Cauchy(HeavyTailed):
    name, title = "cauchy", "Cauchy"
    example = Demonstration((0.0, 1.0), 20, "loc")
    formula = -sp.log(sp.pi * scale) - log1p(Z**2)
    log_cdf_formula = sp.log(arccot(-Z) / sp.pi)
    log_survival_formula = sp.log(arccot(Z) / sp.pi)
    spelling = spell("cauchy(loc, scale)", "cauchy(x, loc, scale)")

    def exact_information(self, *theta: Array) -> Array:
        return symmetric(0.5 / theta[1] ** 2, 0.0, 0.5 / theta[1] ** 2)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[0] + theta[1] * np.tan(np.pi * np.subtract(u, 0.5))

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return [*self.place(sample, fixed, 1.0)]


class StudentT(HeavyTailed):
    name, title = "student_t", "Student's t"
    example = Demonstration((4.0, 0.0, 1.0), 30, "loc", known=("df",))
    special_cases = MappingProxyType({"cauchy": SpecialCase({"df": 1.0})})
    parameters = (
        Parameter("df", "ν", r"\nu", 1, includes_lower=True, meaning="degrees of freedom"),
        LOC,
        SCALE,
    )
    formula = (
        -betaln(df / 2, sp.S.Half)
        - sp.log(df) / 2
        - sp.log(scale)
        - (df + 1) / 2 * log1p(Z**2 / df)
    )
    log_cdf_formula = log_t_cdf(df, Z)
    log_survival_formula = log_t_cdf(df, -Z)
    spelling = Spelling(
        ("stats.t.logpdf(x, df, loc, scale)", "dt((x - loc) / scale, df, log = TRUE) - log(scale)"),
        (
            "stats.t.logsf(x, df, loc, scale)",
            "pt((x - loc) / scale, df, lower.tail = FALSE, log.p = TRUE)",
        ),
        ("stats.t.ppf(u, df, loc, scale)", "loc + scale * qt(u, df)"),
    )

    def difference_steps(self, theta: Theta) -> Theta:
        return theta[0], theta[2], theta[2]

    def exact_information(self, *theta: Array) -> Array:
        nu, _, s = theta
        u, both = 1 / nu, (nu + 1) * (nu + 3)
        direct = -trigamma_gap._imp_(nu / 2, 0.5) / 4 - (nu + 5) * u / both / 2
        # Those two terms are near 1/(2ν²) and differ by 7/(2ν⁴), so a series takes over.
        series = (7 + 3 * u) * u**2 / both / 2 - u**5 * (1 - u**2 * (3 - 17 * u**2)) / 2
        own, spread = np.where(nu < 100, direct, series), (nu + 3) * s**2
        return symmetric(own, 0.0, -2 / (both * s), (nu + 1) / spread, 0.0, 2 * nu / spread)

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return theta[1] + theta[2] * special.stdtrit(theta[0], u)

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        if "df" in fixed:
            return [(1.0, *guess) for guess in self.place(sample, fixed, fixed["df"])]
        if not fixed and not sample.is_censored and len(sample.values) > _MOST_SCANNED:
            middle, spread = _middle_and_spread(sample)
            stride = len(sample.tally[0]) // 200 + 1
            few = (each[stride // 2 :: stride] for each in sample.tally)
            rough = lone_peak(next(few), next(few), middle, 1.2 * spread)
            if rough and 1 < rough[0][0] < math.inf:
                return [rough[0]]
        # ℓ can peak at more than one df: it may take a second cluster for a tail, or cover both.
        return [(nu, *guess) for nu in (1.1, 6.0) for guess in self.place(sample, fixed, nu)]

    def settle(self, sample: Sample, fixed: Fixed) -> Verdict | None:
        """One scan over df does the work of several climbs, if it shows a single clear peak."""
        if fixed or sample.is_censored or sample.size > 1e6 or len(sample.values) > _MOST_SCANNED:
            return None
        middle, spread = _middle_and_spread(sample)
        if (found := lone_peak(*sample.tally, middle, 1.2 * spread)) is None:
            return None
        if found[0][0] == math.inf:
            return self.edge_verdicts(sample, fixed)[0]
        whole, free = self.likelihood(sample, fixed), [1, 2] if found[0][0] == 1 else None
        (theta,), (loglik,), (converged,) = climb(whole, found[0][None], free)
        if not (converged and loglik > found[1] - SEARCH_ERROR):
            return None
        if free and whole.derivatives(theta)[1][0] < 0:
            reason = at_end(self.parameters[0], 1)
            return Verdict(Status.BOUNDARY, reason, tuple(theta.tolist()), loglik=float(loglik))
        if free:  # the peak is just inside
            return None
        return Verdict(Status.INTERIOR, HIGHEST_FOUND, tuple(theta.tolist()), loglik=float(loglik))

    def edge_verdicts(self, sample: Sample, fixed: Fixed) -> list[Verdict]:
        if "df" in fixed:
            return super().edge_verdicts(sample, fixed)
        held = {"mu": fixed["loc"]} if "loc" in fixed else {}
        if "scale" in fixed:
            held["sigma2"] = np.square(fixed["scale"])
        normal = maximise(FAMILIES["normal"].likelihood(sample, held))
        if normal.theta is None:
            return super().edge_verdicts(sample, fixed)
        reason = (
            "The data's tails are no heavier than the normal model's, so the likelihood keeps "
            "rising as df grows and has no maximum."
        )
        limit = {"df": math.inf, "loc": normal.theta[0], "scale": math.sqrt(normal.theta[1])}
        return [no_maximum(reason, normal.loglik, limit)]

    def global_argument(self, sample: Sample, fixed: Fixed) -> Proof | None:
        return super().global_argument(sample, fixed) if "df" in fixed else None

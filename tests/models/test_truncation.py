import math
import pickle

import mpmath
import numpy as np
import pytest
from scipy import optimize, stats

from mle_core import DataError, Sample, fit, from_formula, likelihood_ratio_test
from mle_core.draws import Draws
from mle_core.models import FAMILIES

INF = math.inf
POISSON = ("e^(-mean) mean^x / x!", "x = 0, 1, ...", "mean >= 0")
NORMAL = ("exp(-(x - mu)^2/(2 sigma2))/sqrt(2 pi sigma2)", "all x", "mu; sigma2 > 0")
EXPONENTIAL = ("e^(-x/mean)/mean", "x > 0", "mean > 0")
SKEWED = np.array([0.1, 0.2, 0.3, 0.5, 1, 4])  # more so than any truncated normal
HEAVY = np.array([1.05, 1.1, 1.3, 1.5, 3, 40])
AS_EXPONENTIAL = stats.expon.logpdf(SKEWED, scale=SKEWED.mean()).sum()
AS_PARETO = stats.pareto.logpdf(HEAVY, 1 / np.log(HEAVY).mean()).sum()


def model(given):
    return given if isinstance(given, str) else from_formula(*given)


@pytest.mark.parametrize("poisson", ["poisson", POISSON])
def test_the_zero_truncated_poisson(poisson):
    result = fit(model(poisson), [1, 2, 3, 4], weights=[65, 22, 3, 1], truncated=(1, INF))
    result = pickle.loads(pickle.dumps(result))
    assert (result.status, result.proved_global) == ("interior", True)
    assert result.estimate == pytest.approx({"mean": 0.6180550221383291}, rel=1e-9)
    assert result.loglik == pytest.approx(-68.28438882718675, rel=1e-11)
    assert result.standard_errors == pytest.approx({"mean": 0.10624227860909986}, rel=1e-6)


@pytest.mark.parametrize(
    ("family", "x", "limits", "limit", "supremum"),
    [
        ("poisson", [1, 1, 1], (1, INF), {"mean": 0}, 0),
        (POISSON, [1, 1, 1], (1, INF), {"mean": 0}, 0),
        ("poisson", [3, 3], (0, 3), {"mean": INF}, 0),
        ("geometric", [1, 2, 3, 4, 4], (1, 4), {"p": 0}, -5 * math.log(4)),
        ("exponential", [7, 8, 9], (0, 10), {"mean": INF}, -3 * math.log(10)),
        ("exponential", [4, 5, 6], (0, 10), {"mean": INF}, -3 * math.log(10)),
        (EXPONENTIAL, [7, 8, 9], (0, 10), {"mean": INF}, -3 * math.log(10)),
        ("exponential", [2, 2], (2, INF), {"mean": 0}, INF),
        ("normal", SKEWED, (0, INF), {"mu": -INF, "sigma2": INF}, AS_EXPONENTIAL),
        (NORMAL, SKEWED, (0, INF), {"mu": -INF, "sigma2": INF}, AS_EXPONENTIAL),
        ("normal", 1000 - SKEWED, (-INF, 1000), {"mu": INF, "sigma2": INF}, AS_EXPONENTIAL),
        ("normal", [0.5, 0.5], (0, 1), {"mu": 0.5, "sigma2": 0}, INF),
        ("logistic", SKEWED, (0, INF), {"loc": -INF, "scale": SKEWED.mean()}, AS_EXPONENTIAL),
        ("lognormal", HEAVY, (1, INF), {"mu": -INF, "sigma2": INF}, AS_PARETO),
    ],
)
def test_no_maximum(family, x, limits, limit, supremum):
    result = fit(model(family), x, truncated=limits)
    assert (result.status, result.estimate) == ("no_maximum", None)
    assert result.limit == pytest.approx(limit, rel=1e-4)
    assert result.supremum == pytest.approx(supremum, abs=1e-6)


def test_a_weibull_runs_to_a_pareto_beyond_what_floats_can_follow():
    result = fit("weibull", HEAVY, truncated=(1, INF))
    assert (result.status, result.limit) == ("no_maximum", {"shape": 0, "scale": 0})
    assert result.supremum == pytest.approx(AS_PARETO, abs=1e-4)


@pytest.mark.parametrize("seed", range(16))
def test_a_normal_cut_below_has_a_maximum_just_if_the_spread_is_below_the_mean(seed):
    """Del Castillo (1994). With one, the fit's first two moments are the data's."""
    rng = np.random.default_rng(seed)
    cut, unit = rng.normal(0, 100), 10 ** rng.uniform(-2, 2)
    gaps = unit * rng.gamma(rng.uniform(0.7, 1.3), size=rng.choice([5, 40, 2000]))
    result = fit("normal", cut + gaps, truncated=(cut, INF))
    assert result.status == ("interior" if gaps.std() < gaps.mean() else "no_maximum")
    if result.estimate:
        mu, sigma = result.estimate["mu"] - cut, result.estimate["sigma2"] ** 0.5
        moments = stats.truncnorm(-mu / sigma, INF, mu, sigma).stats()
        assert moments == pytest.approx((gaps.mean(), gaps.var()), rel=1e-5)
    else:
        top = stats.expon.logpdf(gaps, scale=gaps.mean()).sum()
        assert result.supremum == pytest.approx(top, abs=1e-6 * len(gaps))


@pytest.mark.parametrize(
    ("family", "frozen", "truth", "limits"),
    [
        ("gamma", lambda k, s: stats.gamma(k, scale=s), (4, 2), (3, 15)),
        ("weibull", lambda k, s: stats.weibull_min(k, scale=s), (3, 5), (2, INF)),
        ("beta", stats.beta, (4, 6), (0.15, 0.7)),
        ("cauchy", stats.cauchy, (1, 2), (-9, 7)),
        ("laplace", stats.laplace, (1, 2), (-3, 7)),
        ("negative_binomial", lambda r, m: stats.nbinom(r, r / (r + m)), (3, 6), (2, 20)),
        (NORMAL, lambda m, v: stats.norm(m, v**0.5), (1, 4), (-2, 3)),
    ],
)
def test_fits_agree_with_scipy(family, frozen, truth, limits):
    x = frozen(*truth).rvs(400, random_state=1)
    x = x[(x >= limits[0]) & (x <= limits[1])]
    whole = family == "negative_binomial"

    def drop(theta):
        law = frozen(*theta)
        seen = law.cdf(limits[1]) - law.cdf(limits[0] - whole)
        return len(x) * np.log(seen) - (law.logpmf if whole else law.logpdf)(x).sum()

    best = optimize.minimize(drop, truth, method="Nelder-Mead", tol=1e-7)
    result = fit(model(family), x, truncated=limits)
    assert result.status == "interior"
    assert result.loglik == pytest.approx(-drop(result.theta), rel=1e-10)
    assert result.loglik > -best.fun - 1e-8
    assert result.proved_global == (family in ("gamma", "beta", NORMAL))
    draws = result.model.draw(result.theta, 4000, Draws(0))
    law, middle = frozen(*result.theta), np.median(x)
    below, inside = law.cdf([middle, limits[1]]) - law.cdf(limits[0] - whole)
    assert limits[0] <= draws.min() <= draws.max() <= limits[1]
    assert np.mean(draws <= middle) == pytest.approx(below / inside, abs=0.03)


def test_a_walk_that_lost_its_way_is_not_extrapolated():
    """Here the best t is the Cauchy, in its limit of no width beyond the data."""
    x = FAMILIES["student_t"].draw(FAMILIES["student_t"].example.truth, 40, Draws(3))
    low, high = np.quantile(x, [0.2, 0.9], method="nearest") + np.array([-0.01, 0.01])
    x = x[(x >= low) & (x <= high)]
    best = optimize.minimize_scalar(
        lambda m: 2 * np.log(m - x).sum() + len(x) * np.log(1 / (m - high) - 1 / (m - low)),
        bounds=(2, 100),
    )
    result = fit("student_t", x, truncated=(low, high))
    assert result.supremum == pytest.approx(-best.fun, abs=1e-4)
    assert result.limit["scale"] == 0


def test_an_end_or_corner_is_not_lost_on_the_level_beyond_the_limits():
    pareto = fit("pareto", HEAVY, truncated=(1, INF))
    assert pareto.status == "boundary"
    assert pareto.theta == pytest.approx((1 / np.log(HEAVY / 1.05).mean(), 1.05))
    assert fit("laplace", [0.05, 0.1, 0.9, 0.95, 0.99], truncated=(0, 1)).estimate["loc"] == 0.99


def test_an_end_that_can_still_be_seen_stays_in_the_range():
    result = fit("poisson", [0, 0], truncated=(0, 3))
    assert (result.status, result.estimate) == ("boundary", {"mean": 0})


def test_a_censored_value_is_within_the_limits_too():
    delayed = fit("exponential", [3, 5, 9], censored=[0, 0, 1], truncated=(2, INF))
    assert delayed.estimate == pytest.approx({"mean": (1 + 3 + 7) / 2})
    assert not delayed.proved_global
    capped = fit("exponential", [1, 1, 3], censored=[0, 0, 1], truncated=(0, 10))
    law = stats.expon(scale=capped.estimate["mean"])
    expected = 2 * law.logpdf(1) + np.log(law.sf(3) - law.sf(10)) - 3 * law.logcdf(10)
    assert capped.loglik == pytest.approx(expected)


def test_an_interval_is_endless_where_the_limiting_shape_fits_well_enough():
    low, high = fit("exponential", [1, 2, 3], truncated=(0, 10)).interval("mean")
    assert high == INF
    drop = -5.057116076794686 - stats.truncexpon(10 / low, scale=low).logpdf([1, 2, 3]).sum()
    assert 2 * drop == pytest.approx(3.841459, rel=1e-6)


def test_the_information_is_the_truncated_one():
    truncated = fit("exponential", [1, 2, 3], truncated=(0, 10)).model
    variance = stats.truncexpon(10 / 4, scale=4).var()
    assert truncated.information([4.0]).item() == pytest.approx(variance / 4**4)


def test_the_tools_work_on_a_truncated_fit():
    counts = Sample([1, 2, 3, 4], weights=[65, 22, 3, 1])
    result = fit("poisson", counts, truncated=(1, INF))
    held = fit("poisson", counts, truncated=(1, INF), fixed={"mean": 1})
    assert likelihood_ratio_test(held, result).statistic == pytest.approx(
        2 * (result.loglik - held.loglik)
    )
    with pytest.raises(DataError):
        likelihood_ratio_test(fit("poisson", counts, fixed={"mean": 1}), result)
    unseen = result.derived("exp(-mean)")
    assert unseen.standard_error == pytest.approx(0.106242279 * math.exp(-0.618055022))
    assert result.bootstrap(60).standard_errors["mean"] == pytest.approx(0.106, rel=0.3)
    assert "0.4311 to 0.8478" in str(result)


def test_limits_that_cut_nothing_change_nothing():
    assert fit("exponential", [2, 4], truncated=(0, INF)).model.name == "exponential"


@pytest.mark.parametrize(
    ("family", "x", "limits", "message"),
    [
        ("poisson", [0, 2], (1, INF), "could be seen, but the data include 0"),
        ("normal", [1, 2], (3, 1), "the lower first"),
        ("normal", [1, 2], (math.nan, 4), "the lower first"),
        ("normal", [1, 2], 1, "a pair of numbers"),
        ("bernoulli", [1, 1], (1, INF), "at most one value"),
        ("negative_binomial", [1, 2, 2], (1, 2), "2 values cannot fix 2 parameters"),
        ("multivariate_normal", [[1, 2], [3, 5], [2, 2]], (0, 9), "for one number"),
    ],
)
def test_refusals_name_their_cause(family, x, limits, message):
    with pytest.raises(DataError, match=message):
        fit(family, x, truncated=limits)


@pytest.mark.parametrize(
    ("limits", "fixed", "words"),
    [
        ((0, 10), {}, "Every lower from 0 downwards"),
        ((0, 2), {"lower": 0}, "Every upper from 2 upwards"),
    ],
)
def test_an_end_beyond_the_limits_could_be_anywhere_beyond_them(limits, fixed, words):
    result = fit("uniform", [0, 1, 2], truncated=limits, fixed=fixed)
    assert (result.status, result.loglik) == ("not_unique", pytest.approx(-3 * math.log(2)))
    assert result.estimate == pytest.approx({"lower": 0, "upper": 2})
    assert result.reason.startswith(words)


@pytest.mark.parametrize(("high", "weight"), [(INF, 1), (100, 1), (100, 1e6)])
@pytest.mark.parametrize("shape", [0.02, 0.012, 0.005, 1e-3, 1e-5])
def test_a_peak_beyond_floats_is_not_called_no_maximum(shape, high, weight):
    """X^shape is a truncated exponential, with a rate of scale^−shape."""
    with mpmath.workdps(40):
        mean = mpmath.fsum(mpmath.mpf(x) ** shape - 1 for x in HEAVY) / len(HEAVY)
        width = mpmath.mpf(high) ** shape - 1

        def excess(rate):
            return 1 / rate - (width / mpmath.expm1(rate * width) if high < INF else 0) - mean

        scale = mpmath.findroot(excess, 1 / mean) ** (-1 / mpmath.mpf(shape))
    result = fit(
        "weibull", HEAVY, weights=[weight] * 6, truncated=(1, high), fixed={"shape": shape}
    )
    if scale > 1e-150:  # the curvature holds 1/scale²
        assert result.estimate["scale"] == pytest.approx(float(scale), rel=1e-7, abs=0)
    else:
        assert (result.status, result.supremum) == ("not_converged", None)
        assert "have a peak further on" in result.reason


@pytest.mark.parametrize(("unit", "weight"), [(1, 1), (0.2, 1), (0.2, 100)])
@pytest.mark.parametrize("last", [3.4, 3.52, 3.6, 3.66, 3.68, 3.8])
def test_a_weibull_that_is_nearly_a_pareto_may_still_have_a_peak(last, unit, weight):
    """At a shape of 0, the profile's slope has the sign of the logarithms' mean less their SD."""
    logs = unit * np.array([0.1, 0.5, 1, 1, last])
    result = fit("weibull", np.exp(logs), weights=[weight] * 5, truncated=(1, INF))
    expected = ("interior", "not_converged") if logs.std() < logs.mean() else ("no_maximum",)
    assert result.status in expected


def test_an_interval_ends_where_it_should_though_the_profile_is_lost_just_beyond():
    """At a given shape, xᵏ − aᵏ is exponential, so the profile has a closed form."""
    x = np.array([2.14, 7.23, 2.19, 2.37, 1.84, 3.42, 5.81, 1.76, 1.73, 6.18])
    x = np.append(x, [1.73, 3.9, 1.55, 3.3, 2.82, 2.22, 1.27, 1.46, 2.44, 1.64])
    result, logs = fit("weibull", x, truncated=(1.2, INF)), np.log(x / 1.2)

    def excess(shape):
        profile = np.log(shape / np.expm1(shape * logs).mean() / x) + shape * logs - 1
        return 2 * (result.loglik - profile.sum()) - stats.chi2.ppf(0.95, 1)

    assert result.interval("shape")[0] == pytest.approx(optimize.brentq(excess, 1e-3, 1), rel=1e-4)


def test_a_closed_form_beyond_floats_is_still_a_maximum():
    """The scale is about 2^2000."""
    result = fit("weibull", HEAVY, censored=[0, 1] * 3, fixed={"shape": 1 / 2000})
    assert result.status == "not_converged"
    assert result.reason.startswith("A maximum exists, but its scale rounds to ∞")


def test_a_walk_that_another_parameter_ended_suggests_no_peak():
    """At a shape of 0 the gamma is e^(−x/θ)/x over E₁(1/θ), and ℓ falls as the shape leaves it."""
    x = np.array([1.02, 1.1, 1.3, 2.0, 3.5])

    def top(shape):
        def drop(scale):
            seen = mpmath.gammainc(shape, 1 / scale) * scale**shape
            return len(x) * float(mpmath.log(seen)) + (x / scale - (shape - 1) * np.log(x)).sum()

        return -optimize.minimize_scalar(drop, bounds=(0.1, 20)).fun

    result = fit("gamma", x, truncated=(1, INF))
    assert top(0) > top(0.01)
    assert (result.status, result.supremum) == ("no_maximum", pytest.approx(top(0), abs=1e-5))

"""Ties, heavy censoring and coarse rounding, against closed forms and scans of scipy.stats."""

import math

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from scipy import optimize, special, stats

from mle_core import DataError, Sample, fit, from_formula

inf = math.inf
DROP = stats.chi2.ppf(0.95, 1) / 2


def highest(function, grid):
    """A function's maximum, from a scan and then a polish."""
    best = int(np.argmax([function(at) for at in grid]))
    around = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    found = optimize.minimize_scalar(
        lambda at: -function(at), bounds=around, options={"xatol": 1e-10}
    )
    return -found.fun


def test_a_test_stopped_at_the_second_failure_has_a_cauchy_spike_just_beyond_it():
    result = fit("cauchy", [1, 4, 4], censored=[0, 0, 1])
    near = highest(lambda c: stats.cauchy.logpdf(c) + stats.cauchy.logsf(c), np.linspace(-3, 3, 61))
    assert result.limit == {"loc": 4, "scale": 0}
    assert result.supremum == approx(near - math.log(9 * math.pi), abs=1e-9)


def test_a_censored_cauchy_scale_is_on_the_higher_of_its_two_peaks():
    x, loc = np.array([-15.4, -2.8, -0.21]), -0.15

    def height(log_scale):
        frozen = stats.cauchy(loc, math.exp(log_scale))
        return frozen.logpdf(x).sum() + 22 * frozen.logsf(x[-1])

    rows = {"censored": [0, 0, 0, 1], "weights": [1, 1, 1, 22]}
    result = fit("cauchy", [*x, x[-1]], **rows, fixed={"loc": loc})
    assert result.loglik == approx(highest(height, np.linspace(-8, 4, 49)), abs=1e-8)


def test_an_interval_can_begin_just_beside_the_point_that_two_bins_share():
    result = fit("cauchy", Sample.from_intervals([-30, 0], [0, 30], [32, 88]))
    low, high = result.interval("loc")

    def height(log_scale):
        return np.log(np.diff(stats.cauchy.cdf([-30, 0, 30], high, math.exp(log_scale)))) @ [32, 88]

    assert low == 0
    assert result.supremum - highest(height, np.linspace(-5, 2, 29)) == approx(DROP)


@pytest.mark.parametrize("start", [np.nextafter(1.2, 0), 1.2, np.nextafter(1.2, 2)])
def test_bins_meet_even_if_their_ends_were_computed_with_rounding_error(start):
    result = fit("logistic", Sample.from_intervals([0.6, start], [1.2, 1.8], [3, 1]))
    assert result.supremum == approx(3 * math.log(0.75) + math.log(0.25))


def test_an_interval_only_one_rounding_error_wide_is_not_emptied():
    sample = Sample.from_intervals([1.2], [np.nextafter(1.2, 2)])
    assert sample.lower < sample.upper


def test_an_interval_that_begins_very_far_out():
    limits, ended, lasted = np.array([1, 1.5, 2]), [1600, 100, 0], [3400, 10, 1400]
    ends = np.append(np.zeros(3), limits), np.append(limits, [inf] * 3)
    result = fit("weibull", Sample.from_intervals(*ends, ended + lasted))
    low, high = result.interval("scale")

    def height(log_shape):
        frozen = stats.weibull_min(math.exp(log_shape), scale=low)
        return frozen.logcdf(limits) @ ended + frozen.logsf(limits) @ lasted

    assert high == inf
    assert result.supremum - highest(height, np.linspace(-8, -2, 25)) == approx(DROP)


def test_counts_that_are_zero_or_off_the_scale():
    result = fit("negative_binomial", [0, 0, 0, 5], censored=[0, 0, 0, 1])
    assert result.limit == {"size": 0, "mean": inf}
    assert result.supremum == approx(special.xlogy([3, 1], [0.75, 0.25]).sum(), abs=1e-12)


def test_an_interval_reaches_every_limit_that_is_above_the_cut_off():
    result = fit("negative_binomial", Sample.from_intervals([-1, -1, 0], [0, 2, inf], [2, 3, 1]))
    assert result.supremum - (5 * math.log(5 / 6) + math.log(1 / 6)) < DROP
    assert result.interval("size") == (0, inf)


@pytest.mark.parametrize(
    "formula", ["b k exp(k + b x - k exp(b x))", "b k exp(b x) exp(-k (exp(b x) - 1))"]
)
def test_a_gompertz_model_of_a_falling_hazard_tends_to_the_exponential(formula):
    x = [0.1, 0.2, 0.1, 5, 0.3, 9]
    result = fit(from_formula(formula, "x > 0", "b > 0; k > 0"), x)
    assert result.limit == {"b": 0, "k": inf}
    assert result.supremum == approx(-6 * (math.log(np.mean(x)) + 1), abs=1e-8)


def test_a_whole_number_has_an_interval_of_whole_numbers():
    result = fit(from_formula("1/N", "x = 1, 2, ..., N", "N"), [3, 14, 5])
    assert result.interval("N") == (14, math.floor(14 * math.exp(DROP / 3)))


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_a_fixed_value_too_extreme_to_square_is_refused(scale):
    with pytest.raises(DataError, match="between 1e-100 and 1e100"):
        fit("student_t", [1, 2, 5], fixed={"scale": scale})


def test_a_negative_binomial_that_is_nearly_poisson_keeps_its_digits():
    size, counts = 10**6, [0, 3, 7]
    with mp.workdps(50):
        p = mp.mpf(4) / (size + 4)
        chances = [mp.binomial(x + size - 1, x) * p**x * (1 - p) ** size for x in counts]
        expected = float(mp.log(mp.fprod(chances)))
    found = fit("negative_binomial", counts, fixed={"size": size, "mean": 4}).loglik
    assert found == approx(expected, abs=1e-12)


def test_a_narrow_gamma_keeps_its_digits_beside_one_stray_value():
    x, weights = [1, 2], [10**9, 1]
    result = fit("gamma", x, weights=weights)
    with mp.workdps(50):
        k, s = map(mp.mpf, result.theta)
        terms = [(k - 1) * mp.log(v) - v / s - k * mp.log(s) - mp.loggamma(k) for v in x]
        assert result.loglik == approx(float(mp.fdot(weights, terms)), abs=1e-4)


NARROW = np.array([4.9, 5, 5.1, 5.05, 4.8, 5.3])


def test_an_exponentiated_exponential_with_a_huge_power_is_a_gumbel():
    model = from_formula("a l exp(-l x) (1 - exp(-l x))^(a - 1)", "x > 0", "a > 0; l > 0")
    result, (loc, scale) = fit(model, NARROW), stats.gumbel_r.fit(NARROW)
    assert (math.log(result.theta[0]), result.theta[1]) == approx((loc / scale, 1 / scale))


def test_a_truncated_power_law_tends_to_the_log_uniform():
    x = [1.1, 1.2, 1.5, 2]
    result = fit(from_formula("t x^(t - 1) / (5^t - 1)", "1 < x < 5", "t > 0"), x)
    assert result.limit == {"t": 0}
    assert result.supremum == approx(stats.loguniform.logpdf(x, 1, 5).sum())


def test_a_weibull_threshold_is_unbounded_if_its_gumbel_limit_fits():
    density = "k/b ((x - m)/b)^(k - 1) exp(-((x - m)/b)^k)"
    result = fit(from_formula(density, "x > m", "k > 0; b > 0; m"), NARROW)
    assert result.loglik - stats.gumbel_l.logpdf(NARROW, *stats.gumbel_l.fit(NARROW)).sum() < DROP
    assert result.loglik - stats.expon.logpdf(NARROW, *stats.expon.fit(NARROW)).sum() < DROP
    assert result.interval("m") == approx((-inf, 4.8))
    assert result.interval("k") == result.interval("b") == (0, inf)


@pytest.mark.parametrize("name", ["cauchy", "student_t", "logistic"])
def test_a_scale_is_unbounded_if_ignoring_the_limits_fits_well_enough(name):
    # Perfectly separated, but an infinitely wide model still gives the three rows a chance of 4/27.
    result = fit(name, Sample.from_intervals([-inf, 1e12], [3e12, inf], [2, 1]))
    assert result.supremum - math.log(4 / 27) < DROP
    assert result.interval("scale") == (0, inf)


def test_a_pareto_spreads_out_if_later_inspections_find_fewer_failures():
    result = fit("pareto", Sample.from_intervals([0, 2, 0, 3], [2, inf, 3, inf], [5, 1, 2, 2]))
    assert result.limit == {"shape": 0, "minimum": 0}
    assert result.supremum == approx(7 * math.log(0.7) + 3 * math.log(0.3), abs=1e-12)
    assert result.interval("shape")[0] == result.interval("minimum")[0] == 0


def test_a_bin_that_reaches_below_zero_counts_from_zero():
    wide, cut = (fit("lognormal", Sample.from_intervals([low], [0.5])) for low in (-2, 0))
    assert (wide.status, wide.supremum) == (cut.status, cut.supremum) == ("no_maximum", 0)
    nested = Sample.from_intervals([-9, -9], [1, 2])
    assert fit("gamma", nested, fixed={"shape": 2}).supremum == 0


def test_rounding_noise_far_along_a_ridge_is_not_taken_for_a_peak():
    # With tails lighter than an exponential's, a Lomax only tends to that model.
    lomax = from_formula("a s^a / (s + x)^(a + 1)", "x > 0", "a > 0; s > 0")
    for seed in range(12):
        x = np.random.default_rng(seed).uniform(1, 5, 8)
        result = fit(lomax, x)
        assert result.limit == {"a": inf, "s": inf}
        assert result.supremum == approx(stats.expon.logpdf(x, scale=x.mean()).sum(), abs=1e-4)

import math
import pickle
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

from mle_core import DataError, fit, from_formula
from mle_core.draws import Draws
from mle_core.models import get_model
from tests.support.typed_families import TYPED_FAMILIES

typed = cache(from_formula)
SHARES = np.array([0.2, 0.5, 0.9, 0.35, 0.77])
SIZES = np.array([3.1, 4.4, 2.6, 7.9, 3.3, 5.2, 2.9])
UNITS = [1, 1e9, 1e-9]
NORMAL = "exp(-(x-m)²/(2s²)) / (s sqrt(2π))"


def test_the_documented_call():
    model = from_formula(
        "theta * x^(theta - 1)", support=(0, 1), parameters={"theta": (0, math.inf)}
    )
    result = fit(pickle.loads(pickle.dumps(model)), SHARES)
    theta = -1 / np.log(SHARES).mean()
    assert (result.status, result.proved_global) == ("interior", True)
    assert result.estimate == {"theta": pytest.approx(theta, rel=1e-10)}
    assert result.standard_errors == {"theta": pytest.approx(theta / math.sqrt(5), rel=1e-9)}


@pytest.mark.parametrize("name", TYPED_FAMILIES)
@settings(max_examples=6)
@given(st.integers(0, 10_000), st.sampled_from([3, 5, 12, 40]), st.sampled_from(UNITS))
def test_a_typed_family_fits_as_the_built_in_one_does(name, seed, size, unit):
    *text, truth = TYPED_FAMILIES[name]
    family = get_model(name)
    x = family.draw(truth, size, Draws(seed)) * (1 if family.discrete or name == "beta" else unit)
    ours, theirs = fit(typed(*text), x), fit(family, x)
    assert ours.status == theirs.status
    assert ours.loglik == pytest.approx(theirs.loglik, abs=1e-6)
    if ours.status in ("interior", "boundary"):
        assert ours.estimate == pytest.approx(theirs.estimate, rel=1e-6, abs=0)
        errors = ours.standard_errors or {}
        assert errors == pytest.approx(theirs.standard_errors or {}, rel=1e-5, abs=0)


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (("1/θ", "0 < x < θ", "θ > 0"), lambda x: [x.max()]),
        (("2x/θ²", "0 < x < θ", "θ > 0"), lambda x: [x.max()]),
        (("e^(-(x - θ))", "x > θ", "θ"), lambda x: [x.min()]),
        (("1/(2θ)", "|x| < θ", "θ > 0"), lambda x: [x.max()]),
        (("1/(3θ)", "θ < x < 4θ", "θ > 0"), lambda x: [x.max() / 4]),
        (("e^(-(x-m)/s)/s", "x > m", "m; s > 0"), lambda x: [x.min(), x.mean() - x.min()]),
    ],
)
def test_a_moving_support_stops_exactly_at_the_data(text, expected, unit):
    result = fit(typed(*text), SIZES * unit)
    assert (result.status, result.proved_global, result.standard_errors) == ("boundary", True, None)
    assert result.theta == pytest.approx(expected(SIZES * unit), rel=1e-12, abs=0)


def test_an_open_end_of_the_range_is_a_limit_only_if_the_data_allow_it():
    assert fit(typed("1/θ", "0 < x < θ", "θ > 20"), [1, 2]).supremum == pytest.approx(
        -math.log(400)
    )
    assert fit(typed("1/θ", "0 < x < θ", "θ > 0"), [0, 0]).supremum == math.inf
    with pytest.raises(DataError, match="could happen"):
        fit(typed("1/θ", "0 < x < θ", "0 < θ < 2"), [1, 2])


def test_a_symmetric_support_reaches_the_farthest_value_on_either_side():
    assert fit(typed("1/(2θ)", ("-θ", "θ"), "θ > 0"), [-3, 1, 2]).theta == (3,)


@pytest.mark.parametrize("unit", UNITS)
def test_ends_that_share_their_parameters_are_searched_and_not_called_proved(unit):
    result = fit(typed("1/(2s)", "m - s < x < m + s", "m; s > 0"), np.array([1, 2, 7]) * unit)
    assert (result.status, result.proved_global) == ("boundary", False)
    assert result.theta == pytest.approx((4 * unit, 3 * unit), rel=1e-8, abs=0)


def test_an_edge_far_from_the_data_is_still_found():
    result = fit(typed("1/(a b)", "0 < x < a b", "a > 0; b > 0"), SIZES, fixed={"a": 1e-4})
    assert result.estimate["b"] == pytest.approx(79_000)


@pytest.mark.parametrize(("origin", "width"), [(1.7e9, 1), (1e9, 0.05), (1.7e12, 0.05)])
def test_a_typed_laplace_finds_the_median_of_timestamps(origin, width):
    model = typed("exp(-|x - m|/b) / (2b)", "all x", "m; b > 0")
    for x in np.random.default_rng(1).normal(origin, width, (12, 21)):
        result, median = fit(model, x), np.median(x)
        assert (result.status, result.estimate["m"]) == ("interior", median)
        assert result.estimate["b"] == pytest.approx(np.abs(x - median).mean(), rel=1e-6)


@pytest.mark.parametrize(
    ("power", "sixty_fourths"), [(1.5, [-55, 48, -88, -35, -30]), (3, [0, -6, 2, 3, -1])]
)
def test_coarse_floats_far_from_zero_make_no_level_stretch(power, sixty_fourths):
    x, origin = np.divide(sixty_fourths, 64), 1.7e12
    model = typed(f"exp(-|x - m|^{power}) / {2 * math.gamma(1 + 1 / power)}", "all x", "m")
    peak = optimize.minimize_scalar(lambda m: np.sum(np.abs(x - m) ** power)).x
    result = fit(model, x + origin)
    assert result.status == "interior"
    assert result.estimate["m"] - origin == pytest.approx(peak, abs=2 * np.spacing(origin))


def test_the_ends_of_a_level_stretch_far_from_zero_are_told_apart():
    result = fit(typed("exp(-|x - m|) / 2", "all x", "m"), np.add([1, 2, 5, 9], 1.7e9))
    assert "from 1700000002 to 1700000005" in result.reason


def test_a_window_of_fixed_width_has_many_maxima_one_or_none():
    model = typed("1", "θ - 1/2 < x < θ + 1/2", "θ")
    many = fit(model, [0.2, 0.5, 0.9])
    assert many.status == "not_unique"
    assert "from 0.4 to 0.7" in many.reason
    assert "from 0 to 0.5" in fit(model, [0, 0.5]).reason
    assert fit(model, [0, 1]).theta == pytest.approx((0.5,))
    with pytest.raises(DataError, match="No value of θ"):
        fit(model, [0, 2])


@pytest.mark.parametrize("data", [[0, 2], [0, 0, 2, 2], [-1, 0, 2, 3]])
def test_between_the_middle_values_only_a_laplaces_centre_is_free(data):
    result = fit(typed("exp(-|x - m|/s) / (2s)", "all x", "m; s > 0"), data)
    assert "Every m from 0 to 2 " in result.reason
    assert result.theta == pytest.approx((1, np.abs(np.subtract(data, 1)).mean()))


@pytest.mark.parametrize("data", [[1, 2, 3], [1, 2, 3, 4, 5], [-2, 0, 0, 2], [1, 2, 7]])
def test_bars_in_a_smooth_density_change_no_standard_error(data):
    """The logistic is symmetric, so bars leave it as it is. Here m lands on a value."""
    model = typed("exp(-|x - m|/s) / (s (1 + exp(-|x - m|/s))^2)", "all x", "m; s > 0")
    errors = [[*fit(each, data).standard_errors.values()] for each in (model, "logistic")]
    assert errors[0] == pytest.approx(errors[1], rel=1e-5)


def test_a_peak_inside_a_moving_support_has_no_standard_errors():
    result = fit(typed("2(θ - x)/θ²", "0 < x < θ", "θ > 0"), SHARES)
    root = optimize.brentq(lambda t: (1 / (t - SHARES) - 2 / t).sum(), 0.901, 5)
    assert (result.status, result.standard_errors) == ("interior", None)
    assert result.theta == pytest.approx((root,), rel=1e-9)


def test_the_highest_of_several_peaks_is_found_and_not_called_proved():
    result = fit(typed("1/(π(1 + (x - θ)²))", "all x", "θ"), [-8, -7.5, 0, 6, 12])
    assert (result.status, result.proved_global) == ("interior", False)
    assert (result.theta[0], result.loglik) == pytest.approx((-7.595190, -21.134635), abs=1e-6)


@pytest.mark.parametrize("seed", range(8))
def test_the_best_of_hundreds_of_peaks_is_the_one_that_an_exhaustive_search_finds(seed):
    x = get_model("normal").draw((0, 500**2), 600, Draws(seed))
    best = fit("cauchy", x, fixed={"scale": 1}).loglik
    assert fit(typed("1/(π(1 + (x - θ)²))", "all x", "θ"), x).loglik == pytest.approx(
        best, abs=1e-6
    )


@pytest.mark.parametrize(
    ("text", "data", "proved"),
    [
        ((NORMAL, "all x", "m; s > 0"), SIZES, True),
        (("exp(-|x - m|)/2", "all x", "m"), SIZES, True),
        (("(1 + θx)/2", "-1 < x < 1", "-1 ≤ θ ≤ 1"), [-0.5, 0.2, 0.7], True),
        # Two statistics and one parameter: a curved family, whose score can have two roots.
        (("exp(-(x - m)²/(2m²)) / sqrt(2π m²)", "all x", "m"), SIZES, False),
        (("exp(-(x - m³ + m)²/2) / sqrt(2π)", "all x", "m"), SIZES, False),
    ],
)
def test_global_is_claimed_only_with_an_argument(text, data, proved):
    assert fit(typed(*text), data).proved_global is proved


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (("a b e^(-a b x)", "x > 0", "a > 0; b > 0"), ("exponential", {})),
        (("(a + b) e^(-(a + b) x)", "x > 0", "a > 0; b > 0"), ("exponential", {})),
        (("exp(-(x-m)²/(2(a+b))) / sqrt(2π(a+b))", "all x", "m; a > 0; b > 0"), ("normal", {})),
        (("exp(-|x - a - b|/s) / (2s)", "all x", "a; b; s > 0"), ("laplace", {})),
        (("1/(a b)", "0 < x < a b", "a > 0; b > 0"), ("uniform", {"lower": 0})),
    ],
)
def test_parameters_that_act_only_together_are_not_unique(text, reference, unit):
    result = fit(typed(*text), SIZES * unit)
    assert (result.status, result.standard_errors) == ("not_unique", None)
    name, fixed = reference
    assert result.loglik == pytest.approx(fit(name, SIZES * unit, fixed=fixed).loglik, abs=1e-6)


@pytest.mark.parametrize(
    ("text", "data", "limit"),
    [
        (("e^(-λ) λ^x / x!", "x = 0, 1, ...", "λ > 0"), [0, 0], {"λ": 0}),
        (("e^(t x)/(1 + e^t)", "x = 0, 1", "t"), [1, 1], {"t": math.inf}),
        (("Φ(t)^x (1 - Φ(t))^(1 - x)", "x = 0, 1", "t"), [1, 1], {"t": math.inf}),
        (("tanh(t)^x (1 - tanh(t))^(1 - x)", "x = 0, 1", "t > 0"), [1], {"t": math.inf}),
        (("(1 - e^(-e^t))^x e^(-e^t (1 - x))", "x = 0, 1", "t"), [1], {"t": math.inf}),
        (("(e^t/(1 + e^t))^x (1 - e^t/(1 + e^t))^(1 - x)", "x = 0, 1", "t"), [1], {"t": math.inf}),
        (("e^(-t)", "0 < x < e^t", "2 < t ≤ 1e6"), SIZES / 1e6, {"t": 2}),
        (("1/θ", "0 < x < θ", "θ > 20"), SIZES, {"θ": 20}),
        ((NORMAL, "all x", "m; s > 0"), [3, 3, 3], {"m": 3, "s": 0}),
        (("a m^a / x^(a + 1)", "x > m", "a > 0; m > 0"), [3.871], {"a": math.inf}),
        (("2Φ(a x) exp(-x²/2)/sqrt(2π)", "all x", "a"), SHARES, {"a": math.inf}),
        (TYPED_FAMILIES["student_t"][:3], np.linspace(0, 1, 12), {"df": math.inf}),
        (TYPED_FAMILIES["negative_binomial"][:3], [2, 3, 2, 3, 2], {"size": math.inf}),
    ],
)
def test_a_search_that_runs_off_gives_no_estimate(text, data, limit):
    result = fit(typed(*text), data)
    assert (result.status, result.estimate) == ("no_maximum", None)
    assert limit.items() <= result.limit.items()


def test_a_mixture_with_a_free_width_has_only_a_local_maximum():
    x = np.r_[stats.norm.ppf(np.linspace(0.05, 0.95, 19)), SIZES + 2]
    model = typed(f"(exp(-x²/2)/sqrt(2π) + {NORMAL}) / 2", "all x", "m; s > 0")
    assert fit(model, x).status == "local_only"


@pytest.mark.parametrize("unit", UNITS)
def test_a_huge_or_tiny_estimate_is_not_mistaken_for_running_off(unit):
    result = fit(typed("k/θ x^(k-1) exp(-x^k/θ)", "x > 0", "k > 0; θ > 0"), SIZES * unit)
    shape, scale = fit("weibull", SIZES * unit).theta
    assert result.status == "interior"
    assert result.theta == pytest.approx((shape, scale**shape), rel=1e-6, abs=0)


def test_a_parameter_that_ends_a_count_is_a_whole_number():
    assert fit(typed("1/N", "x = 1, ..., N", "N ≥ 1"), [3, 70, 12]).theta == (70,)
    trials = typed("C(n, x) / 2^n", "x = 0, ..., n", "n ≥ 1")
    for x in ([3, 5, 6], [480, 512, 523]):
        best = max(range(1, 2000), key=lambda n, x=x: stats.binom.logpmf(x, n, 0.5).sum())
        assert fit(trials, x).theta == (best,)
    assert "from 7 to 8" in fit(trials, [4]).reason


def test_a_kink_may_be_in_a_function_of_x():
    result = fit(typed("exp(-|ln(x) - m|/b) / (2b x)", "x > 0", "m; b > 0"), SIZES)
    assert (result.status, result.standard_errors) == ("interior", None)
    assert result.theta == pytest.approx(stats.laplace.fit(np.log(SIZES)), rel=1e-6)


def test_negative_factors_cancel():
    result = fit(typed("-p^x / (x ln(1 - p))", "x = 1, 2, ...", "0 < p < 1"), x := [1, 2, 1, 5])
    assert result.loglik == pytest.approx(stats.logser.logpmf(x, *result.theta).sum())
    assert stats.logser.mean(*result.theta) == pytest.approx(np.mean(x))


def test_weights_and_fixed_values_work_as_for_any_model():
    model = typed(NORMAL, "all x", "m; s > 0")
    result = fit(model, [1, 2], weights=[3, 1], fixed={"m": 0})
    assert result.estimate["s"] == pytest.approx(math.sqrt(7 / 4))
    built_in = fit("normal", SIZES).interval("mu")
    assert fit(model, SIZES).interval("m") == pytest.approx(built_in, rel=1e-7)


@pytest.mark.parametrize("name", ["gamma", "cauchy", "beta", "pareto", "negative_binomial"])
def test_quantiles_agree_with_the_built_in_family(name):
    *text, theta = TYPED_FAMILIES[name]
    u = np.linspace(0.01, 0.99, 21)
    expected = get_model(name).quantile(u, theta)
    assert typed(*text).quantile(u, theta) == pytest.approx(expected, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("x", [1e-4, 0.05, 0.3, 0.62, 0.91])
@pytest.mark.parametrize("name", ["beta", "gamma"])
def test_two_parameters_that_close_in_on_a_lone_value_together_give_no_estimate(name, x):
    result = fit(typed(*TYPED_FAMILIES[name][:3]), [x])
    assert (result.status, result.supremum) in [("no_maximum", math.inf), ("not_converged", None)]
    assert result.estimate is None


def test_a_density_that_is_infinite_on_its_edge_has_no_maximum():
    result = fit(typed("1/(π sqrt(r² - x²))", "-r < x < r", "r > 0"), [-1.2, 0.3, 2.5])
    assert (result.status, result.supremum, result.limit) == ("no_maximum", math.inf, {"r": 2.5})


def test_one_less_than_an_exponential_keeps_its_digits():
    result = fit(typed("λ^x / (x! (e^λ - 1))", "x = 1, 2, ...", "λ > 0"), [1, 1])
    assert (result.status, result.limit) == ("no_maximum", {"λ": 0})
    assert result.supremum == pytest.approx(0, abs=1e-8)


def test_a_power_that_overflows_does_not_end_an_interval():
    # With every value above 1, Burr's density tends to Pareto's as c grows.
    result = fit(typed("c k x^(c-1) / (1 + x^c)^(k+1)", "x > 0", "c > 0; k > 0"), SIZES)
    assert result.supremum == pytest.approx(fit("pareto", SIZES, fixed={"minimum": 1}).loglik)
    assert result.interval("c")[1] == math.inf


def test_the_weight_of_two_equal_components_is_not_unique():
    model = typed("p a e^(-a x) + (1-p) b e^(-b x)", "x > 0", "0 < p < 1; a > 0; b > 0")
    result = fit(model, x := [*SIZES, 3.8])
    assert result.status == "not_unique"
    assert result.loglik == pytest.approx(fit("exponential", x).loglik)


def test_a_search_that_overshoots_far_along_a_level_slope_still_finds_no_maximum():
    *text, truth = TYPED_FAMILIES["student_t"]
    x = 1e9 * get_model("student_t").draw(truth, 3, Draws(516))
    normal = stats.norm.logpdf(x, x.mean(), x.std()).sum()
    assert fit(typed(*text), x).supremum == pytest.approx(normal)


def test_a_peak_just_inside_a_closed_end_is_not_taken_for_the_end():
    model = from_formula("e^(-(x - m)²/2) / √(2π)", "all x", "m ≥ 0")
    result = fit(model, [-1.9997, 0.5, 1.5])
    assert result.status == "interior"
    assert result.theta == pytest.approx([1e-4])


@pytest.mark.parametrize("ranges", ["m > 0", "m >= 0"])
def test_a_peak_just_inside_its_range_is_interior(ranges):
    """Two Cauchy values less than two apart have their peak half-way between them."""
    result = fit(from_formula("1/(pi (1 + (x - m)^2))", "all x", ranges), [-0.5, 0.500002])
    assert (result.status, result.theta) == ("interior", pytest.approx([1e-6], rel=1e-6))

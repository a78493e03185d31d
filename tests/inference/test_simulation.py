import math
import tracemalloc

import numpy as np
import pytest
from scipy import special, stats

from mle_core import DataError, Status, fit
from mle_core.inference.batch import fit_rows
from mle_core.inference.exact import exact
from mle_core.inference.experiment import Experiment
from mle_core.inference.hypotheses import regular_fit
from mle_core.inference.simulation import coverage, moments, most_samples, share, simulate
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.models import FAMILIES

Z = stats.norm.ppf(0.975)


def within_error(found, error, known):
    return error > 0 and abs(found - known) < 3.5 * error


def assert_equal_to_single_fits(experiment, size, count):
    fits = simulate(experiment, size, count, seed=3).fits
    for row, values in enumerate(np.concatenate([*experiment.samples(size, count, seed=3)])):
        single = fit(experiment.model, experiment.record(values), fixed=experiment.fixed)
        blank = [math.nan] * len(fits.names)
        errors = [
            (regular_fit(single, name).standard_errors or {}).get(name, math.nan)
            for name in fits.names
        ]
        height = single.supremum if single.loglik is None else single.loglik
        assert fits.status[row] == single.status, values
        np.testing.assert_allclose(fits.theta[row], single.theta or blank, rtol=1e-6, atol=1e-8)
        np.testing.assert_allclose(fits.errors[row], errors, rtol=1e-5)
        np.testing.assert_allclose(fits.loglik[row], height, rtol=1e-9, atol=1e-9)
    return set(fits.status)


@pytest.mark.parametrize("size", [1, 2, 3, 25])
@pytest.mark.parametrize("key", EXAMPLES)
def test_batched_fits_equal_single_fits(key, size):
    assert_equal_to_single_fits(EXAMPLES[key].experiment, size, count=12)


@pytest.mark.parametrize(
    ("name", "truth", "size", "awkward"),
    [
        ("bernoulli", (0.1,), 10, Status.BOUNDARY),
        ("poisson", (0.1,), 10, Status.BOUNDARY),
        ("geometric", (0.9,), 10, Status.BOUNDARY),
        ("negative_binomial", (5.0, 1.0), 8, Status.NO_MAXIMUM),
    ],
)
def test_a_batch_keeps_each_samples_own_verdict(name, truth, size, awkward):
    verdicts = assert_equal_to_single_fits(Experiment(FAMILIES[name], truth), size, count=300)
    assert verdicts >= {Status.INTERIOR, awkward}


@pytest.mark.parametrize("fitted", EXAMPLES["beta"].experiment.other_families(), ids=repr)
def test_a_wrong_family_is_fitted_as_fit_would(fitted):
    experiment = Experiment(FAMILIES["beta"], (2.0, 5.0), fitted=fitted)
    assert_equal_to_single_fits(experiment, size=12, count=6)


@pytest.mark.parametrize("key", ["bus", "threshold", "censored", "covariance", "gamma", "poisson"])
def test_an_interval_is_counted_as_covering_exactly_when_it_does(key):
    experiment, name = EXAMPLES[key].experiment, EXAMPLES[key].about
    run, truth = simulate(experiment, 6, 40, seed=2, cover=name), experiment.limit(name).value
    for row, values in enumerate(next(experiment.samples(6, 40, seed=2))):
        single = fit(experiment.model, experiment.record(values), fixed=experiment.fixed)
        low, high = single.profile_interval(name, 0.8)
        assert (low <= truth <= high) == (run.likelihood_ratio[row] <= stats.chi2.ppf(0.8, 1))
        low, high = single.wald_interval(name, 0.8) or (math.nan, math.nan)
        assert (low <= truth <= high) == (run.wald[row] <= stats.chi2.ppf(0.8, 1))


def test_the_normal_variance_is_biased_by_one_part_in_n():
    run = simulate(Experiment(FAMILIES["normal"], (3.0, 4.0)), 5, 10_000, seed=1)
    found = moments(run.fits.estimates("sigma2"))
    assert within_error(found.mean, found.mean_error, 4 * 4 / 5)
    assert within_error(found.variance, found.variance_error, 2 * 4**2 * 4 / 5**2)


def test_the_uniforms_range_falls_short_and_its_interval_undercovers():
    run = simulate(EXAMPLES["bus"].experiment, 8, 4000, seed=1, cover="upper")
    found = moments(run.fits.estimates("upper") - run.fits.estimates("lower"))
    assert within_error(found.mean, found.mean_error, 18 * 7 / 9)
    assert within_error(*coverage(run.likelihood_ratio, 0.95), 1 - math.exp(-(Z**2) * 7 / 16))
    assert np.isnan(run.wald).all()


@pytest.mark.parametrize(("n", "p"), [(20, 0.1), (20, 0.5), (50, 0.03)])
def test_binomial_intervals_have_their_exact_coverage(n, p):
    k = np.arange(n + 1)
    chances, best = stats.binom.pmf(k, n, p), k / n
    wald = np.abs(best - p) <= Z * np.sqrt(best * (1 - best) / n)
    ratio = 2 * (stats.binom.logpmf(k, n, best) - stats.binom.logpmf(k, n, p)) <= Z**2
    run = simulate(Experiment(FAMILIES["bernoulli"], (p,)), n, 10_000, seed=1, cover="p")
    assert within_error(*coverage(run.wald, 0.95), chances[wald].sum())
    assert within_error(*coverage(run.likelihood_ratio, 0.95), chances[ratio].sum())


def test_samples_with_no_negative_value_are_counted_as_having_no_mle():
    signs = Experiment(FAMILIES["normal"], (2.0, 1.0), {"sigma2": 1.0}, cut=0.0)
    fits = simulate(signs, 20, 10_000, seed=1).fits
    assert len(fits) == 10_000
    assert within_error(*share(~fits.exists), stats.norm.cdf(2) ** 20)
    assert set(fits.status[~fits.exists]) == {Status.NO_MAXIMUM}
    m = np.arange(1, 20)
    given_one = np.average(
        -stats.norm.ppf(m / 20), weights=stats.binom.pmf(m, 20, stats.norm.sf(2))
    )
    found = moments(fits.estimates("mu"))
    assert within_error(found.mean, found.mean_error, given_one)


@pytest.mark.parametrize(
    ("key", "name", "bound"),
    [
        ("normal", "sigma2", 2.0),
        ("weibull", "shape", 6 * 1.5**2 / math.pi**2),
        ("covariance", "sigma12", 2 * 2 + 1),
        ("threshold", "mu", stats.norm.cdf(0.5) * stats.norm.sf(0.5) / stats.norm.pdf(0.5) ** 2),
        ("censored", "mean", 9 * (math.e - 1)),
        ("cauchy_peaks", "loc", 2.0),
        ("bus", "upper", math.nan),
    ],
)
def test_the_cramer_rao_bound(key, name, bound):
    assert EXAMPLES[key].experiment.limit(name).claimed == pytest.approx(bound, nan_ok=True)


def test_an_exponential_fitted_to_gamma_data_finds_their_mean_with_the_wrong_variance():
    experiment = Experiment(FAMILIES["gamma"], (0.5, 4.0), fitted=FAMILIES["exponential"])
    assert experiment.limit("mean") == pytest.approx((2.0, 4.0, 8.0), rel=1e-5)
    run = simulate(experiment, 400, 2000, seed=1, cover="mean")
    assert within_error(*coverage(run.wald, 0.95), special.erf(Z / 2))


def test_a_poisson_fitted_to_overdispersed_counts():
    experiment = Experiment(FAMILIES["negative_binomial"], (2.0, 4.0), fitted=FAMILIES["poisson"])
    assert experiment.limit("mean") == pytest.approx((4.0, 4.0, 12.0))


@pytest.mark.parametrize(
    ("source", "truth", "fitted", "name"),
    [
        ("cauchy", (0.0, 1.0), "normal", "mu"),
        ("cauchy", (0.0, 1.0), "normal", "sigma2"),
        ("normal", (0.0, 1.0), "uniform", "upper"),
        ("normal", (0.0, 1.0), "student_t", "df"),
    ],
)
def test_an_estimate_that_settles_nowhere_is_given_no_target(source, truth, fitted, name):
    assert math.isnan(
        Experiment(FAMILIES[source], truth, fitted=FAMILIES[fitted]).limit(name).value
    )


def test_a_longer_run_begins_with_the_shorter_one_and_another_seed_differs():
    experiment = EXAMPLES["weibull"].experiment
    short, long, other = (
        simulate(experiment, 30, count, seed).fits.theta
        for count, seed in ((5, 1), (3000, 1), (5, 2))
    )
    np.testing.assert_allclose(short, long[:5], rtol=1e-8)
    assert len(np.unique(long[:, 0])) == 3000
    assert not np.isclose(short, other).any()


def test_memory_does_not_grow_with_the_sample_size():
    def peak(size):
        tracemalloc.start()
        simulate(EXAMPLES["weibull"].experiment, size, 1000, seed=1)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(3000) < 2 * peak(30)


def test_only_fits_that_need_their_own_search_are_limited():
    assert most_samples(EXAMPLES["weibull"].experiment, "shape") == 10_000
    assert most_samples(EXAMPLES["bus"].experiment, "upper") == 10_000
    assert most_samples(EXAMPLES["cauchy_peaks"].experiment) < 10_000


def test_an_impossible_experiment_is_refused():
    with pytest.raises(DataError, match="θ₁ = 3, θ₂ = 1"):
        Experiment(FAMILIES["uniform"], (3.0, 1.0))
    with pytest.raises(DataError, match="gamma model cannot be fitted"):
        Experiment(FAMILIES["normal"], (0.0, 1.0), fitted=FAMILIES["gamma"])
    with pytest.raises(DataError, match="10001 samples"):
        simulate(EXAMPLES["normal"].experiment, 5, 10_001, seed=1)


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("bus", "lower"),
        ("bus", "upper"),
        ("threshold", "mu"),
        ("censored", "mean"),
        ("bernoulli", "p"),
        ("normal", "sigma2"),
        ("lognormal", "mu"),
        ("exponential", "mean"),
        ("poisson", "mean"),
    ],
)
def test_the_exact_theory_shown_beside_a_simulation_agrees_with_it(key, name):
    experiment = EXAMPLES[key].experiment
    theory, run = exact(experiment, name, 6), simulate(experiment, 6, 4000, seed=4, cover=name)
    found = moments(run.fits.estimates(name))
    assert within_error(found.mean - experiment.limit(name).value, found.mean_error, theory.bias)
    shares = share(~run.fits.exists), coverage(run.wald, 0.95), coverage(run.likelihood_ratio, 0.95)
    for (value, error), known in zip(shares, theory[1:], strict=True):
        assert math.isnan(known) or abs(value - known) <= 3.5 * error + 1e-12


def test_the_exact_chance_of_no_mle():
    signs = Experiment(FAMILIES["normal"], (2.0, 1.0), {"sigma2": 1.0}, cut=0.0)
    assert exact(signs, "mu", 20).no_mle == pytest.approx(0.631, abs=5e-4)


@pytest.mark.parametrize("size", [2, 3, 5, 30])
@pytest.mark.parametrize(("name", "df"), [("cauchy", 1), ("student_t", 2.5)])
def test_locations_fitted_together_are_never_on_a_lower_peak(name, df, size):
    rows = 3 * np.random.default_rng(size).standard_cauchy((150, size))
    fixed = {"scale": 0.7} | ({"df": df} if name == "student_t" else {})
    fits = fit_rows(FAMILIES[name], rows, fixed)
    places = (rows[..., None] + np.linspace(-1, 1, 21)).reshape(len(rows), -1, 1)
    scanned = stats.t.logpdf(rows[:, None], df, places, 0.7).sum(axis=-1).max(axis=-1)
    assert (fits.loglik >= scanned - 1e-9).all()
    if size == 2:  # two values have twin peaks exactly when they are far enough apart
        twins = np.ptp(rows, axis=1) > 2 * 0.7 * df**0.5
        assert ((fits.status == "not_unique") == twins).all()


@pytest.mark.parametrize(("key", "name"), [("pareto", "shape"), ("laplace", "scale")])
def test_a_regular_parameter_beside_an_irregular_one_has_a_wald_interval(key, name):
    experiment, size = EXAMPLES[key].experiment, 20
    run = simulate(experiment, size, 1500, seed=1, cover=name)
    np.testing.assert_allclose(run.fits.standard_errors(name), run.fits.estimates(name) / size**0.5)
    if key == "pareto":  # nα over its estimate is a gamma on n − 1
        ends = stats.gamma.cdf(size * (1 + np.array([-Z, Z]) / size**0.5), size - 1)
        assert within_error(*coverage(run.wald, 0.95), ends[1] - ends[0])

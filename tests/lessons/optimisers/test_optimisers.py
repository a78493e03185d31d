import itertools

import numpy as np
import pytest
from scipy import integrate, optimize, stats

from mle_core import DataError, Sample
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.lessons.common.two_means import TWO_MEANS
from mle_core.lessons.optimisers.basins import map_basins
from mle_core.models import FAMILIES
from mle_core.sample import count_sample
from mle_core.search.endings import Ending
from mle_core.search.optimisers import GENERAL, Optimiser, follow, run_from

X = np.array([0.3, 0.8, 1.1, 1.5, 1.9, 2.6, 3.4, 4.7, 6.2, 9.5])
COUNTS = np.array([1.0, 4, 2, 2, 7, 1, 3, 5])
LOGS = np.log(X)


def likelihood(key):
    example = EXAMPLES[key]
    return example.experiment.model.likelihood(example.sample(), example.experiment.fixed)


def family(name, values, **fixed):
    return FAMILIES[name].likelihood(
        values if isinstance(values, Sample) else Sample(values), fixed
    )


CLOSED_FORMS = {
    "normal": (family("normal", X), [X.mean(), X.var()]),
    "normal mean": (family("normal", X, sigma2=4), [X.mean()]),
    "lognormal": (family("lognormal", X), [LOGS.mean(), LOGS.var()]),
    "lognormal, mu = 0": (family("lognormal", X, mu=0), [np.mean(LOGS**2)]),
    "exponential": (family("exponential", X), [3.2]),
    "gamma scale": (family("gamma", X, shape=2), [1.6]),
    "weibull scale": (family("weibull", X, shape=2), [np.sqrt(np.mean(X**2))]),
    "laplace scale": (family("laplace", X, loc=2), [np.abs(X - 2).mean()]),
    "pareto shape": (family("pareto", X, minimum=0.2), [1 / np.log(X / 0.2).mean()]),
    "bernoulli": (family("bernoulli", COUNTS > 3), [3 / 8]),
    "geometric": (family("geometric", COUNTS), [1 / COUNTS.mean()]),
    "poisson": (family("poisson", COUNTS), [COUNTS.mean()]),
    "negative binomial mean": (family("negative_binomial", COUNTS, size=3), [COUNTS.mean()]),
    "threshold": (likelihood("threshold"), [0.5244005]),
    "count only": (likelihood("censored"), [3.2740700]),
    "type I": (family("exponential", Sample(np.minimum(X, 3), X > 3)), [3.3666667]),
    "covariance": (likelihood("covariance"), [2.003456658, 1.088759395, 1.914241406]),
}
NO_EXPECTED_INFORMATION = ("type I",)


@pytest.mark.parametrize("factor", [0.7, 1.2])
@pytest.mark.parametrize("optimiser", GENERAL)
@pytest.mark.parametrize("name", CLOSED_FORMS)
def test_every_optimiser_finds_every_smooth_closed_form(name, optimiser, factor):
    problem, exact = CLOSED_FORMS[name]
    path = follow(problem, optimiser, np.multiply(exact, factor), steps=2000)
    if optimiser == Optimiser.SCORING and name in NO_EXPECTED_INFORMATION:
        assert path.ending == Ending.NO_STEP
    else:
        assert path.ending == Ending.HIGHEST
        assert path.points[-1] == pytest.approx(exact, rel=5e-4)


def test_each_step_reports_the_height_the_score_and_the_eigenvalues():
    path = follow(family("exponential", X), Optimiser.NEWTON, [1.0])
    mean = path.points[:, 0]
    score, bend = -10 / mean + 32 / mean**2, 10 / mean**2 - 64 / mean**3
    assert path.loglik == pytest.approx([stats.expon(scale=m).logpdf(X).sum() for m in mean])
    assert path.score_size == pytest.approx(np.abs(score), abs=1e-12)
    assert path.eigenvalues[:, 0] == pytest.approx(bend)
    assert mean[1:] == pytest.approx((mean - score / bend)[:-1])


def test_fisher_scoring_solves_a_covariance_in_one_step():
    path = follow(likelihood("covariance"), Optimiser.SCORING, [6, 0, 23])
    assert (path.steps, path.ending) == (1, Ending.HIGHEST)
    assert path.eigenvalues[-1] == pytest.approx([-200.394888, -37.782253, -14.199206])


@pytest.mark.parametrize("optimiser", sorted(set(GENERAL) - {Optimiser.NEWTON}))
def test_only_newton_ever_goes_downhill(optimiser):
    assert (np.diff(follow(likelihood("gamma"), optimiser, [7, 3]).loglik) >= 0).all()


def test_scipys_methods_are_scipys():
    problem = likelihood("weibull")
    x = problem.sample.values
    theirs = optimize.minimize(
        lambda t: -stats.weibull_min.logpdf(x, t[0], scale=t[1]).sum(), [2, 3], method="Nelder-Mead"
    )
    assert follow(problem, Optimiser.NELDER_MEAD, [2, 3]).points[-1] == pytest.approx(theirs.x)


def test_newton_is_drawn_to_the_saddle_and_the_climbers_are_not():
    path = follow(likelihood("two_means"), Optimiser.NEWTON, [0.5, 0.3])
    assert path.ending == Ending.SADDLE
    assert path.loglik[-1] == pytest.approx(-19.513631)
    assert path.eigenvalues[-1] == pytest.approx([-3, 11], abs=1e-4)
    path = follow(likelihood("two_means"), Optimiser.BFGS, [0.5, 0.3])
    assert path.ending == Ending.HIGHEST
    assert path.points[-1] == pytest.approx([1.987221, -1.987221], abs=1e-5)


@pytest.mark.parametrize("optimiser", GENERAL)
def test_the_cauchy_peak_by_the_median_is_called_lower_whatever_scipy_claims(optimiser):
    path = follow(likelihood("cauchy_peaks"), optimiser, [0.2])
    assert path.ending == Ending.LOWER_PEAK
    assert path.points[-1] == pytest.approx(-0.009789, abs=1e-3)
    assert path.claims_success == (optimiser in (Optimiser.BFGS, Optimiser.NELDER_MEAD))


@pytest.mark.parametrize("optimiser", GENERAL)
def test_no_optimiser_starts_outside_the_cone(optimiser):
    path = follow(likelihood("covariance"), optimiser, [-1, 0, 3])
    assert (path.ending, path.steps, path.claims_success) == (Ending.CANNOT_START, 0, False)
    assert np.isnan(path.eigenvalues).all()


@pytest.mark.parametrize("optimiser", GENERAL)
@pytest.mark.parametrize("problem", [("normal", 0, {"sigma2": 1}), ("exponential", 3, {})])
def test_no_optimiser_is_credited_with_a_maximum_that_does_not_exist(problem, optimiser):
    name, limit, fixed = problem
    path = follow(family(name, count_sample(limit, 0, 20), **fixed), optimiser, [1.0])
    assert path.ending == Ending.NO_MAXIMUM


@pytest.mark.parametrize(
    ("key", "optimiser", "start", "ending"),
    [
        ("cauchy_peaks", Optimiser.NEWTON, [-3.5], Ending.MINIMUM),
        ("cauchy_peaks", Optimiser.NEWTON, [30], Ending.LOST),
        ("exponential", Optimiser.NEWTON, [20], Ending.LOST),
        ("two_means", Optimiser.GRADIENT, [1, 15], Ending.PLATEAU),
        ("gamma", Optimiser.GRADIENT, [40, 0.15], Ending.UNFINISHED),
        ("bus", Optimiser.GRADIENT, [5, 35], Ending.STALLED),
        ("bus", Optimiser.NEWTON, [5, 35], Ending.NO_STEP),
        ("bus", Optimiser.SCORING, [5, 35], Ending.NO_STEP),
        ("bus", Optimiser.NELDER_MEAD, [5, 35], Ending.HIGHEST),
        ("bus", Optimiser.NELDER_MEAD, [16, 35], Ending.CANNOT_START),
    ],
)
def test_each_way_to_end_is_named(key, optimiser, start, ending):
    assert follow(likelihood(key), optimiser, start).ending == ending


@pytest.mark.parametrize("optimiser", [Optimiser.GRADIENT, Optimiser.NEWTON, Optimiser.SCORING])
def test_runs_made_together_equal_runs_made_alone(optimiser):
    problem, starts = likelihood("weibull"), np.array([*itertools.product([-1, 0.6, 2], [1, 4.0])])
    for start, run, ending in zip(starts, *run_from(problem, optimiser, starts), strict=True):
        alone = follow(problem, optimiser, start)
        assert alone.ending == ending
        np.testing.assert_allclose(alone.points[:5], run.points[:5], rtol=1e-8)


def test_the_map_finds_the_seven_cauchy_roots_in_order_of_height():
    starts = np.linspace(-10, 14, 241)[:, None]
    basins = map_basins(likelihood("cauchy_peaks"), [Optimiser.NEWTON], starts)
    roots = {ending: [] for ending in Ending}
    for place in basins.destinations:
        roots[place.ending] += [] if place.point is None else [place.point[0]]
    peaks = roots[Ending.HIGHEST] + roots[Ending.LOWER_PEAK]
    assert peaks == pytest.approx([-7.595190, -0.009789, 5.841615, 11.569857], abs=1e-4)
    assert sorted(roots[Ending.MINIMUM]) == pytest.approx([-3.415995, 3.3945, 10.247934], abs=1e-4)
    reached = basins.destinations[basins.leads_to[Optimiser.NEWTON][160]]
    assert reached.point == pytest.approx([5.841615], abs=1e-4)


def test_the_diagonal_divides_the_two_mirror_image_peaks():
    starts = np.array([*itertools.product(np.linspace(-3, 3, 7), repeat=2)])
    basins = map_basins(likelihood("two_means"), [Optimiser.GRADIENT], starts)
    ends = np.array([basins.destinations[i].point for i in basins.leads_to[Optimiser.GRADIENT]])
    side = np.sign(starts[:, :1] - starts[:, 1:])
    assert ends == pytest.approx(side * [1.987221, -1.987221], abs=1e-3)


def test_the_mixtures_information_is_its_scores_variance():
    def entry(x, i, j):
        pulls = (x - means) * stats.norm.pdf(x, means) / 2
        return pulls[i] * pulls[j] / stats.norm.pdf(x, means).mean()

    means = np.array([-0.5, 1.5])
    exact = [[integrate.quad(entry, -12, 12, (i, j))[0] for j in (0, 1)] for i in (0, 1)]
    assert TWO_MEANS.information(means) == pytest.approx(np.array(exact))


def test_a_start_of_the_wrong_length_is_refused():
    with pytest.raises(DataError, match="Give 2 finite numbers"):
        follow(likelihood("gamma"), Optimiser.NEWTON, [1.0])


@pytest.mark.parametrize("name", ["count only", "type I"])
def test_em_climbs_steadily_to_a_censored_exponentials_closed_form(name):
    problem, exact = CLOSED_FORMS[name]
    path = follow(problem, Optimiser.EM, [40])
    assert path.ending == Ending.HIGHEST and (np.diff(path.loglik) > 0).all()
    assert path.points[-1] == pytest.approx(exact, rel=1e-4)


def test_em_cannot_leave_the_line_of_equal_means():
    assert follow(likelihood("two_means"), Optimiser.EM, [1, 1]).ending == Ending.SADDLE
    assert follow(likelihood("two_means"), Optimiser.EM, [1, 0.9]).ending == Ending.HIGHEST
    with pytest.raises(DataError, match="EM needs something missing"):
        follow(likelihood("gamma"), Optimiser.EM, [1, 1])

"""The scripts that end the lessons on intervals, sampling and optimisers."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core.inference.hypotheses import null_tests, score_interval
from mle_core.inference.simulation import coverage, moments, share_error, simulate
from mle_core.lessons.common.examples import EXAMPLES, ExampleData, SamplingStudy
from mle_core.lessons.intervals.scripts import interval_scripts
from mle_core.lessons.optimisers.racecourse import Course
from mle_core.lessons.optimisers.scripts import optimiser_scripts
from mle_core.lessons.sampling.scripts import REPEATS, sampling_scripts
from mle_core.search.endings import Ending
from mle_core.search.optimisers import Optimiser, follow
from tests.support.scripts import printed_by_python, printed_by_r

INSTEAD = "not the one on screen"
AT_A_ROOT = Ending.HIGHEST, Ending.LOWER_PEAK, Ending.SADDLE, Ending.MINIMUM
NOT_FOLLOWED = ("bus", "threshold", "censored", "covariance", "pareto", "laplace")


@pytest.fixture(params=["python", pytest.param("r", marks=pytest.mark.outside)])
def printed(request):
    if request.param == "python":
        return lambda scripts: printed_by_python(scripts.python)
    return lambda scripts: printed_by_r(scripts.r)


@pytest.mark.parametrize(
    ("problem", "null", "level"),
    [
        (ExampleData("censored"), 6, 0.95),
        (ExampleData("censored", size=500), 6, 0.9),
        (ExampleData("threshold"), 0, 0.99),
        (ExampleData("bernoulli", typed="1" + " 0" * 19), 0.5, 0.95),
    ],
)
def test_three_tests_and_their_intervals(printed, problem, null, level):
    result, name = problem.fit(), problem.example.about
    tests = null_tests(result, name, null)
    p_values = stats.chi2.sf([tests.wald, tests.likelihood_ratio, tests.score], 1)
    intervals = [
        result.wald_interval(name, level),
        result.interval(name, level),
        score_interval(result, name, level),
    ]
    expected = np.hstack([p_values, intervals]).ravel()
    assert printed(interval_scripts(problem, level)) == approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    "study",
    [
        SamplingStudy("normal", "sigma2", 10, REPEATS, truth=(-3.0, 2.0)),
        SamplingStudy("exponential", "mean", 5, REPEATS),
        SamplingStudy("poisson", "mean", 3, REPEATS),
        SamplingStudy("bernoulli", "p", 20, REPEATS, truth=(0.05,)),
        SamplingStudy("negative_binomial", "mean", 200, REPEATS, fitted="poisson"),
    ],
)
def test_bias_variance_and_coverage(printed, study):
    scripts = sampling_scripts(study, 0.9)
    bias, variance, bound, *covered = printed(scripts)
    run = simulate(study.experiment, study.size, study.count, 0, study.name)
    found, limit = moments(run.fits.estimates(study.name)), study.experiment.limit(study.name)
    assert INSTEAD not in scripts.python
    assert bias == approx(found.mean - limit.value, abs=5 * found.mean_error)
    assert variance == approx(found.variance, abs=5 * found.variance_error)
    assert bound == approx(limit.claimed / study.size, rel=1e-5)
    shares = [coverage(tests, 0.9).value for tests in (run.wald, run.likelihood_ratio)]
    assert covered == approx(shares, abs=5 * share_error(0.5, REPEATS))


def usual_start(problem):
    course = Course(problem)
    return tuple(course.starts(np.array([course.usual_start()]))[0])


@pytest.mark.parametrize(
    ("problem", "start"),
    [
        *((ExampleData(key), None) for key in EXAMPLES if key not in NOT_FOLLOWED),
        (ExampleData("two_means"), (0.6, 0.3)),
        (ExampleData("two_means", typed="0.001 3000 7"), None),
        (ExampleData("cauchy_peaks"), (0.3,)),
        (ExampleData("gamma", typed="2 3 3 4 4 5 6 7 8 10"), (12, 0.55)),
        (ExampleData("normal", typed="1e-7 3e-7 4e-7 9e-7"), None),
    ],
)
def test_the_climbs_end_where_they_do_on_the_page(printed, problem, start):
    scripts = optimiser_scripts(problem, start := start or usual_start(problem))
    assert INSTEAD not in scripts.python
    likelihood, count = Course(problem).likelihood, len(start)
    rows = np.reshape(printed(scripts), (-1, 2 * count + 2))
    for row in rows:  # the point, ℓ, |score|, then the eigenvalues
        assert row[count] == approx(likelihood.loglik_at(row[:count]), rel=1e-4)
    newton = follow(likelihood, Optimiser.NEWTON, start)
    assert len(rows) == 2 + (newton.ending in AT_A_ROOT)
    if newton.ending in AT_A_ROOT:
        assert rows[0, :count] == approx(
            newton.points[-1], rel=1e-4, abs=1e-5 * np.abs(start).max()
        )
        assert rows[0, -count:] == approx(newton.eigenvalues[-1], rel=1e-3)


def test_all_three_climb_the_opening_weibull(printed):
    problem = ExampleData("weibull")
    shape, _, scale = stats.weibull_min.fit(problem.fit().sample.values, floc=0)
    ends = np.reshape(printed(optimiser_scripts(problem, usual_start(problem))), (3, -1))
    assert ends[:, :2] == approx(np.tile([shape, scale], (3, 1)), rel=1e-3)


def test_a_script_for_another_example_says_so():
    pairs = [
        (
            interval_scripts(ExampleData("gamma"), 0.95),
            interval_scripts(ExampleData("censored"), 0.95),
        ),
        (
            sampling_scripts(SamplingStudy("threshold", "mu", 10, 100), 0.95),
            sampling_scripts(SamplingStudy("normal", "sigma2", 10, 100), 0.95),
        ),
        (
            optimiser_scripts(ExampleData("bus"), (8, 32)),
            optimiser_scripts(ExampleData("weibull"), usual_start(ExampleData("weibull"))),
        ),
    ]
    for given, opening in pairs:
        for script, usual in zip(given, opening, strict=True):
            note, rest = script.split("\n", 1)
            assert INSTEAD in note and rest == usual

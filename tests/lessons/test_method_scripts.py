"""The scripts on intervals, sampling and optimisers print the page's numbers."""

import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core import fit
from mle_core.inference import hypotheses
from mle_core.inference.scales import SAME
from mle_core.inference.simulation import coverage, moments, share_error, simulate
from mle_core.lessons.common.examples import EXAMPLES, ExampleData, SamplingStudy
from mle_core.lessons.intervals.rescaled import scales_on_offer
from mle_core.lessons.intervals.scripts import interval_scripts
from mle_core.lessons.optimisers.basins import map_basins
from mle_core.lessons.optimisers.racecourse import Course
from mle_core.lessons.optimisers.scripts import optimiser_scripts
from mle_core.lessons.sampling.growth import SIZES
from mle_core.lessons.sampling.scripts import sampling_scripts
from mle_core.scripts.climbing import discrete_in
from mle_core.search.endings import Ending
from mle_core.search.optimisers import Optimiser, follow, optimisers_for
from mle_core.search.profile import profile
from tests.support.own_models import OWN
from tests.support.scripts import LANGUAGES, lines_of

pytestmark = pytest.mark.parametrize("language", LANGUAGES)

LEVEL = 0.9
PROBLEMS = {
    **{key: ExampleData(key) for key in EXAMPLES},
    **{f"own {name}": model for name, model in OWN.items() if not discrete_in(model.fit())},
    "one success": ExampleData("bernoulli", typed="1" + " 0" * 19),
    "no successes": ExampleData("bernoulli", typed="0 0 0 0 0"),
    "no MLE": ExampleData("threshold", typed="1" + " 1" * 19),
    "tiny units": ExampleData("normal", typed="1e-7 3e-7 4e-7 9e-7"),
}


def close(expected, rel=2e-3, abs=1e-9):
    """To the three figures that the page shows."""
    return approx(list(map(float, expected)), rel=rel, abs=abs, nan_ok=True)


def a_null(result, name):
    """A value that is neither the estimate nor absurd."""
    ends = [end for end in result.profile_interval(name, 0.6) if math.isfinite(end)]
    return max(ends, key=lambda end: abs(end - result.anchor[result.likelihood.names.index(name)]))


def findings(result, name, statistic, interval, df=1):
    p_value = [stats.chi2.sf(statistic, df)] * hypotheses.follows_chi_squared(result, name)
    width = np.ptp([end for end in interval if math.isfinite(end)] or [0])
    return close([statistic, *p_value, *interval], abs=1e-5 * width + 1e-9)


def each_parameter(problem):
    return [(name, hypotheses.regular_fit(problem.fit(), name)) for name in problem.fit().free[-2:]]


TESTED = [key for key in PROBLEMS if key != "two_means"]


@pytest.mark.parametrize("key", TESTED)
def test_three_tests_and_their_intervals(language, key):
    for name, result in each_parameter(problem := PROBLEMS[key]):
        null = a_null(result, name)
        tests = hypotheses.null_tests(result, name, null)
        shown = {
            "Wald": (tests.wald[0], result.wald_interval(name, LEVEL)),
            "Likelihood ratio": (tests.likelihood_ratio[0], result.profile_interval(name, LEVEL)),
            "Score": (tests.score[0], hypotheses.score_interval(result, name, LEVEL)),
        }
        expected = {
            f"{title} statistic": findings(result, name, *found)
            for title, found in shown.items()
            if found[1]
        }
        if result.estimate:
            error = [result.standard_errors[name]] if result.standard_errors else []
            expected["estimate"] = close([result.estimate[name], *error], abs=1e-6 * abs(null))
        if result.exact_law(name):
            expected["Exact interval"] = close(result.interval(name, LEVEL))
        scripts = interval_scripts("tests", problem, name, LEVEL, (), (null,))
        assert dict(lines_of(scripts, language)) == expected


@pytest.mark.parametrize("key", TESTED)
def test_wald_on_another_scale(language, key):
    name, result = each_parameter(problem := PROBLEMS[key])[0]
    null, scales = a_null(result, name), scales_on_offer(problem, name)
    chosen = list(scales)[TESTED.index(key) % 3]
    found = dict(
        lines_of(interval_scripts("scale", problem, name, LEVEL, (chosen,), (null,)), language)
    )
    ratio = hypotheses.null_tests(result, name, null).likelihood_ratio[0]
    interval = result.profile_interval(name, LEVEL)
    assert found["Likelihood ratio statistic"] == findings(result, name, ratio, interval)
    for title, scale in ("Wald statistic", SAME), ("Wald, rewritten statistic", scales[chosen]):
        interval = hypotheses.wald_interval(result, name, LEVEL, scale)
        wald = hypotheses.wald_statistic(result, name, null, scale)
        assert found.get(title) == (interval and findings(result, name, wald, interval))


@pytest.mark.parametrize("key", [key for key in TESTED if len(PROBLEMS[key].fit().free) > 1])
def test_slice_profile_and_joint_region(language, key):
    result = (problem := PROBLEMS[key]).fit()
    name, other = result.free[-2:]
    nulls = a_null(result, name), a_null(result, other)
    scripts = interval_scripts("profile", problem, name, LEVEL, (other,), nulls[:1])
    found = dict(lines_of(scripts, language))
    held = fit(result.likelihood, fixed={other: result.estimate[other]})
    for title, fitted in ("Slice", held), ("Profile", result):
        ratio = hypotheses.null_tests(fitted, name, nulls[0]).likelihood_ratio[0]
        interval = fitted.profile_interval(name, LEVEL)
        assert found[f"{title} statistic"] == findings(result, name, ratio, interval)
    if result.covariance is not None:
        (a, b), (_, c) = result.covariance[-2:, -2:]
        assert found["correlation"] == approx([b / math.sqrt(a * c)], abs=5e-4)

    scripts = interval_scripts("joint", problem, name, LEVEL, (other,), nulls)
    *_, (_, joint), (_, first), (_, second) = lines_of(scripts, language)
    pair = {name: np.array(nulls[:1]), other: np.array(nulls[1:])}
    statistic = 2 * (result.loglik - profile(result.likelihood, pair, result.anchor)[0][0])
    calibrated = all(hypotheses.follows_chi_squared(result, each) for each in pair)
    assert joint == close([statistic, *[math.exp(-statistic / 2)] * calibrated])
    assert first + second == close([end for n in pair for end in result.profile_interval(n, LEVEL)])


def usual_start(problem):
    course = Course(problem)
    return tuple(course.starts(np.array([course.usual_start()]))[0])


@pytest.mark.parametrize(
    ("problem", "start"),
    [
        *(pytest.param(problem, None, id=key) for key, problem in PROBLEMS.items()),
        (ExampleData("two_means"), (0.6, 0.3)),
        (ExampleData("cauchy_peaks"), (0.3,)),
        (ExampleData("gamma", typed="2 3 3 4 4 5 6 7 8 10"), (12, 0.55)),
        (ExampleData("covariance"), (-1, 0, 2)),
    ],
)
def test_the_climbs_end_where_they_do_on_the_page(language, problem, start):
    start, likelihood = start or usual_start(problem), problem.fit().likelihood
    on_offer = optimisers_for(likelihood)
    found = dict(lines_of(optimiser_scripts(problem, on_offer, start), language))
    for optimiser in on_offer:
        path = follow(likelihood, optimiser, start)
        if f"{optimiser} ends at" not in found:
            assert path.steps == 0 and optimiser not in (Optimiser.NEWTON, Optimiser.BFGS)
            continue
        *point, height = found[f"{optimiser} ends at"]
        in_library = optimiser in (Optimiser.BFGS, Optimiser.NELDER_MEAD)
        ran_off = path.ending in (Ending.LOST, Ending.NO_MAXIMUM, Ending.PLATEAU)
        exact = likelihood.smooth or optimiser is Optimiser.NELDER_MEAD
        if exact and not ran_off and not (in_library and language == "r"):
            assert height == approx(path.loglik[-1], abs=5e-3), optimiser
        elif height > -math.inf and not ran_off:  # the script says that these may end elsewhere
            inside = [likelihood.loglik_at(np.array(point) * (1 + e)) for e in (-1e-10, 0, 1e-10)]
            assert height <= (problem.fit().top + 1e-6)
            assert height == approx(max(inside), abs=1e-5) or not likelihood.smooth


def test_the_share_of_starts_that_reach_the_top(language):
    problem, newton = ExampleData("two_means"), (Optimiser.NEWTON,)
    course = Course(problem)
    basins = map_basins(course.likelihood, list(newton), course.starts(course.cells(8)))
    endings = [basins.destinations[at].ending for at in basins.leads_to[Optimiser.NEWTON]]
    share = endings.count(Ending.HIGHEST) / len(endings)
    assert 0 < share < 1
    assert lines_of(optimiser_scripts(problem, newton, (0.6, 0.3), 8), language)[-1][1] == [share]


def own_study(name):
    result = OWN[name].fit()
    return SamplingStudy(OWN[name], result.free[-1], round(result.likelihood.size), 0)


STUDIES = {
    **{
        key: SamplingStudy(key, each.about, min(each.size, 30), 0)
        for key, each in EXAMPLES.items()
        if each.identified
    },
    **{f"own {name}": own_study(name) for name in OWN if name != "direct"},
    "no MLE": SamplingStudy("threshold", "mu", 20, 0, truth=(2.0, 1.0)),
    "rare": SamplingStudy("bernoulli", "p", 20, 0, truth=(0.05,)),
    "flat top": SamplingStudy("laplace", "loc", 8, 0),
    "nearly Poisson": SamplingStudy("negative_binomial", "mean", 15, 0, truth=(20.0, 4.0)),
    "wrong model": SamplingStudy("negative_binomial", "mean", 30, 0, fitted="poisson"),
    "wrong edge": SamplingStudy("beta", "upper", 30, 0, fitted="uniform"),
}
#: Python draws the page's own samples, so a few will do. R is held to the Monte Carlo error.
COUNTS = {"python": 12, "r": 100}


def check_moments(study, size, printed, language):
    # A short run seldom meets the wild estimates, so it understates its own error.
    longer = 1 if language == "python" else 8
    fits = simulate(study.experiment, size, longer * study.count, study.seed).fits
    found, limit = moments(fits.estimates(study.name)), study.experiment.limit(study.name)
    lost = 1 - fits.exists.mean()
    expected = [size, found.mean - limit.value, found.variance, lost * study.count]
    if language == "python":
        assert printed == close(
            expected, abs=2e-3 * found.variance**0.5 * (1 + found.variance**0.5)
        )
    else:  # the scripts promise "seldom more than three", and here are hundreds of comparisons
        errors = (
            0,
            found.mean_error * longer**0.5,
            found.variance_error * longer**0.5,
            1 + study.count * share_error(lost, study.count),
        )
        assert printed == [
            approx(e, abs=5 * error) for e, error in zip(expected, errors, strict=True)
        ]


@pytest.mark.parametrize("key", STUDIES)
def test_bias_variance_and_coverage(language, key):
    study = replace(STUDIES[key], count=COUNTS[language], seed=3)
    found = dict(lines_of(sampling_scripts("many", study, LEVEL), language))
    check_moments(study, study.size, found["n"], language)
    for bound in found.get("Cramer-Rao bound", [])[:1]:
        assert [bound] == close([study.experiment.limit(study.name).claimed / study.size])

    run = simulate(study.experiment, study.size, study.count, study.seed, study.name)
    found = dict(lines_of(sampling_scripts("coverage", study, LEVEL), language))
    for title, tests in ("Wald", run.wald), ("profile", run.likelihood_ratio):
        share = coverage(tests, LEVEL)
        slack = 1e-9 if language == "python" else 5 * share.error
        assert found.get(f"coverage of {title} intervals", [0])[:1] == approx(
            [share.value], abs=slack
        )


def test_samples_one_by_one(language):
    study = SamplingStudy("censored", "mean", 5, 100, seed=7)
    rows = np.array([row for _, row in lines_of(sampling_scripts("one", study, LEVEL), language)])
    estimates = simulate(study.experiment, study.size, 100, study.seed).fits.estimates("mean")
    assert np.isnan(estimates).any() and list(rows[:, 0]) == list(range(1, 101))
    assert rows[-1, 2] == approx(np.nanmean(estimates), abs=5 * moments(estimates).mean_error)
    if language == "python":
        assert list(rows[:, 1]) == close(estimates)
        assert list(rows[-1, 2:4]) == close([np.nanmean(estimates), np.nanstd(estimates, ddof=1)])


def test_growing_samples(language):
    study = SamplingStudy("exponential", "mean", 10, COUNTS[language])
    lines = lines_of(sampling_scripts("growth", study, LEVEL), language)
    rows, bounds = (
        [n for words, n in lines if words == each] for each in ("n", "Cramer-Rao bound")
    )
    for size, row, bound in zip(SIZES, rows, bounds, strict=True):
        check_moments(study, size, row, language)
        assert bound[:1] == close([9 / size])

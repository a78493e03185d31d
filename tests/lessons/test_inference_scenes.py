"""What the browser will show on the lessons about intervals, sampling and optimisers."""

import numpy as np
import pytest
from scipy import stats

from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.inference.hypotheses import null_tests, wald_interval
from mle_core.lessons.common.examples import EXAMPLES, ExampleData, SamplingStudy
from mle_core.lessons.intervals.nuisance import joint_region_scene, slice_or_profile_scene
from mle_core.lessons.intervals.rescaled import rescaled_scene, scales_on_offer
from mle_core.lessons.intervals.three_tests import three_tests_scene
from mle_core.lessons.optimisers.race import race, start_map
from mle_core.lessons.sampling.coverage import coverage_scene
from mle_core.lessons.sampling.distribution import distribution_scene
from mle_core.lessons.sampling.growth import growth_scene
from mle_core.lessons.sampling.one_at_a_time import one_at_a_time_scene
from mle_core.search.endings import Ending
from mle_core.search.optimisers import GENERAL, Optimiser
from tests.support.scenes import shown

IDENTIFIED = [key for key, example in EXAMPLES.items() if example.identified]
REGULAR = [key for key in IDENTIFIED if key not in ("bus", "pareto", "laplace")]
NOT_DRAGGED = float("inf")


def p_value(card, state, dragging=False):
    return evaluate(card.headline.values[0].options[0].values[0], state, dragging)


def findings(scene, **state):
    return [f"{shown(card.headline, state)} | {shown(card.detail, state)}" for card in scene.cards]


@pytest.mark.parametrize("key", REGULAR)
def test_the_dragged_p_values_are_the_tests_own(key):
    name, problem = EXAMPLES[key].about, ExampleData(key)
    result, scene = problem.fit(), three_tests_scene(problem, name, 0.95)
    for null in result.interval(name, 0.85):
        tests = null_tests(result, name, null)
        exact = stats.chi2.sf([tests.wald, tests.likelihood_ratio, tests.score], 1).ravel()
        for dragging, error in ((True, 5e-3), (False, 1e-9)):
            live = [p_value(card, {name: null}, dragging) for card in scene.cards]
            assert live == pytest.approx(exact, rel=error)


def test_only_wald_changes_with_the_scale():
    in_mean, in_rate, ratio = findings(
        rescaled_scene(ExampleData("censored"), "mean", 0.95, "reciprocal"), mean=6
    )
    assert in_mean.startswith("p-value 0.049: rejected")
    assert in_rate.startswith("p-value 0.28: not rejected")
    assert ratio.endswith("β from 1.56 to 8.41")


@pytest.mark.parametrize("sign", [1, -1])
def test_a_one_sided_interval_fills_a_fair_part_of_its_picture(sign):
    problem = ExampleData("threshold", typed=f"{sign} " * 20)
    axis = three_tests_scene(problem, "mu", 0.95).panels[-1].x
    low, high = np.clip(problem.fit().interval("mu", 0.95), axis.low, axis.high)
    assert high - low > axis.span / 5


def test_a_normal_means_slice_and_profile_intervals():
    x = np.array([15, 21, 14, 23, 29, 17, 15, 18])
    scene = slice_or_profile_scene(
        ExampleData("normal", typed=" ".join(map(str, x))), "mu", 0.95, "sigma2"
    )
    cut = stats.chi2.ppf(0.95, 1) / 8
    for card, half in zip(scene.cards, x.std() * np.sqrt([cut, np.expm1(cut)]), strict=False):
        assert card.headline == f"μ from {19 - half:.3g} to {19 + half:.3g}"


@pytest.mark.parametrize(
    ("shape", "scale", "lesson"),
    [
        (2.9, 2.0, "Neither rejects"),
        (4.5, 3.5, "not the two together"),
        (1.55, 4.0, "though an interval rejects"),
        (5.5, 5.0, "Both reject"),
    ],
)
def test_the_box_and_the_region_disagree_both_ways(shape, scale, lesson):
    scene = joint_region_scene(ExampleData("gamma"), "shape", 0.95, "scale")
    assert lesson in findings(scene, shape=shape, scale=scale)[2]


def test_one_at_a_time_counts_up_the_samples_drawn_so_far():
    study = SamplingStudy("threshold", "mu", 5, 100, truth=(1.0, 1.0))
    below = (next(study.experiment.samples(5, 30, 0)) < 0).sum(axis=1)
    usable = below[(below > 0) & (below < 5)]
    scene = one_at_a_time_scene(study)
    _, so_far, missing = findings(scene, sample=30)
    assert so_far.startswith(f"mean {-stats.norm.ppf(usable / 5).mean():.3g} ")
    assert missing.startswith(f"{30 - len(usable)} of 30 ")
    assert "given that an MLE exists" in scene.cards[1].title
    assert findings(scene, sample=1 + np.argmin(below))[0].startswith("No MLE")


@pytest.mark.parametrize("key", ["normal", "threshold", "bernoulli", "poisson"])
def test_the_histogram_is_a_density(key):
    example = EXAMPLES[key]
    scene = distribution_scene(SamplingStudy(key, example.about, example.size, 2000))
    left, _, right, heights = scene.panels[0].marks[0].coordinates
    assert (right - left) @ heights == pytest.approx(1, abs=0.01)


def test_the_uniforms_variance_falls_like_one_over_n_squared():
    variances = growth_scene(SamplingStudy("bus", "upper", 8, 400)).panels[1].marks[-1]
    log_n, log_variance = variances.coordinates
    assert np.polyfit(log_n[2:], log_variance[2:], 1)[0] == pytest.approx(-2, abs=0.15)


@pytest.mark.parametrize("size", [None, 2])
@pytest.mark.parametrize("key", IDENTIFIED)
def test_every_example_can_be_drawn(key, size):
    example, problem = EXAMPLES[key], ExampleData(key, size=size)
    name, study = example.about, SamplingStudy(key, example.about, size or example.size, 20)
    scale = next(iter(scales_on_offer(problem, name)))
    scenes = [
        three_tests_scene(problem, name, 0.95),
        rescaled_scene(problem, name, 0.95, scale),
        one_at_a_time_scene(study),
        distribution_scene(study),
    ]
    if size is None:
        scenes.append(coverage_scene(study, 0.95))
        for other in example.free.keys() - {name}:
            scenes += [
                build(problem, name, 0.95, other)
                for build in (slice_or_profile_scene, joint_region_scene)
            ]
    for scene in scenes:
        assert sum(handle.main for panel in scene.panels for handle in panel.handles) == 1
        assert b"nan%" not in pack(scene).json


@pytest.mark.parametrize("values", ["0 0 0", "1 1 1"])
@pytest.mark.parametrize("scale", ["logit", "log", "reciprocal"])
def test_an_estimate_on_an_edge_has_no_wald_test_on_any_scale(values, scale):
    scene = rescaled_scene(ExampleData("bernoulli", typed=values), "p", 0.95, scale)
    assert [card.headline for card in scene.cards[:2]] == ["No such test"] * 2


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_race_opens_on_a_start_that_something_can_climb_from(key):
    dragged = (NOT_DRAGGED,) * min(2, len(EXAMPLES[key].free))
    paths = race(ExampleData(key), GENERAL, dragged).paths
    assert all(path.ending != Ending.CANNOT_START for path in paths)
    assert max(path.loglik[-1] for path in paths) > paths[0].loglik[0] + 0.5


def test_newton_reaches_an_exponential_mean_only_from_below_twice_it():
    """ℓ″ changes sign at 2x̄, and beyond it Newton's step points away."""
    problem = ExampleData("exponential", typed="1 2 3 6")
    basins = start_map(problem, (Optimiser.NEWTON,))
    ends = [basins.destinations[i].ending for i in basins.leads_to[Optimiser.NEWTON]]
    (start,) = (
        v
        for v in race(problem, (Optimiser.NEWTON,), (1.0,), basins).scene.variables
        if v.name == "mean"
    )
    starts = start.low + (start.high - start.low) * (np.arange(len(ends)) + 0.5) / len(ends)
    assert ends == [Ending.HIGHEST if at < 6 else Ending.LOST for at in starts]


def test_a_hidden_answer_hides_the_intervals():
    panel = three_tests_scene(ExampleData("censored"), "mean", 0.95).panels[-1]

    def roles(answer):
        return {mark.role for mark in panel.marks if evaluate(mark.when, {"answer": answer})}

    assert roles(0) == {"guide", "probe"}
    assert roles(1) - roles(0) == {"first", "second", "third"}


def test_an_interval_far_from_zero_shows_its_width():
    x = np.array([1000.1, 1000.3, 1000.2, 1000.6])
    scene = three_tests_scene(ExampleData("normal", typed=" ".join(map(str, x))), "mu", 0.95)
    low, high = findings(scene)[0].split("Interval:")[1].split("to")
    assert [float(low), float(high)] == pytest.approx(
        stats.norm.interval(0.95, x.mean(), x.std() / 2), abs=0.005
    )
    assert "μ = 1000.3," in scene.readouts[1].text


@pytest.mark.parametrize("size", [0.7, 1.0, 1.54, 4.0])
def test_p_values_are_right_where_the_profile_never_peaks(size):
    x, problem = [2, 3, 2, 3], ExampleData("negative_binomial", typed="2 3 2 3")
    at_null = stats.nbinom.logpmf(x, size, size / (size + 2.5)).sum()
    ratio = stats.chi2.sf(2 * (stats.poisson.logpmf(x, 2.5).sum() - at_null), 1)
    score = stats.chi2.sf(null_tests(problem.fit(), "size", size).score[0], 1)
    cards = three_tests_scene(problem, "size", 0.95).cards[1:]
    cards += rescaled_scene(problem, "size", 0.95, "log").cards[2:]
    live = [p_value(card, {"size": size}, dragging=True) for card in cards]
    assert live == pytest.approx([ratio, score, ratio], rel=0.03)


def test_one_of_two_maxima_is_not_called_the_estimate():
    scene = three_tests_scene(ExampleData("cauchy_peaks", typed="-5 5"), "loc", 0.95)
    assert scene.readouts[1].text.startswith("One of the maxima")


def test_a_corners_interval_is_not_called_95_per_cent():
    assert "not 95%" in three_tests_scene(ExampleData("bus"), "upper", 0.95).panels[-1].title


def test_estimates_that_are_all_equal_have_no_spread():
    """Of two lifetimes, only a count of one gives an MLE."""
    study = SamplingStudy("censored", "mean", 2, 1000)
    assert findings(one_at_a_time_scene(study))[1].endswith("deviation is 0.")
    assert findings(distribution_scene(study))[1].startswith("0 ± 0 | 0 times")


def test_the_running_coverage_stays_in_its_picture():
    study = SamplingStudy("bernoulli", "p", 20, 1000, truth=(0.05,))
    tally = coverage_scene(study, 0.95).panels[-1]
    heights = np.hstack([m.coordinates[1] for m in tally.marks if m.kind in ("line", "area")])
    assert tally.y.low < heights.min() and heights.max() <= 100


def test_the_regular_parameter_of_an_irregular_family_has_all_three_tests():
    x = np.array([1.2, 3.4, 1.7, 2.2, 5.9, 4.1])
    typed, root = " ".join(map(str, x)), np.sqrt(len(x))
    shape, scale = 1 / np.log(x / x.min()).mean(), np.abs(x - np.median(x)).mean()
    for key, name, estimate in ("pareto", "shape", shape), ("laplace", "scale", scale):
        wald, _, score = three_tests_scene(ExampleData(key, typed=typed), name, 0.95).cards
        z = (estimate - 2) / (estimate / root)
        assert p_value(wald, {name: 2}) == pytest.approx(2 * stats.norm.sf(abs(z)))
        z = root * (1 - 2 / estimate if key == "pareto" else estimate / 2 - 1)
        assert p_value(score, {name: 2}) == pytest.approx(2 * stats.norm.sf(abs(z)))
    assert (
        three_tests_scene(ExampleData("pareto"), "minimum", 0.95).cards[0].headline
        == "No such test"
    )


@pytest.mark.parametrize("factor", [-1e9, -1, -1e-6, 1e-6, 1, 1e9])
def test_every_new_scale_gives_an_interval_round_the_estimate(factor):
    x = factor * np.array([10, 11, 9, 12, 10])
    problem = ExampleData("normal", typed=" ".join(map(str, x)))
    for scale in scales_on_offer(problem, "mu").values():
        low, high = wald_interval(problem.fit(), "mu", 0.95, scale)
        assert x.min() < low < x.mean() < high < x.max()


@pytest.mark.parametrize("null", [-40.0, 7.25, 1e6])
def test_any_null_value_is_on_the_axis_and_tested_exactly(null):
    x = np.array([1.2, 3.4, 0.7, 2.2, 5.9, 4.1])
    problem = ExampleData("normal", typed=" ".join(map(str, x)))
    expected = stats.chi2.sf(len(x) * np.log1p((x.mean() - null) ** 2 / x.var()), 1)
    for scene, card in [
        (three_tests_scene(problem, "mu", 0.95, null), lambda cards: cards[1].headline),
        (rescaled_scene(problem, "mu", 0.95, "arctan", null), lambda cards: cards[2].headline),
        (
            slice_or_profile_scene(problem, "mu", 0.95, "sigma2", null),
            lambda cards: cards[1].detail,
        ),
    ]:
        (variable,) = (each for each in pack(scene).variables if each.name == "mu")
        assert variable.low < null < variable.high
        tested = card(scene.cards).values[0].options[0].values[0]
        assert evaluate(tested, {"mu": null}) == pytest.approx(expected, rel=1e-6)

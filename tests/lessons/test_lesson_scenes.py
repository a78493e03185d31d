"""What the worked lessons' pictures claim, held against the data that they show."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from mle_core.figures.live import evaluate
from mle_core.lessons.bus.arrivals import Arrivals
from mle_core.lessons.bus.scenes import bus_scene
from mle_core.lessons.censored import inspection
from mle_core.lessons.censored.inspection import Count, Inspection
from mle_core.lessons.censored.scenes import levels_scene, timing_scene
from mle_core.lessons.covariance import cloud as covariance
from mle_core.lessons.covariance.search_scene import View, covariance_scene
from mle_core.lessons.invariance.induced import FUNCTIONS, Induced
from mle_core.lessons.invariance.scenes import invariance_scene
from mle_core.lessons.normal.peak import peak_scene
from mle_core.lessons.normal.variants import SPREADS, VARIANTS, NormalFit
from mle_core.lessons.threshold.scenes import cost_scene, linked_scene, ridge_scene
from mle_core.lessons.threshold.signs import Signs

ON_A_LINE = np.array([[1, 2.5], [2, 4], [3, 5.5], [4, 7], [6, 10]])


def named(scene):
    return {mark.name: mark for panel in scene.panels for mark in panel.marks}


def inspected(at, times=inspection.EXAMPLE):
    return Inspection.read(times, at)


def searched(rows, indices=(0, 1)):
    cloud, start = covariance.Cloud(rows), (1.0, 0.0, 1.0)
    return covariance_scene(cloud, View(indices), start, cloud.search(start, False), None)


@pytest.mark.parametrize(("negatives", "at", "peaked"), [(6, 3, 1), (0, 0.2, 0), (20, 10, 0)])
def test_only_a_peak_has_a_95_percent_interval(negatives, at, peaked):
    for scene in linked_scene(Signs(negatives, 20), None), levels_scene(inspected(at), False):
        assert ("approximate 95% interval" in named(scene)) == peaked


@pytest.mark.parametrize("negatives", [0, 1, 6, 10, 20])
def test_the_probe_opens_on_the_slices_when_sigma_is_unknown(negatives):
    for panel in ridge_scene(Signs(negatives, 20), None).panels[-2:]:
        assert panel.y.low < evaluate(panel.handles[0].y) < 0


def test_the_cost_of_signs_mentions_no_shading():
    verdict, _, best = cost_scene(Signs(6, 20)).cards
    assert "shaded" not in verdict.detail
    assert f"{2 / np.pi:.1%}" in best.headline


@pytest.mark.parametrize("at", [0.01, 3, 40, 1e6])
def test_the_best_time_to_look_opens_on_the_time_typed(at):
    assert evaluate(timing_scene(inspected(at)).panels[0].handles[0].x) == approx(at)


def test_a_mean_life_that_has_no_estimate_is_called_a_guess():
    assert "no estimate" in timing_scene(inspected(3, "5+, 6+, 7+")).cards[1].detail


def test_the_best_survival_curve_passes_through_the_share_still_going():
    drawn = named(levels_scene(inspected(3), False))
    assert list(map(evaluate, drawn["4 still going"].coordinates)) == [3, 0.4]
    assert np.interp(3, *map(evaluate, drawn["best fit"].coordinates)) == approx(0.4, abs=1e-3)


def test_the_window_round_identical_arrivals_opens_whole():
    scene = bus_scene(Arrivals.read("5:15, 5:15"))
    assert evaluate(named(scene)["your window"].coordinates[3]) < scene.panels[0].y.high


def test_a_jump_of_g_is_not_hidden_by_rounding():
    # The fractional part of 3 × 0.3333 is 0.9999.
    assert (
        invariance_scene(Induced(FUNCTIONS["sawtooth"], 1, 3))
        .cards[2]
        .headline.endswith("g(1/3) = 0")
    )


def test_points_on_a_line_get_no_region_and_no_refused_start():
    assert "95%" not in searched(ON_A_LINE, (0, 1, 2)).columns[1].panels[0].title
    assert not [mark for mark in searched(ON_A_LINE).panels[1].marks if mark.symbol == "x"]


def test_for_points_on_a_line_only_one_spot_on_the_wall_is_high():
    (s11, s12), (_, s22) = np.cov(ON_A_LINE.T, bias=True)

    def near_the_wall(covariance, gap):
        sigma = [[covariance**2 / s22 + gap, covariance], [covariance, s22]]
        return stats.multivariate_normal(ON_A_LINE.mean(axis=0), sigma).logpdf(ON_A_LINE).sum()

    assert near_the_wall(s12, 1e-6) > near_the_wall(s12, 1e-3) > 0
    assert near_the_wall(0.9 * s12, 1e-6) < near_the_wall(0.9 * s12, 1e-3) < 0
    (arrow,) = (mark for mark in searched(ON_A_LINE).panels[1].marks if mark.kind == "arrow")
    assert arrow.coordinates[2:] == approx((s11, s12), rel=0.1)


def test_eigenvectors_point_away_from_the_search():
    rows = covariance.EXAMPLE.values
    inverse = np.linalg.inv(np.cov(rows.T, bias=True))
    steps = [inverse @ each for each in ([[1, 0], [0, 0]], [[0, 1], [1, 0]])]
    information = np.array([[np.trace(a @ b) for a in steps] for b in steps])
    arrows = [mark for mark in searched(rows).panels[1].marks if mark.kind == "arrow"]
    assert len(arrows) == 2
    for arrow in arrows:
        peak, tip = np.reshape(arrow.coordinates, (2, 2))
        ratios = information @ (tip - peak) / (tip - peak)
        assert ratios[0] == approx(ratios[1])
        assert tip[1] > peak[1]  # The search comes from below.


def card_words(scene):
    return " ".join(f"{card.headline} {card.detail}" for card in scene.cards).replace("\xa0", " ")


def test_the_first_screen_holds_all_three_estimates_of_a_mean_life():
    words = card_words(levels_scene(inspected(3), False))
    for estimate in -3 / np.log(0.4), (8.2 + 4 * 3) / 6, 32 / 10:
        assert f"β = {estimate:.4g}" in words


def test_a_count_alone_gives_its_estimate_and_no_other():
    words = card_words(levels_scene(Count(5, 40, 13), False))
    assert f"β = {-5 / np.log(27 / 40):.4g}" in words and words.count("β =") == 1


def test_the_first_screen_holds_the_mean_arrival_and_its_spread():
    words = card_words(bus_scene(Arrivals.read("5:14 PM, 5:20 PM, 5:30 PM")))
    assert "5:22" in words and f"{16 / 12**0.5:.4g} minutes" in words


@pytest.mark.parametrize(
    ("spread", "expected"),
    [("sigma2", "σ² = 9"), ("sigma", "σ = 3"), ("log_sigma", f"ln σ = {np.log(3):.4g}")],
)
def test_the_normals_estimate_is_written_as_its_axis_is(spread, expected):
    scene = peak_scene(NormalFit.read(VARIANTS["normal"], "1 7 1 7 1 7 1 7"), SPREADS[spread])
    assert f"μ = 4, {expected} " in card_words(scene)
    error = {"sigma2": 9 / 2, "sigma": 3 / 4, "log_sigma": 1 / 4}[spread]
    assert scene.cards[1].detail.endswith(f", {error:.3g}")

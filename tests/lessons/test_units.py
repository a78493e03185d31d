"""No verdict changes with the data's units or origin, where the model allows that change."""

import re
from functools import cache, partial

import numpy as np
import pytest

from mle_core.figures.packing import pack
from mle_core.lessons.censored.inspection import Inspection
from mle_core.lessons.censored.scenes import levels_scene, timing_scene, weibull_scene
from mle_core.lessons.common.examples import ExampleData
from mle_core.lessons.covariance.cloud import Cloud
from mle_core.lessons.covariance.search_scene import View, covariance_scene
from mle_core.lessons.cramer_rao import bound
from mle_core.lessons.cramer_rao.straight_score import score_scene
from mle_core.lessons.intervals.nuisance import joint_region_scene, slice_or_profile_scene
from mle_core.lessons.intervals.rescaled import rescaled_scene, scales_on_offer
from mle_core.lessons.intervals.three_tests import three_tests_scene
from mle_core.lessons.normal.curvature import curvature_scene
from mle_core.lessons.normal.peak import peak_scene
from mle_core.lessons.normal.proof import proof_scene
from mle_core.lessons.normal.variants import SPREADS, VARIANTS, NormalFit
from mle_core.lessons.optimisers.race import race
from mle_core.lessons.roots.maps import map_scene
from mle_core.lessons.roots.stack import line_scene
from mle_core.lessons.roots.survey import Survey
from mle_core.lessons.start.guessing import guessing_scene
from mle_core.lessons.start.weighing import Weighing
from mle_core.lessons.sufficiency.scenes import sum_scene, window_scene
from mle_core.lessons.sufficiency.twins import SameRange, SameSum
from mle_core.search.optimisers import Optimiser
from tests.support.scenes import shown

#: Below 1, because the lessons on roots take values up to 1e9.
X = np.array([0.12, 0.34, 0.07, 0.22, 0.59, 0.41, 0.93])
Y = np.array([0.31, 0.42, 0.18, 0.15, 0.77, 0.38, 0.64])
#: Each change is (factor, shift).
SCALED = [(1e-6, 0), (1e9, 0)]
SHIFTED = [(1, 9e8), (-1, -1e4)]
ANY = [*SCALED, *SHIFTED, (-1e6, 0)]


def typed(values):
    return " ".join(f"{value:.15g}" for value in values)


def verdicts(scene):
    """Each card's tone and headline, without its numbers."""
    pack(scene)
    number = r"[-−+]?\d[\d.]*(e[-+]\d+|×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
    return [(card.tone, re.sub(number, "#", shown(card.headline))) for card in scene.cards]


def weighing(change):
    return verdicts(guessing_scene(Weighing.read(typed(change(X)))))


def normal(build, variant, spread, change):
    return verdicts(build(NormalFit.read(VARIANTS[variant], typed(change(X))), SPREADS[spread]))


def covariance(view, change):
    cloud, start = Cloud(change(np.column_stack([X, Y]))), (1.0, 0.0, 1.0)
    trail = cloud.search(start, view.log_cholesky)
    return verdicts(covariance_scene(cloud, view, start, trail, None))


def censored(build, at, change):
    return verdicts(build(Inspection.read(typed(change(X)), change(at))))


def sufficiency(key, change):
    if key == "window":
        return verdicts(window_scene(SameRange.read(typed(change(X)))))
    return verdicts(sum_scene(SameSum.read(key, typed(change(X)))))


def roots(key, spread, change):
    survey = Survey.read(key, typed(change(spread * X)))
    return verdicts((map_scene if key == "mixture" else line_scene)(survey)), survey.census


def cramer_rao(key, change):
    example = bound.EXAMPLES[key]
    return verdicts(score_scene(example, example.read(typed(change(X)))))


def intervals(key, name, other, change):
    """The decisions on a null value that moves with the data: the end of a 70% interval."""
    problem = ExampleData(key, typed=typed(change(X)))
    result = problem.fit()
    ends = result.interval(name, 0.7)
    state = {name: ends[name in ("mu", "loc") and key != "lognormal" and change(1) < change(0)]}
    scenes = [
        three_tests_scene(problem, name, 0.95),
        rescaled_scene(problem, name, 0.95, next(iter(scales_on_offer(problem, name)))),
    ]
    decisions = [shown(card.headline, state) for card in (*scenes[0].cards, *scenes[1].cards[::2])]
    if other:
        state[other] = result.estimate[other]
        profile = slice_or_profile_scene(problem, name, 0.95, other)
        decisions += [shown(card.detail, state) for card in profile.cards]
        decisions.append(
            shown(joint_region_scene(problem, name, 0.95, other).cards[2].headline, state)
        )
    return decisions


def optimisers(key, change):
    """Newton's method and scoring are the two whose steps do not depend on the units."""
    problem = ExampleData(key, typed=typed(change(X)))
    start = tuple(1.2 * value for value in problem.fit().theta)
    return [
        path.ending for path in race(problem, (Optimiser.NEWTON, Optimiser.SCORING), start).paths
    ]


LESSONS = {
    "start": (weighing, [(-1, 9e4)]),
    "normal peak": (partial(normal, peak_scene, "normal", "sigma2"), ANY),
    "normal curvature": (partial(normal, curvature_scene, "normal", "sigma"), ANY),
    "normal proof": (partial(normal, proof_scene, "normal", "log_sigma"), ANY),
    "lognormal": (partial(normal, peak_scene, "lognormal", "sigma2"), SCALED),
    "covariance raw": (partial(covariance, View((0, 1))), ANY),
    "covariance 3-D": (partial(covariance, View((0, 1, 2), log_cholesky=True)), ANY),
    "censored": (partial(censored, partial(levels_scene, simulated=False), 0.4), SCALED),
    "censored early": (partial(censored, partial(levels_scene, simulated=False), 0.01), SCALED),
    "censored timing": (partial(censored, timing_scene, 0.4), SCALED),
    **{
        f"weibull {level}": (
            partial(censored, partial(weibull_scene, level=level, simulated=False), 0.4),
            SCALED,
        )
        for level in ("count", "up to M")
    },
    **{
        f"sufficiency {key}": (partial(sufficiency, key), changes)
        for key, changes in {
            "normal": ANY, "exponential": SCALED, "cauchy": SHIFTED, "window": SHIFTED
        }.items()
    },
    **{
        f"roots {key}": (partial(roots, key, spread), changes)
        for key, spread, changes in [
            ("normal", 1, ANY), ("exponential", 1, SCALED), ("uniform", 1, SCALED),
            ("cauchy", 30, SHIFTED), ("mixture", 8, SHIFTED),
        ]
    },
    **{
        f"cramer-rao {key}": (partial(cramer_rao, key), changes)
        for key, changes in {
            "normal": ANY, "variance": ANY, "cauchy": SHIFTED,
            "exponential": SCALED, "rate": SCALED, "uniform": SCALED,
        }.items()
    },
    **{
        f"intervals {key} {name}": (partial(intervals, key, name, other), changes)
        for key, name, other, changes in [
            ("normal", "mu", "sigma2", ANY), ("normal", "sigma2", None, ANY),
            ("logistic", "loc", None, ANY), ("laplace", "scale", None, ANY),
            ("cauchy", "loc", None, ANY), ("exponential", "mean", None, SCALED),
            ("gamma", "scale", "shape", SCALED), ("weibull", "scale", None, SCALED),
            ("pareto", "shape", None, SCALED), ("lognormal", "mu", None, SCALED),
        ]
    },
    **{f"optimisers {key}": (partial(optimisers, key), SCALED) for key in ("exponential", "gamma")},
}  # fmt: skip


@cache
def as_typed(lesson):
    return LESSONS[lesson][0](lambda x: x)


@pytest.mark.parametrize(
    ("lesson", "factor", "shift"),
    [(lesson, *change) for lesson, (_, changes) in LESSONS.items() for change in changes],
)
def test_no_verdict_changes_with_the_units(lesson, factor, shift):
    assert LESSONS[lesson][0](lambda x: factor * x + shift) == as_typed(lesson)

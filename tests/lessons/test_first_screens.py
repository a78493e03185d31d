"""What every lesson opens with, and that the curves put there for a phone are the true ones."""

from urllib.parse import parse_qsl

import numpy as np
import pytest
from scipy import stats

from mle_core.course import LESSONS, lesson_at
from mle_core.figures.live import evaluate
from mle_core.lessons.controls import Field
from mle_core.lessons.estimators.contests import Trials
from mle_core.lessons.stage import stage_of
from tests.support.scenes import drawn

YEARS = "year,y\n1990,3\n1995,5\n2000,6\n2005,9\n2010,9.5\n2020,14"


def leading(scene, part):
    (panel,) = (each for each in scene.panels if each.leads == part)
    return panel


def curve_of(panel, **state):
    (line,) = (mark for mark in panel.marks if (mark.kind, mark.role) == ("line", "likelihood"))
    return [evaluate(each, state) for each in line.coordinates]


@pytest.mark.parametrize(
    "lesson", [each for each in LESSONS if each.name != "practice"], ids=lambda each: each.name
)
def test_the_data_and_the_likelihood_lead_after_a_few_controls(lesson):
    stage, scene = drawn(lesson, {})
    assert leading(scene, "data").marks and leading(scene, "likelihood").handles
    assert sum(isinstance(each, Field) for each in stage.form.row.items) <= 4


def test_a_simulated_samples_curve_is_its_own_loglik():
    _, scene = drawn(lesson_at("sampling"), {})
    dots = next(mark for mark in leading(scene, "data").marks if mark.name == "data")
    for number in 1, 60:
        x = evaluate(dots.coordinates[0], {"sample": number})
        variances, curve = curve_of(leading(scene, "likelihood"), sample=number)
        seen = curve > -8
        expected = stats.norm.logpdf(x, x.mean(), np.sqrt(variances[seen, None])).sum(axis=1)
        top = stats.norm.logpdf(x, x.mean(), x.std()).sum()
        assert seen.sum() > 20 and curve[seen] == pytest.approx(expected - top, abs=0.01)


@pytest.mark.parametrize("model", ["uniform", "normal", "gamma", "laplace", "cauchy", "pairs"])
def test_each_contests_loglik_peaks_at_its_mle(model):
    trials = Trials(model, seed=1)
    best = trials.contest.estimates(trials.contest.rivals[0], trials.rows[:1, :15])[0]
    assert trials.loglik(15, best + np.array([-1e-3, 0, 1e-3])).argmax() == 1


@pytest.mark.parametrize(
    "link",
    [
        {"data": YEARS, "x": "2", "covariates": "1"},
        {"data": "98, 99, 100, 101, 103, 97, 102", "model": "gamma"},  # a ridge that curves
    ],
)
def test_a_slice_through_a_thin_ridge_shows_its_crest_and_holds_the_probe(link):
    _, scene = drawn(lesson_at("fit"), link | {"source": "paste"})
    for panel in scene.panels[-2:]:
        x, curve = curve_of(panel)
        assert (curve > panel.y.low).sum() > 10 and abs(x[curve.argmax()]) < 0.1 * panel.x.span
        (handle,) = panel.handles
        at_probe = np.interp(evaluate(handle.x), x, curve)
        assert at_probe == pytest.approx(evaluate(handle.y), abs=0.1)


@pytest.mark.parametrize(
    ("path", "view", "untrue"),
    [
        ("threshold", "ridge", "standard deviation 1"),
        ("censored", "weibull", "exponential"),
        ("censored", "ridge", "exponential"),
        ("estimators", "bootstrap", "several rules"),
    ],
)
def test_the_question_is_about_the_model_in_view(path, view, untrue):
    usual, own = (stage_of(lesson_at(path), link).form.question for link in ({}, {"view": view}))
    assert untrue in usual and untrue not in own


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda each: each.name)
def test_the_benchmarks_large_link_is_accepted_and_read(lesson):
    """A refused link, or one whose number is ignored, would be timed as very quick."""
    first, second = (dict(parse_qsl(lesson.large_link.format(each))) for each in (1, 2))
    assert stage_of(lesson, first).error is None
    assert lesson.settings(lesson.form(first)) != lesson.settings(lesson.form(second))

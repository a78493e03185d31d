import numpy as np
import pytest
import sympy as sp
from scipy import stats

from mle_core import Sample
from mle_core.figures.live import evaluate
from mle_core.lessons.common import one_parameter
from mle_core.lessons.roots.stack import line_scene, surveyed
from mle_core.lessons.roots.survey import EXAMPLES, Survey, logit_loglik
from mle_core.models import FAMILIES

MODELS = [
    each for each in vars(one_parameter).values() if isinstance(each, one_parameter.OneParameter)
]


@pytest.mark.parametrize("model", MODELS, ids=lambda model: model.title)
def test_derived_derivatives_agree_with_the_family(model):
    family, t, h = FAMILIES[model.family], 0.8, 1e-4
    x = np.array([1.0, 0, 1]) if family.discrete else np.array([0.1, 0.35, 0.6])
    below, at, above = (family.loglik(model.theta(t + step), Sample(x)) for step in (-h, 0, h))
    assert model.loglik(t, x) == pytest.approx(at)
    assert model.score(t, x) == pytest.approx((above - below) / (2 * h), rel=1e-6)
    assert model.second_derivative(t, x) == pytest.approx((above - 2 * at + below) / h**2, rel=1e-5)
    population = family.quantile((np.arange(200_000) + 0.5) / 200_000, model.theta(t))
    assert model.information(t) == pytest.approx(
        np.mean(model.score(t, population[:, None]) ** 2), rel=2e-3
    )


@pytest.mark.parametrize(
    ("key", "text", "applying", "proved", "headline", "how"),
    [
        ("cauchy", EXAMPLES["cauchy"], {1, 2}, True, "MLE: θ = −7.595", "all 7 roots"),
        ("cauchy", "-1, 1", {1}, True, "MLE: θ = 0", "must be this root"),
        ("cauchy", "-5, 5", {1, 2}, True, "MLEs: θ = −4.899 and 4.899", "all 3 roots"),
        ("cauchy", "0, 1", {1, 2, 4}, True, "MLE: θ = 0.5", "by statement 4."),
        ("normal", "1, 4", {1, 2, 3, 4}, True, "MLE: μ = 2.5", "3 and by statement 4"),
        ("exponential", "1, 4", {1, 2, 4}, True, "MLE: β = 2.5", "Proved by statement 4."),
        ("uniform", "1, 4", set(), True, "MLE: θ = 4", "corner"),
        ("mixture", EXAMPLES["mixture"], {1, 2}, False, "(1.987, −1.987)", "not proved"),
        ("mixture", "-1, 1", {1}, False, "(0, 0)", "not proved"),
        ("logit", "", {1, 2}, False, "No MLE", "higher than the only root"),
    ],
)
def test_the_checklist_claims_just_what_holds(key, text, applying, proved, headline, how):
    survey = Survey.read(key, text)
    assert {number for number, check in enumerate(survey.checks, 1) if check.applies} == applying
    assert survey.conclusion.proved is proved
    assert headline in survey.conclusion.headline and how in survey.conclusion.how


def test_the_one_success_model_has_one_root_and_it_is_not_the_top():
    a, b = sp.symbols("a b", real=True)
    logit = -(a**2) - b**2 * (1 + a) ** 3
    assert sp.solve([logit.diff(a), logit.diff(b)], (a, b)) == [(0, 0)]
    assert sp.hessian(-sp.log(1 + sp.exp(-logit)), (a, b)).subs({a: 0, b: 0}) == -sp.eye(2)
    (root,) = Survey.read("logit", "").roots
    assert (root.eigenvalues, round(root.loglik, 6)) == ((-1, -1), -0.693147)
    assert logit_loglik(-3, 2) == pytest.approx(-1e-10, rel=0.03)


def test_scipy_stops_on_a_peak_a_quarter_as_likely():
    survey = Survey.read("cauchy", EXAMPLES["cauchy"])
    stopped = stats.cauchy.fit(survey.values, fscale=1)[0]
    assert round(stopped, 3) == -0.010
    ratio = np.exp(survey.best[0].loglik - stats.cauchy.logpdf(survey.values, stopped).sum())
    assert round(ratio) == 4


def test_close_roots_are_shown_with_figures_enough_to_tell_them_apart():
    survey = Survey.read("cauchy", "999, 1001.0000000001")
    assert len({survey.place(root) for root in survey.roots}) == len(survey.roots) == 3


def test_the_probe_snaps_to_a_root_and_rides_all_three_curves():
    survey = Survey.read("cauchy", EXAMPLES["cauchy"])
    handles = [panel.handles[0] for panel in line_scene(survey).panels[1:]]
    snapped = evaluate(handles[0].moves(-7.55, 0)["theta"])
    height, slope, bend = (evaluate(handle.y, {"theta": snapped}) for handle in handles)
    assert (snapped, height, slope) == pytest.approx((-7.595190, -21.134635, 0), abs=1e-6)
    assert bend < 0


@pytest.mark.parametrize("key", EXAMPLES)
@pytest.mark.parametrize("text", ["5", "1e-12, 3e-12", "999999990, 999999999", "2, 2, 2", "1, 99"])
def test_any_data_get_a_picture(key, text):
    survey, scene = surveyed(key, text)
    assert survey.conclusion.headline in scene.json.decode("unicode_escape")


def test_zooming_frames_the_mle_among_distant_values():
    scene = line_scene(Survey.read("cauchy", "-1000, 0, 1, 40000"), zoomed=True)
    for panel in scene.panels:
        assert panel.x.span < 10 and panel.x.at(0.5) == pytest.approx(0.5, abs=0.01)

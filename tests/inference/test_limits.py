"""Where a wrong model's estimates settle, and the biases that are exactly zero."""

import math

import numpy as np
import pytest
from pytest import approx
from scipy import integrate, stats

from mle_core.inference.exact import exact
from mle_core.inference.experiment import Experiment
from mle_core.lessons.common.examples import EXAMPLES, varied
from mle_core.models import FAMILIES
from tests.support.references import SCIPY

PAIRS = [
    (key, family.name)
    for key, example in EXAMPLES.items()
    if example.identified and key != "cauchy_peaks"
    for family in example.experiment.other_families()
]


def limits(experiment):
    return [experiment.limit(name).value for name in experiment.free]


def has_no_limit(source, fitted):
    """The true support runs past any member's, a moment is infinite, or the tails are too light."""
    return (
        (fitted == "uniform" and source != "beta")
        or (fitted == "pareto" and source != "bus")
        or (source == "cauchy" and fitted in ("normal", "logistic", "laplace"))
        or (fitted == "student_t" and source in ("bus", "normal", "beta"))
        or (fitted == "negative_binomial" and source in ("bernoulli", "poisson"))
    )


@pytest.mark.parametrize(("source", "fitted"), PAIRS)
def test_every_wrong_model_settles_where_its_expected_score_is_zero(source, fitted):
    experiment = varied(source, None, fitted)
    found = limits(experiment)
    assert np.isnan(found).all() == has_no_limit(source, fitted)
    if has_no_limit(source, fitted) or experiment.source.discrete:
        return
    truth = SCIPY[experiment.source.name](*experiment.truth)
    edges = {"lower": 0, "upper": 1, "minimum": 0}
    for index, name in enumerate(experiment.free):
        if name in edges:
            assert found[index] == truth.support()[edges[name]]
        elif (fitted, name) == ("laplace", "loc"):
            assert found[index] == approx(truth.median(), abs=1e-9)
        elif fitted == "laplace":
            above = truth.expect(lambda x: x, lb=truth.median(), epsabs=1e-11)
            assert found[index] == approx(2 * above - truth.mean(), rel=1e-8)
        else:
            step = 1e-5 * (abs(found[index]) or 1) * np.eye(len(found))[index]
            up, down = SCIPY[fitted](*found + step), SCIPY[fitted](*found - step)
            ends = np.insert(np.clip(truth.support(), -1e30, 1e30), 1, truth.median())

            def change(t, up=up, down=down):
                x = np.sinh(t)
                with np.errstate(all="ignore"):
                    each = (up.logpdf(x) - down.logpdf(x)) * np.exp(truth.logpdf(x)) * np.cosh(t)
                return np.nan_to_num(each, posinf=0, neginf=0) / 2e-5

            ends = np.arcsinh(ends)
            halves = integrate.tanhsinh(change, ends[:-1], ends[1:], minlevel=6, maxlevel=6)
            assert halves.integral.sum() == approx(0, abs=1e-7)


@pytest.mark.parametrize(
    ("source", "truth", "fitted", "expected"),
    [
        ("normal", (0, 1), "laplace", [0, math.sqrt(2 / math.pi)]),
        ("pareto", (2.5, 1), "normal", [5 / 3, stats.pareto(2.5).var()]),
        ("gamma", (0.4, 2), "exponential", [0.8]),
        ("negative_binomial", (0.2, 80), "poisson", [80]),
    ],
)
def test_limits_that_have_a_closed_form(source, truth, fitted, expected):
    experiment = Experiment(FAMILIES[source], truth, fitted=FAMILIES[fitted])
    assert limits(experiment) == approx(expected, rel=1e-9)


@pytest.mark.parametrize("size", [2, 7, 20, 200, 1000])
def test_a_bias_that_is_zero_is_stated_as_zero(size):
    for chance in (0.01, 0.2, 0.93):
        assert exact(varied("bernoulli", (chance,), None), "p", size).bias == 0
    assert exact(varied("threshold", (0.0, 1.0), None), "mu", size).bias == 0
    assert exact(varied("threshold", (0.5, 1.0), None), "mu", size).bias != 0

"""Where the browser reads ℓ from a table, the table must follow ℓ."""

import pickle

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from mle_core import fit
from mle_core.figures.curve import Curve
from mle_core.figures.live import evaluate
from mle_core.figures.packing import pack
from mle_core.figures.scene import Scene
from mle_core.figures.surface import Surface
from mle_core.inference.surfaces import section
from tests.support.scenes import visible_readouts

#: Nearly normal, so the window for the degrees of freedom reaches far beyond where ℓ bends.
LIGHT_TAILED = stats.t.ppf((np.arange(200) + 0.5) / 200, 20)


def t_profile(df):
    """The sample is symmetric, so the best location is 0."""
    best = optimize.minimize_scalar(
        lambda scale: -stats.t.logpdf(LIGHT_TAILED, df, 0, scale).sum(), bounds=(0.1, 3)
    )
    return -best.fun


@pytest.mark.parametrize(("picture", "names"), [(Curve, ["df"]), (Surface, ["df", "loc"])])
def test_a_wide_window_does_not_step_over_the_bend(picture, names):
    drawn = picture(section(fit("student_t", LIGHT_TAILED), names, "profile"))
    assert not drawn.exact
    for df in (2.5, 4, 7, 12, 30, 80):
        assert evaluate(drawn.loglik, {"df": df, "loc": 0}) == approx(t_profile(df), abs=0.03)


MIXED = np.array([-1.2, -0.7, -0.3, 0.1, 0.4, 0.9, 2.6, 3.1, 3.3, 4.2, 5.5, 6.1])


def points_across(picture, count):
    draws = np.random.default_rng(0)
    variables = [probe.variable for probe in picture.probes]
    return [{v.name: draws.uniform(v.low, v.high) for v in variables} for _ in range(count)]


def test_a_release_shows_the_exact_value_even_after_a_trip_to_a_worker():
    curve = Curve(section(fit("student_t", LIGHT_TAILED), ["df"], "profile"))
    assert visible_readouts(curve.readouts(), {"df": 3.3})[1] == f"ℓ = {t_profile(3.3):.3f}"
    packed = pickle.loads(pickle.dumps(pack(Scene(curve.columns(), curve.readouts()))))
    assert float(packed.rest({"df": 3.3})["at rest 0"]) == approx(t_profile(3.3), abs=1e-6)


@pytest.mark.parametrize("count", [1, 2])
def test_a_drag_shows_no_digit_that_the_table_cannot_support(count):
    result = fit("normal_mixture", MIXED)
    picture = (Curve, Surface)[count - 1](section(result, result.free[:count], "profile"))
    stated = 0
    for state in points_across(picture, 60):
        words = visible_readouts(picture.readouts(), state, dragging=True)[1]
        if words != "ℓ: shown on release":
            number = words.removeprefix("ℓ ≈ ")
            last_digit = 10.0 ** -len(number.partition(".")[2])
            assert float(number) == approx(picture.section.loglik(*state.values()), abs=last_digit)
            stated += 1
    assert stated > 10

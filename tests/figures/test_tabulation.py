"""Where the browser reads ℓ from a table, the table must follow ℓ."""

import numpy as np
import pytest
from pytest import approx
from scipy import optimize, stats

from mle_core import fit
from mle_core.figures.curve import Curve
from mle_core.figures.live import evaluate
from mle_core.figures.surface import Surface
from mle_core.inference.surfaces import section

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

"""The explorer's pictures, held against independent formulas."""

import contextlib
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from mle_core import DataError, Sample, fit
from mle_core.datasets import DATASETS, load
from mle_core.draws import Draws
from mle_core.figures.explore import Explorer
from mle_core.figures.live import evaluate
from mle_core.figures.notebook import figure
from mle_core.figures.packing import pack
from mle_core.figures.scene import Axis
from mle_core.inference.grids import possible_region
from mle_core.inference.surfaces import section
from mle_core.models import FAMILIES

HARD = json.loads((Path(__file__).parents[1] / "data" / "hard_fits.json").read_text())
FITS = {
    **{name: (each.model, each.sample, None) for name, each in DATASETS.items()},
    **{
        case["id"]: (case["model"], case["values"], case.get("censored"))
        for case in HARD
        if "raises" not in case["expect"]
    },
}
MINUTES = [15, 21, 14, 23, 29, 17, 15, 18]


@pytest.mark.parametrize("name", FITS)
def test_any_fit_packs_and_reads_out_its_own_loglik(name):
    model, values, censored = FITS[name]
    explorer = Explorer(fit(model, values, censored=censored))
    scene = explorer.scene()
    assert json.loads(pack(scene).json)["cards"][0]["title"] == "Verdict"
    direct = explorer.section.on_grid(*map(evaluate, explorer.probes))
    assert evaluate(explorer.picture.loglik) == approx(direct, abs=1e-3)
    assert all(figure(panel).data for panel in scene.panels)


@pytest.mark.parametrize("size", [40, 5000, 200_000])
def test_readout_matches_scipy_whether_traced_or_tabulated(size):
    values = stats.gamma.ppf(Draws(3).uniform(size), 3, scale=2)
    explorer = Explorer(fit("gamma", values))
    shape, scale = map(evaluate, explorer.probes)
    expected = stats.gamma.logpdf(values, shape, scale=scale).sum()
    assert evaluate(explorer.picture.loglik) == approx(expected, abs=0.01)


@pytest.mark.parametrize("repeats", [1, 100])
def test_readout_is_right_on_both_sides_of_an_edge(repeats):
    loglik = Explorer(fit("uniform", MINUTES * repeats)).picture.loglik
    inside = evaluate(loglik, {"lower": 14 - 1e-6, "upper": 29})
    assert inside == approx(-8 * repeats * np.log(15), abs=1e-3)
    assert evaluate(loglik, {"lower": 14 + 1e-6, "upper": 29}) == -np.inf
    assert evaluate(loglik, {"lower": 14, "upper": 29 - 1e-6}) == -np.inf


@given(st.floats(0.5, 3))
def test_region_hugs_a_curved_edge(held):
    region = possible_region(lambda x, y: y * y < held * x, ((-1, 4), (-5, 5)), (2.0, 0.0))
    assert region.x[0] == approx(0, abs=1e-5)
    assert region.top == approx(np.sqrt(held * region.x), abs=1e-5)
    assert region.bottom == approx(-region.top, abs=1e-5)


def test_arrows_are_the_eigenvectors_of_the_surface_drawn():
    panel = Explorer(fit("normal", MINUTES)).picture.panel()
    labels = [
        mark.text for mark in panel.marks if mark.kind == "label" and mark.role == "curvature"
    ]
    assert labels == ["λ = −0.352", "λ = −0.00773"]
    steep, gentle = (mark.coordinates for mark in panel.marks if mark.kind == "arrow")
    assert (steep[:2], steep[3], gentle[2]) == (approx((19, 22.75)), approx(22.75), approx(19))


def test_contours_lie_at_their_likelihood_ratio():
    panel = Explorer(fit("normal", MINUTES)).picture.panel()
    for mark, ratio in zip(panel.marks[:2], (1 / 2, 1 / 5), strict=True):
        mu, variance = (each[np.isfinite(each)][:, None] for each in mark.coordinates)
        heights = stats.norm.logpdf(MINUTES, mu, np.sqrt(variance)).sum(axis=1)
        assert heights + 23.849769 == approx(np.log(ratio), abs=0.02)


@pytest.mark.parametrize("mode", ["slice", "profile"])
def test_a_section_has_its_own_curvature(mode):
    result = fit("multivariate_normal", load("covariance_sample").values)
    chosen = section(result, ["sigma11", "sigma22"], mode)
    step = 1e-3 * np.array([1.0, 0.6])
    bend = sum(chosen.on_grid(*(chosen.centre + way * step)) - chosen.top for way in (-1, 1))
    assert bend == approx(step @ chosen.hessian @ step, rel=1e-4)


@given(st.sampled_from([1e-9, 1.0, 1e9]), st.sampled_from(["normal", "uniform", "laplace"]))
def test_windows_scale_with_the_units(factor, model):
    plain, scaled = (section(fit(model, np.multiply(MINUTES, by))).windows() for by in (1, factor))
    assert np.divide(scaled[0], factor) == approx(plain[0], abs=0.3 * np.ptp(plain[0]))


def test_a_hostile_column_name_stays_text_in_a_figure():
    explorer = Explorer(fit("exponential", [1, 2]), axes=[Axis("<b>x</b>", 0.5, 5)])
    assert figure(explorer.picture.panel()).layout.xaxis.title.text == "&lt;b&gt;x&lt;/b&gt;"


@pytest.mark.parametrize("model", FAMILIES)
@pytest.mark.parametrize("values", [1.7e9 + np.array(MINUTES), [0.5], [1.0] * 4, [*MINUTES, 1e7]])
def test_every_family_draws_awkward_data(model, values):
    with contextlib.suppress(DataError):
        result = fit(model, values)
        for mode in ("slice", "profile"):
            explorer = Explorer(result, mode=mode)
            assert pack(explorer.scene()).variables
            assert np.isfinite(evaluate(explorer.picture.loglik))


def test_derivatives_far_outside_the_parameter_space_return():
    assert FAMILIES["beta"].derivatives((-1e15 - 0.5, 1.0), Sample([0.2, 0.6]))[0] == -np.inf


def test_a_gamma_with_a_huge_shape_is_drawn_as_the_normal_it_nears():
    values = 1.7e9 + np.array(MINUTES)
    result = fit("gamma", values)
    expected = stats.norm.logpdf(MINUTES, 19, np.sqrt(22.75))
    assert result.model.log_density(values, result.theta) == approx(expected, abs=1e-5)

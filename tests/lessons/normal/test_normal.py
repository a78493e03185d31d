import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mle_core import DataError, Status
from mle_core.figures import live
from mle_core.figures.packing import pack
from mle_core.lessons.common.psi import psi
from mle_core.lessons.normal.curvature import curvature_scene
from mle_core.lessons.normal.peak import peak_scene, spike_scene
from mle_core.lessons.normal.proof import proof_scene
from mle_core.lessons.normal.variants import SPREADS, VARIANTS, Hessian, NormalFit

MINUTES = [15, 21, 14, 23, 29, 17, 15, 18]
VARIANCE_OF = {
    "sigma2": lambda t: t,
    "sigma": lambda t: t * t,
    "log_sigma": lambda t: mpmath.exp(2 * t),
}
CENTRES, VARIANCES = st.floats(5, 35), st.floats(2, 200)


def example(name="normal"):
    return NormalFit.read(VARIANTS[name], VARIANTS[name].example)


BUS = example()


def test_the_bus_minutes():
    assert BUS.result.theta == (19, 22.75)
    assert BUS.result.loglik == pytest.approx(-23.849769, abs=5e-7)
    first, second = BUS.hessian(19, 22.75, SPREADS["sigma2"]).eigenvalues
    assert first == pytest.approx(-0.3516484, abs=5e-8)
    assert second == pytest.approx(-0.00772854, abs=5e-9)
    assert BUS.peak_hessian(SPREADS["sigma"])[1, 1] == pytest.approx(-0.7033, abs=5e-5)
    assert BUS.peak_hessian(SPREADS["log_sigma"])[1, 1] == pytest.approx(-16)


def test_a_lognormal_with_known_mu():
    fitted = example("lognormal0")
    assert fitted.y == pytest.approx([-2, -1, 0, 1, 2], abs=1e-6)
    assert fitted.variance == pytest.approx(2)
    assert fitted.peak_hessian(SPREADS["sigma2"]).tolist() == [[pytest.approx(-0.625)]]


def test_known_mu_uses_the_mean_square_and_not_the_variance():
    fitted = NormalFit.read(VARIANTS["lognormal0"], f"{np.e}, {np.e**3}")
    assert fitted.variance == pytest.approx(5)
    expected = stats.lognorm.logpdf([np.e, np.e**3], np.sqrt(3)).sum()
    assert fitted.loglik(0, 3) == pytest.approx(expected)


def test_a_lognormal_is_the_normal_on_logarithms_with_one_more_term():
    fitted = example("lognormal")
    x = fitted.result.sample.values
    assert fitted.result.theta == pytest.approx((np.log(x).mean(), np.log(x).var()))
    assert fitted.loglik(2, 0.25) == pytest.approx(stats.lognorm.logpdf(x, 0.5, 0, np.exp(2)).sum())
    assert fitted.jacobian == pytest.approx(-np.log(x).sum())


@pytest.mark.parametrize("name", SPREADS)
@pytest.mark.parametrize(("mu", "variance"), [(19, 22.75), (12, 9), (21.5, 80)])
def test_the_hessian_agrees_with_high_precision_differences(name, mu, variance):
    def loglik(centre, t):
        sigma = mpmath.sqrt(VARIANCE_OF[name](t))
        return sum(mpmath.log(mpmath.npdf(x, centre, sigma)) for x in MINUTES)

    point = mu, float(SPREADS[name].of_variance(variance))
    expected = [float(mpmath.diff(loglik, point, order)) for order in ((2, 0), (1, 1), (0, 2))]
    found = BUS.hessian(mu, variance, SPREADS[name])
    assert [found.across, found.mixed, found.up] == pytest.approx(expected, abs=1e-12)


@given(CENTRES, VARIANCES, st.sampled_from(list(SPREADS)))
def test_eigenvalues_and_eigenvectors(mu, variance, name):
    hessian = BUS.hessian(mu, variance, SPREADS[name])
    assert hessian.eigenvalues == pytest.approx(np.linalg.eigvalsh(hessian.matrix), abs=1e-12)
    for value, vector in zip(hessian.eigenvalues, hessian.eigenvectors, strict=True):
        unit = np.array(vector) / np.hypot(*vector)
        assert hessian.matrix @ unit == pytest.approx(value * unit, abs=1e-10)


def test_a_tiny_eigenvalue_keeps_its_digits_and_equal_ones_have_directions():
    assert Hessian(-1.0, 0.0, -1e-40).eigenvalues[1] == -1e-40
    assert np.linalg.det(Hessian(-2.0, 0.0, -2.0).eigenvectors) != 0


@pytest.mark.parametrize("mu", [19, 3, 27])
def test_in_sigma2_the_hessian_is_indefinite_beyond_twice_the_estimate(mu):
    spread = SPREADS["sigma2"]
    assert BUS.edge_variance(spread) == 45.5
    below, above = (BUS.hessian(mu, v, spread).eigenvalues for v in (45.499, 45.501))
    assert below[1] < 0 and above[0] < 0 < above[1]


@pytest.mark.parametrize("name", SPREADS)
def test_the_drawn_edge_is_where_an_eigenvalue_is_zero(name):
    panel = curvature_scene(BUS, SPREADS[name]).panels[1]
    x, y = panel.marks[1].coordinates
    inside = (panel.x.low < x) & (x < panel.x.high) & (panel.y.low < y) & (y < panel.y.high)
    if name == "sigma2":
        assert y.max() == pytest.approx(45.5) and not inside.any()
    else:
        assert inside.sum() > 20
        hessian = BUS.hessian(x[inside], SPREADS[name].variance(y[inside]), SPREADS[name])
        assert hessian.eigenvalues[1] == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize(("name", "edge"), [("sigma2", 4), ("sigma", 6), ("log_sigma", np.inf)])
def test_with_known_mu_the_curve_turns_up_at_the_edge(name, edge):
    fitted, spread = example("lognormal0"), SPREADS[name]
    assert fitted.edge_variance(spread) == pytest.approx(edge)
    variances = np.array([0.1, 3.99, 4.01, 5.99, 6.01, 1e6])
    assert ((fitted.hessian(0, variances, spread).up > 0) == (variances > edge)).all()


@given(CENTRES, VARIANCES)
def test_the_two_costs_are_the_drop_from_the_maximum(mu, variance):
    costs = BUS.costs(mu, variance)
    drop = BUS.result.loglik - stats.norm.logpdf(MINUTES, mu, np.sqrt(variance)).sum()
    assert sum(costs) == pytest.approx(drop, abs=1e-10)
    assert min(costs) >= 0


def test_psi():
    assert psi(np.array([1, np.e, 0.5])) == pytest.approx([0, np.e - 2, np.log(2) - 0.5])


def test_the_slips_fail():
    assert BUS.measured_curvature() == pytest.approx(-8 / (2 * 22.75**2), rel=1e-5)
    for wrong in (np.var(MINUTES, ddof=1), np.std(MINUTES)):
        height = stats.norm.logpdf(MINUTES, 19, np.sqrt(wrong)).sum()
        assert BUS.shortfall(wrong) == pytest.approx(BUS.result.loglik - height)
        assert BUS.shortfall(wrong) > 0.03


def test_the_card_follows_the_probe_across_the_edge():
    card = curvature_scene(BUS, SPREADS["sigma2"]).cards[-1]
    meaning = card.detail.values[0]
    shown = (meaning.options[int(live.evaluate(meaning.index, {"sigma2": v}))] for v in (45, 46))
    assert [words.split()[0] for words in shown] == ["Negative", "Indefinite:"]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "text",
    ["2, 3", "1e-29, 3e-29, 8e-29", "1e29, 3e29, 8e29", "1000000001, 1000000002, 1000000004"],
)
def test_every_view_draws_awkward_data(variant, text):
    fitted = NormalFit.read(VARIANTS[variant], text)
    for spread in SPREADS.values():
        for view in (peak_scene, curvature_scene, proof_scene):
            scene = view(fitted, spread)
            assert pack(scene).variables
            assert scene.cards[0].headline == "Global maximum"


@pytest.mark.parametrize(
    ("variant", "text"),
    [("normal", "0"), ("normal", "-7, -7"), ("lognormal", "5, 5"), ("lognormal0", "1, 1")],
)
def test_data_with_no_spread_have_no_maximum(variant, text):
    fitted = NormalFit.read(VARIANTS[variant], text)
    assert fitted.result.status is Status.NO_MAXIMUM
    assert spike_scene(fitted).cards[1].headline == "None"


@pytest.mark.parametrize(
    ("variant", "text", "named"),
    [
        ("lognormal", "3, -2", "−2|-2"),
        ("normal", "1e40, 2e40", "units"),
        ("normal", "1e99, 2e99", "units"),
        ("normal", "1e-200, 2e-200", "units"),
        ("normal", "1 " * 1001, "room for 1,000"),
    ],
    ids=range(5),
)
def test_unusable_data_are_refused(variant, text, named):
    with pytest.raises(DataError, match=named):
        NormalFit.read(VARIANTS[variant], text)

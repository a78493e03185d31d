import math
import pickle

import pytest

from mle_core import DataError, fit, from_likelihood
from mle_core.figures.cards import verdict_card

INF = math.inf


def test_the_linkage_likelihood():
    result = fit(from_likelihood("(2 + t)^125 (1 - t)^38 t^34", "0 < t < 1"))
    result = pickle.loads(pickle.dumps(result))
    assert (result.status, result.proved_global) == ("interior", True)
    assert result.estimate == pytest.approx({"t": 0.6268214978709824}, rel=1e-9)
    assert result.loglik == pytest.approx(67.38410209472018, rel=1e-12)
    assert result.standard_errors == pytest.approx({"t": 0.05146734920088868}, rel=1e-7)
    assert result.bic is None  # it needs the number of observations


@pytest.mark.parametrize(
    ("formula", "ranges", "status", "where", "top"),
    [
        ("t^5", "0 < t <= 1", "boundary", {"t": 1}, 0),
        ("t^5", "0 < t < 1", "no_maximum", {"t": 1}, 0),
        ("L(t) = t^(-5)", "t >= 3.2", "boundary", {"t": 3.2}, -5 * math.log(3.2)),
        ("t^(-1/2) (1 - t)", "0 < t < 1", "no_maximum", {"t": 0}, INF),
        ("t^(-5) I(t >= 3.2)", "t > 0", "boundary", {"t": 3.2}, -5 * math.log(3.2)),
        (r"\ell(t) = n \ln(t) - n t", "t ∈ (0, ∞); n = 5", "interior", {"t": 1}, -5),
        (
            "C(10, 4) C(N - 10, 17)/C(N, 21)",
            "N = 27, 28, ...",
            "interior",
            {"N": 52},
            math.log(math.comb(10, 4) * math.comb(42, 17) / math.comb(52, 21)),
        ),
        ("t^3", "t > 0", "no_maximum", {"t": INF}, INF),
        ("(1 - e^(-100t))^5", "t > 0", "no_maximum", {"t": INF}, 0),
        ("exp(-1000000 t)", "t >= 0", "boundary", {"t": 0}, 0),
        ("e^(-(m - 1000)^2/2)", "m", "interior", {"m": 1000}, 0),
        ("ℓ(t) = 5 ln(t) - 5t", "t > 0", "interior", {"t": 1}, -5),
        ("ln L = -(t - 2)^2", "t", "interior", {"t": 2}, 0),
        ("exp(-|t - 1| - |t - 4| - |t - 9|)", "t", "interior", {"t": 4}, -8),
        ("exp(-|t - 1| - |t - 4|)", "t", "not_unique", {"t": 2.5}, -3),
        (
            "s^(-10) exp(-(10 + 10(m - 3)^2)/(2s^2))",
            "m; s > 0",
            "interior",
            {"m": 3, "s": 1},
            -5,
        ),
        ("s^(-10) exp(-(m - 3)^2/s^2)", "m; s > 0", "no_maximum", {"m": 3, "s": 0}, INF),
        ("p q", "p > 0; q > 0; p + q < 1", "no_maximum", {"p": 0.5, "q": 0.5}, -math.log(4)),
        ("p q/(1 - p - q)", "p > 0; q > 0; p + q < 1", "no_maximum", {"p": 0.5, "q": 0.5}, INF),
    ],
)
def test_verdicts(formula, ranges, status, where, top):
    result = fit(from_likelihood(formula, ranges))
    assert result.status == status
    assert (result.estimate or result.limit) == pytest.approx(where, abs=1e-7)
    assert (result.supremum if result.theta is None else result.loglik) == pytest.approx(
        top, abs=1e-9
    )


def test_narrow_peaks_far_from_zero_are_all_found():
    formula = "1/((1 + (t - 100)^2) (1 + (t - 130)^2) (1 + (t - 131)^2))"
    result = fit(from_likelihood(formula, "t"))
    assert 130 < result.estimate["t"] < 131
    assert (len(result.peaks), result.proved_global) == (2, False)


@pytest.mark.parametrize(
    ("formula", "ranges"),
    [
        ("t (1 - t) (t - 1/3)^2", "0 < t < 1"),
        ("ln L = t^4 - t^6 + t/9", "t"),
        ("ln L = -ln(1 + t^2)", "t"),
        ("exp(t^2) t (2 - t)", "0 < t < 2"),
        ("t^2/(1 + t)^5", "t > 0"),
    ],
)
def test_what_is_not_concave_is_not_proved(formula, ranges):
    assert not fit(from_likelihood(formula, ranges)).proved_global


@pytest.mark.parametrize(
    ("formula", "ranges", "message"),
    [
        ("5 ln(t) - 3t", "t > 0", "negative when t = 1.*ln L ="),
        ("t^3 (1 - t)^3", "t > 0", "negative"),
        ("sqrt(t) e^(-t)", "t", "undefined"),
        ("t x", "t > 0", "“x” is not known.*list it under Parameters"),
        ("2", "t > 0", "does not depend on “t”"),
    ],
)
def test_refusals_name_their_cause(formula, ranges, message):
    with pytest.raises(DataError, match=message):
        from_likelihood(formula, ranges)


def test_it_takes_no_data():
    with pytest.raises(DataError, match="its own data"):
        fit(from_likelihood("t (1 - t)", "0 < t < 1"), [1, 2])


@pytest.mark.parametrize("gap", [1e-4, 1e-5, 1e-7, 0, -1e-7])
@pytest.mark.parametrize(
    ("formula", "ranges", "edge", "inwards"),
    [
        ("-(t - g)^2", "0 <= t <= 1", 0, 1),
        ("-(t - g)^2", "0 < t < 1", 0, 1),
        ("1000 + cos(t - 0.7 + g)", "0 <= t <= 0.7", 0.7, -1),
        ("3 ln(t - g) + 7 ln(1 - t + g)", "0.3 <= t <= 0.9", 0.3, 1),
        ("-(t - g)^2 - (s - 0.3)^2", "t >= 0; s >= 0", 0, 1),
        ("-(t + s - 1 + g)^2 - (s - 0.3)^2", "t >= 0; s >= 0; t + s <= 1", 0.7, -1),
    ],
)
def test_the_score_tells_a_peak_from_the_edge_beside_it(formula, ranges, edge, inwards, gap):
    result = fit(from_likelihood(f"ln L = {formula}", f"{ranges}; g = {gap:.7f}"))
    on_edge = "boundary" if "=" in ranges else "no_maximum"
    assert result.status == ("interior" if gap > 0 else on_edge)
    place = (result.estimate or result.limit)["t"]
    assert place == pytest.approx(edge + inwards * max(gap, 0), abs=1e-9)


@pytest.mark.parametrize(
    ("formula", "ranges", "peak"),
    [
        ("-(t - 0.5)^2/10^8", "0 <= t <= 1", [0.5]),
        ("sqrt(t)/5000 - t", "t >= 0", [1e-8]),
        ("-(t + s - 0.0002)^2 - 3(t - s)^2", "t >= 0; s >= 0", [1e-4, 1e-4]),
        ("-(ln(t) + 40)^2", "t > 0", [math.exp(-40)]),
    ],
)
def test_a_peak_that_edges_crowd_is_interior(formula, ranges, peak):
    result = fit(from_likelihood(f"ln L = {formula}", ranges))
    assert (result.status, result.theta) == ("interior", pytest.approx(peak, rel=1e-5, abs=0))


@pytest.mark.parametrize("sign", "+-")
def test_a_peak_beyond_floats_is_not_called_no_maximum(sign):
    result = fit(from_likelihood(f"ln L = -(ln(t) {sign} 1000)^2", "t > 0"))
    assert result.status == "not_converged"
    assert "may rise for ever or have a peak further on" in result.reason
    assert verdict_card(result).headline == "Beyond a computer's range"


@pytest.mark.parametrize(
    ("formula", "ranges", "peak"),
    [("-|t - 1e-8|", "0 <= t <= 1", 1e-8), ("-|t - 1|/1e9", "t", 1)],
)
def test_a_gentle_point_is_not_a_level_stretch(formula, ranges, peak):
    result = fit(from_likelihood(f"ln L = {formula}", ranges))
    assert (result.status, result.theta) == ("interior", pytest.approx([peak], rel=1e-9, abs=0))


@pytest.mark.parametrize("power", [0.5, 1, 1.5, 2.5, 3, 5, 9])
@pytest.mark.parametrize(
    ("inner", "ranges", "peak"),
    [("t", "t", 0), ("t - 1/3", "t", 1 / 3), ("t^2 - 2", "t > 0", math.sqrt(2))],
)
def test_a_peak_that_is_no_parabola_is_one_point_without_errors(inner, ranges, peak, power):
    result = fit(from_likelihood(f"ln L = -|{inner}|^{power}", ranges))
    assert (result.status, result.standard_errors) == ("interior", None)
    assert result.theta == pytest.approx([peak], abs=1e-7)
    assert ("sharp point" in result.reason) == (power < 2)


@pytest.mark.parametrize("power", [1, 2, 3, 5])
def test_a_level_stretch_ends_where_it_does_however_gently_it_falls_away(power):
    result = fit(from_likelihood(f"ln L = -max(|t - 2| - 1, 0)^{power}", "t"))
    assert result.status == "not_unique"
    assert "from 1 to 3 " in result.reason


@pytest.mark.parametrize(
    ("formula", "ranges", "error"),
    [
        ("-0.003|t| - t^2", "t", None),
        ("500000 ln(t) + 500000 ln(1 - t) - |t - 0.5|", "0 < t < 1", None),
        ("-|t| - (t - 0.50003)^2", "t", 0.5**0.5),
        ("-|t| - (t - 0.500001)^2", "t", 0.5**0.5),
    ],
)
def test_a_slight_kink_has_no_standard_error_and_a_peak_beside_one_has(formula, ranges, error):
    result = fit(from_likelihood(f"ln L = {formula}", ranges))
    assert result.standard_errors == (error and {"t": pytest.approx(error)})


def test_bars_that_leave_the_curvature_whole_leave_the_standard_error():
    """At t = 2 the second derivative is −6 − 0 − 6."""
    result = fit(from_likelihood("ln L = -|t - 1|^3 - |t - 2|^3 - |t - 3|^3", "t"))
    assert result.standard_errors == {"t": pytest.approx(12**-0.5)}

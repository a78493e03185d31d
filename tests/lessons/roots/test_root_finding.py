import math

import numpy as np
import pytest
import sympy as sp
from scipy import optimize, special

from mle_core import DataError, fit
from mle_core.draws import Draws
from mle_core.lessons.common.roots import RootKind, cauchy_roots, two_means_roots

t = sp.Symbol("t")


def polynomial_roots(values):
    """(place, kind) from the score's numerator, by exact isolation over the rationals."""
    product = math.prod(sp.Poly(1 + (sp.Rational(repr(float(x))) - t) ** 2, t) for x in values)
    # The score is −product′/product: positive on the far left, and flipping at each odd root.
    rising, found = True, []
    for (low, high), times in product.diff().intervals(eps=sp.Rational(1, 10**25), fast=True):
        turn = RootKind.MAXIMUM if rising else RootKind.MINIMUM
        found.append((float((low + high) / 2), turn if times % 2 else RootKind.SHOULDER))
        rising ^= bool(times % 2)
    return found


def assert_matches_polynomial(values):
    places, kinds = zip(*polynomial_roots(values), strict=True)
    roots = cauchy_roots(values)
    assert [root.kind for root in roots] == list(kinds)
    assert [root.theta[0] for root in roots] == pytest.approx(places, rel=1e-15, abs=1e-22)


def test_the_seven_roots():
    roots = cauchy_roots([-8, -7.5, 0, 6, 12])
    peaks, dips = roots[::2], roots[1::2]
    assert {root.kind for root in peaks} == {RootKind.MAXIMUM}
    assert {root.kind for root in dips} == {RootKind.MINIMUM}
    assert [round(r.theta[0], 6) for r in peaks] == [-7.595190, -0.009789, 5.841615, 11.569857]
    assert [round(r.loglik, 6) for r in peaks] == [-21.134635, -22.533026, -23.416922, -26.113677]
    assert [round(r.theta[0], 6) for r in dips] == [-3.415995, 3.394500, 10.247934]
    assert [root.highest for root in roots] == [True] + [False] * 6


@pytest.mark.parametrize("values", [[-1, 1], [0.1, 2.1], [999999997.7, 999999999.7], [-1, 1] * 20])
def test_two_values_two_apart_have_a_flat_maximum(values):
    (root,) = cauchy_roots(values)
    assert (root.kind, root.eigenvalues) == (RootKind.MAXIMUM, (0.0,))
    assert root.theta[0] == pytest.approx(np.mean(values), rel=1e-15)


def test_the_median_of_two_distant_values_is_a_minimum_between_tied_peaks():
    roots = cauchy_roots([-5, 5])
    assert [root.theta[0] for root in roots] == pytest.approx([-(24**0.5), 0, 24**0.5])
    assert (roots[1].kind, [root.highest for root in roots]) == (
        RootKind.MINIMUM,
        [True, False, True],
    )


def test_a_peak_higher_by_less_than_rounding_is_the_only_highest():
    assert sum(root.highest for root in cauchy_roots([-5, -5, 5, 5.000000000000001])) == 1


def test_a_double_root_is_an_inflection():
    # At θ = 0 the score's terms cancel exactly, and so do those of ℓ″.
    values = [0.5, 1, 2, -2, -3, -3, -3]
    (level,) = (root for root in cauchy_roots(values) if root.theta == (0,))
    assert (level.kind, level.eigenvalues) == (RootKind.SHOULDER, (0,))
    assert_matches_polynomial(values)


@pytest.mark.parametrize("spread", [1e-6, 0.3, 2, 6, 40, 1e4, 1e8])
@pytest.mark.parametrize("seed", range(6))
def test_random_samples_match_the_polynomial(spread, seed):
    uniform = Draws(seed).uniform(2 + seed + seed // 5 * 3)
    assert_matches_polynomial([float(f"{x:.7g}") for x in spread * (2 * uniform - 1)])


@pytest.mark.parametrize(
    "values",
    [
        [3],
        [7, 7, 7],
        [-1, 1.0000000000000002],
        [-1, 0.9999999999999999],
        [1e-12, 2],
        [-1e-12, 2],
        [-1e9, 1e9],
        [-1e9, 0, 1e-9, 2, 2, 999999998, 1e9],
        [-1, 1, -1e8, 1e8],
    ],
)
def test_awkward_samples_match_the_polynomial(values):
    assert_matches_polynomial(values)


@pytest.mark.parametrize("others", [[0, 0], [0, 0.5, 1], [-3, 0.25, 0.25, 1.5]])
def test_both_sides_of_the_birth_of_a_pair_of_roots(others):
    near, far = max(others), 30.0
    fewest = len(cauchy_roots([*others, near]))
    while near < (middle := (near + far) / 2) < far:
        same = len(cauchy_roots([*others, middle])) == fewest
        near, far = (middle, far) if same else (near, middle)
    assert_matches_polynomial([*others, near])
    assert_matches_polynomial([*others, far])
    assert np.diff([root.theta[0] for root in cauchy_roots([*others, far])]).min() < 1e-6


def test_forty_distant_values_give_the_most_roots_possible():
    values = np.arange(40.0) ** 2 * 1e3
    roots = cauchy_roots(values)
    best = fit("cauchy", values, fixed={"scale": 1})
    assert len(roots) == 79
    assert [root.loglik for root in roots if root.highest] == pytest.approx([best.loglik])


@pytest.mark.parametrize(
    ("values", "named"), [(range(41), "room for 40"), ([0, 2e9], "2000000000"), ([1e-40], "10⁻⁴⁰")]
)
def test_limits_are_named(values, named):
    with pytest.raises(DataError, match=named):
        cauchy_roots(list(values))


def test_the_mixture_has_a_saddle_between_two_peaks():
    saddle, *peaks = two_means_roots([-3, -2, -1, 1, 2, 3])
    assert (saddle.theta, saddle.kind, saddle.highest) == ((0, 0), RootKind.SADDLE, False)
    assert (*saddle.eigenvalues, saddle.loglik) == pytest.approx((-3, 11, -19.513631), abs=5e-7)
    for peak, sign in zip(peaks, (1, -1), strict=True):
        assert (peak.kind, peak.highest) == (RootKind.MAXIMUM, True)
        assert peak.theta == pytest.approx((sign * 1.987221, -sign * 1.987221), abs=5e-7)
        assert peak.eigenvalues == pytest.approx((-2.921704, -2.708362), abs=5e-7)
        assert peak.loglik == pytest.approx(-11.635054, abs=5e-7)


@pytest.mark.parametrize(
    ("values", "kind"),
    [([4], RootKind.MAXIMUM), ([0, 1], RootKind.MAXIMUM), ([-1, 1], RootKind.UNDECIDED)],
)
def test_close_values_leave_the_mixture_one_root(values, kind):
    assert [root.kind for root in two_means_roots(values)] == [kind]


@pytest.mark.parametrize("seed", range(24))
def test_mixture_roots_include_all_that_another_solver_finds(seed):
    draws = Draws(seed)
    x = (3, 6, 15, 90)[seed % 4] * draws.uniform(3 + seed // 2)

    def score(theta):
        first = special.expit((theta[0] - theta[1]) * (x - theta.mean()))
        return np.array([first @ (x - theta[0]), (1 - first) @ (x - theta[1])])

    roots = two_means_roots(x)
    places = np.array([root.theta for root in roots])
    assert max(np.abs(score(place)).max() for place in places) < 1e-7
    # On a surface that falls away all round, peaks and pits outnumber saddles by one.
    assert sum(-1 if root.kind is RootKind.SADDLE else 1 for root in roots) == 1
    for start in x.min() + np.ptp(x) * draws.uniform(40, 2):
        other = optimize.root(score, start, tol=1e-12).x
        if (
            np.abs(score(other)).max() < 1e-9
            and x.min() - 1 < min(other) <= max(other) < x.max() + 1
        ):
            assert np.abs(places - other).max(axis=1).min() < 1e-5

import math
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import linprog, minimize
from scipy.special import xlogy

from mle_core import DataError, fit, from_cells

HARDY_WEINBERG = {"M": "(1 - t)^2", "MN": "2t(1 - t)", "N": "t^2"}
LINKAGE = {"AB": "(2 + t)/4", "Ab": "(1 - t)/4", "aB": "(1 - t)/4", "ab": "t/4"}
BLOOD = {
    "A": "p^2 + 2p(1 - p - q)",
    "B": "q^2 + 2q(1 - p - q)",
    "AB": "2 p q",
    "O": "(1 - p - q)^2",
}
OPEN, CLOSED = "p > 0; q > 0; p + q < 1", "p >= 0, q >= 0, p + q <= 1"


@pytest.mark.parametrize(
    ("cells", "ranges", "counts", "estimate", "loglik", "errors"),
    [
        (
            LINKAGE,
            "0 < t < 1",
            {"AB": 125, "Ab": 18, "aB": 20, "ab": 34},
            {"t": (15 + math.sqrt(53809)) / 394},
            -205.71588704589828,
            {"t": 0.05146734920088868},
        ),
        (
            HARDY_WEINBERG,
            "0 <= t <= 1",
            {"N": 187, "M": 342, "MN": 500},
            {"t": 874 / 2058},
            -1056.486291850293,
            {"t": 0.010895910114186292},
        ),
        (
            BLOOD,
            OPEN,
            pd.Series({"A": 186, "B": 38, "AB": 13, "O": 284}),
            {"p": 0.21359093908950366, "q": 0.05014532886944853},
            -511.57146971620915,
            {"p": 0.013517353435251147, "q": 0.006844988826470473},
        ),
    ],
)
def test_textbook_counts(cells, ranges, counts, estimate, loglik, errors):
    result = pickle.loads(pickle.dumps(fit(from_cells(cells, ranges), counts)))
    assert (result.status, result.proved_global) == ("interior", True)
    assert result.estimate == pytest.approx(estimate, rel=1e-9)
    assert result.loglik == pytest.approx(loglik, rel=1e-12)
    assert result.standard_errors == pytest.approx(errors, rel=1e-7)


@pytest.mark.parametrize(
    ("cells", "ranges", "counts", "status", "where"),
    [
        (HARDY_WEINBERG, "0 <= t <= 1", [10, 0, 0], "boundary", {"t": 0}),
        (HARDY_WEINBERG, "0 < t < 1", [0, 0, 3], "no_maximum", {"t": 1}),
        (HARDY_WEINBERG, "0 < t < 1", [4, 0, 4], "interior", {"t": 0.5}),
        (HARDY_WEINBERG, "0 <= t <= 1", [1e12, 1, 0], "interior", {"t": 5e-13}),
        (LINKAGE, "0 < t < 1", [4, 1, 1, 0], "no_maximum", {"t": 0}),  # the score is 0 there too
        (LINKAGE, "0 <= t <= 1", [4, 1, 1, 0], "boundary", {"t": 0}),
        (BLOOD, OPEN, [5, 5, 10, 0], "no_maximum", {"p": 0.5, "q": 0.5}),
        (BLOOD, CLOSED, [5, 5, 10, 0], "boundary", {"p": 0.5, "q": 0.5}),
        (BLOOD, CLOSED, [10, 0, 0, 5], "boundary", {"p": 1 - 3**-0.5, "q": 0}),
        (BLOOD, CLOSED, [10, 0, 0, 0], "boundary", {"p": 1, "q": 0}),
        (BLOOD, OPEN, [20, 20, 1, 0], "interior", {"p": 14 / 41, "q": 14 / 41}),
        (["e^(-m)", "1 - e^(-m)"], "m > 0", [0, 5], "no_maximum", {"m": math.inf}),
        (["e^t/(1 + e^t)", "1/(1 + e^t)"], "t", [0, 5], "no_maximum", {"t": -math.inf}),
        (
            ["a/2", "(1 - a)/2", "b/2", "(1 - b)/2"],
            "0 <= a <= b <= 1",
            [7, 3, 2, 8],
            "boundary",
            {"a": 0.45, "b": 0.45},
        ),
        (["a b", "1 - a b"], "0 <= a <= 1; 0 <= b <= 1", [4, 0], "boundary", {"a": 1, "b": 1}),
    ],
)
def test_where_the_top_is_decides_the_verdict(cells, ranges, counts, status, where):
    result = fit(from_cells(cells, ranges), counts)
    assert result.status == status
    assert (result.estimate or result.limit) == pytest.approx(where, rel=1e-7, abs=0)
    assert (result.standard_errors is not None) == (status == "interior")


@pytest.mark.parametrize(
    ("chance", "ranges"),
    [
        ("a b", "0 <= a <= 1; 0 <= b <= 1"),
        ("a b", "0 < a < 1; 0 < b < 1"),
        ("a + b", "a > 0; b > 0; a + b < 1"),
        ("a/(a + b)", "a > 0; b > 0"),
        ("e^(-a b)", "a > 0; b > 0"),
        ("a b + (1 - a) c", "0 < a < 1; 0 < b < 1; 0 < c < 1"),
        ("4a(1 - a)", "0 <= a <= 1"),
    ],
)
@pytest.mark.parametrize("counts", [[3, 7], [1, 1], [999, 1], [2, 40_000]])
def test_parameters_that_two_cells_cannot_identify(chance, ranges, counts):
    result = fit(from_cells([chance, f"1 - ({chance})"], ranges), counts)
    assert (result.status, result.standard_errors) == ("not_unique", None)
    assert result.loglik == pytest.approx(xlogy(counts, np.divide(counts, sum(counts))).sum())


def test_equally_high_ends_are_not_unique():
    assert (
        fit(from_cells(["t(1 - t)", "1 - t(1 - t)"], "0 <= t <= 1"), [0, 5]).status == "not_unique"
    )


def _blend(seed):
    """Cells whose probabilities blend three tables, with what linear programs say of the top."""
    rng = np.random.default_rng(seed)
    cells = int(rng.integers(2, 5))
    tables = rng.multinomial(6, np.ones(cells) / cells, size=3)
    counts = rng.integers(0, 6, cells) * (rng.random(cells) < 0.8)
    slopes = (tables[:2] - tables[2]).T / 6
    if not (counts.any() and tables.sum(axis=0).all() and slopes.any(axis=0).all()):
        return _blend(seed + 10_000)
    texts = [f"({a} p + {b} q + {c} (1 - p - q))/6" for a, b, c in tables.T]
    found = minimize(
        lambda w: -xlogy(counts, np.maximum(tables[2] / 6 + slopes @ w, 1e-300)).sum(),
        [1 / 3, 1 / 3],
        method="SLSQP",
        bounds=[(0, 1)] * 2,
        constraints={"type": "ineq", "fun": lambda w: 1 - w.sum()},
        tol=1e-15,
    )
    same = {"A_eq": slopes[counts > 0], "b_eq": slopes[counts > 0] @ found.x}
    reach = [
        -linprog(-np.array(way), A_ub=[[1, 1]], b_ub=[1], **same).fun
        for way in ([1, 0], [-1, 0], [0, 1], [0, -1], [-1, -1])
    ]
    unique = max(reach[0] + reach[1], reach[2] + reach[3]) < 1e-4
    inside = min(reach[0], reach[2], 1 + reach[4]) > 1e-4
    return texts, counts, -found.fun, unique, inside


@pytest.mark.parametrize("seed", [*range(20), 45, 74, 87, 88, 99])
def test_verdicts_agree_with_linear_programming(seed):
    texts, counts, top, unique, inside = _blend(seed)
    closed, opened = (fit(from_cells(texts, ranges), counts) for ranges in (CLOSED, OPEN))
    assert closed.status == ("not_unique" if not unique else "interior" if inside else "boundary")
    assert opened.status == (closed.status if inside else "no_maximum")
    assert closed.loglik == pytest.approx(top, abs=1e-6)
    assert (opened.loglik if inside else opened.supremum) == pytest.approx(top, abs=1e-6)


def test_an_interval_follows_the_constraint():
    """With no O, the best q for a given p is 1 − p, and ℓ is that of a share of 40 genes."""
    low, high = fit(from_cells(BLOOD, CLOSED), [5, 5, 10, 0]).interval("p")
    assert 2 * 20 * math.log(0.25 / (high * (1 - high))) == pytest.approx(3.841459, rel=1e-6)
    assert low < 0.5


def test_a_held_parameter_narrows_the_others():
    result = fit(from_cells(BLOOD, CLOSED), [1, 9, 9, 0], fixed={"p": 0.7})
    assert (result.status, result.estimate) == ("boundary", {"p": 0.7, "q": 0.3})


def test_the_bootstrap_draws_multinomial_counts():
    again = fit(from_cells(HARDY_WEINBERG, "0 <= t <= 1"), [342, 500, 187]).bootstrap(300)
    assert again.standard_errors["t"] == pytest.approx(0.010896, rel=0.12)


def test_the_information_is_the_multinomial_one():
    information = from_cells(HARDY_WEINBERG, "0 < t < 1").information([0.3])
    assert information.item() == pytest.approx(2 / (0.3 * 0.7))


def test_concavity_is_claimed_only_where_it_holds():
    cells = ["(t - 1/2)^2", "t/4", "1 - t/4 - (t - 1/2)^2"]
    assert not fit(from_cells(cells, "0 < t < 1"), [1, 1, 0]).proved_global


@pytest.mark.parametrize(
    ("cells", "ranges", "counts", "message"),
    [
        (["t^2", "t(1 - t)", "(1 - t)^2"], "0 < t < 1", [1, 1, 1], "add up to 0.75, not to one"),
        (["t", "1 - t"], "0 < t < 1.001", [1, 1], "“2” is negative when t = 1.0"),
        (["t/1000", "1 - t/1000"], "t > 0", [1, 1], "“2” is negative"),
        (BLOOD, "0 < p < 1; 0 < q < 1", [1, 1, 1, 1], "is negative .* p \\+ q < 1"),
        (["sqrt(t)", "1 - sqrt(t)"], "-1 < t < 1", [1, 1], "“1” is undefined"),
        (["p q", "1 - p q"], "p > 0; q > 0; p q < 1", [1, 1], "not a linear constraint"),
        (["p", "q"], "p > 0; q > 0; p + q <= 1; p + q >= 1", [1, 1], "no room to vary"),
        (["t", "1 - z"], "0 < t < 1", [1, 1], "probability of “2”: “z” is not known"),
        (["t", "1 - t"], "0 < t < 1; u > 0", [1, 1], "depends on “u”"),
        (["t"], "0 < t < 1", [1], "2 to 40 cells"),
        (HARDY_WEINBERG, "0 < t < 1", {"M": 1, "MN": 2}, "“N” has no count"),
        (HARDY_WEINBERG, "0 < t < 1", {"M": 1, "NM": 2, "N": 3}, "no cell called “NM”"),
        (HARDY_WEINBERG, "0 < t < 1", [1, 2], "each of the 3 cells, not 2"),
        (HARDY_WEINBERG, "0 < t < 1", [0.3, 0.5, 0.2], "whole number"),
        (HARDY_WEINBERG, "0 < t < 1", [1, -2, 3], "“MN” is −2"),
        (HARDY_WEINBERG, "0 < t < 1", [0, 0, 0], "Every count is zero"),
    ],
)
def test_refusals_name_their_cause(cells, ranges, counts, message):
    with pytest.raises(DataError, match=message):
        fit(from_cells(cells, ranges), counts)

import numpy as np
import pytest
from scipy import stats

from mle_core import fit, from_cells, from_formula

LINKAGE = (["(2 + t)/4", "(1 - t)/4", "(1 - t)/4", "t/4"], "0 < t < 1")
X = np.array([0.1, 0.4, 0.5, 0.9, 1.3, 3.8, 4.5, 5.0, 5.2, 6.1])


def step(result, theta):
    return result.likelihood.em()(np.array([theta], dtype=float))[0]


def test_the_linkage_steps_of_dempster_laird_and_rubin():
    result, path = fit(from_cells(*LINKAGE), [125, 18, 20, 34]), [[0.5]]
    for _ in range(4):
        path.append(step(result, path[-1]))
    assert np.ravel(path[1:]) == pytest.approx([0.608247, 0.624321, 0.626489, 0.626777], abs=5e-7)


def test_blood_groups_by_counting_genes():
    cells = ["p^2 + 2p(1 - p - q)", "q^2 + 2q(1 - p - q)", "2 p q", "(1 - p - q)^2"]
    result = fit(from_cells(cells, "p > 0; q > 0; p + q < 1"), [186, 38, 13, 284])
    both_a, both_b = 186 * 0.3 / (0.3 + 2 * 0.5), 38 * 0.2 / (0.2 + 2 * 0.5)
    genes = np.array([186 + both_a + 13, 38 + both_b + 13])
    assert step(result, [0.3, 0.2]) == pytest.approx(genes / (2 * 521))


@pytest.mark.parametrize("fixed", [{}, {"sigma2_1": 2.0}])
def test_a_normal_mixture_takes_weighted_moments(fixed):
    first, second = 0.3 * stats.norm.pdf(X, 1, 2**0.5), 0.7 * stats.norm.pdf(X, 3, 2)
    shares = np.array([first, second]) / (first + second)
    means = shares @ X / shares.sum(axis=1)
    variances = (shares * (X - means[:, None]) ** 2).sum(axis=1) / shares.sum(axis=1)
    expected = [shares[0].mean(), *means, fixed.get("sigma2_1", variances[0]), variances[1]]
    assert step(fit("normal_mixture", X, fixed=fixed), [0.3, 1, 3, 2, 4]) == pytest.approx(expected)


def test_a_typed_mixture_has_em_too():
    model = from_formula("w e^(-x) + (1 - w) r e^(-r x)", "x > 0", "0 < w < 1; r > 0")
    second = 0.5 * np.exp(-X / 2) / (np.exp(-X) + 0.5 * np.exp(-X / 2))
    expected = [1 - second.mean(), second.sum() / (second @ X)]
    assert step(fit(model, X), [0.5, 0.5]) == pytest.approx(expected)


def test_a_zero_inflated_count_shares_out_its_zeros():
    formula = "w I(x = 0) + (1 - w) e^(-m) m^x/x!"
    model = from_formula(formula, "x = 0, 1, ...", "0 < w < 1; m > 0")
    certain = 60 / (1 + np.exp(-1))
    result = fit(model, [0, 1, 2, 3], weights=[60, 20, 15, 5])
    assert step(result, [0.5, 1]) == pytest.approx([certain / 100, 65 / (100 - certain)])


def test_a_censored_lifetime_is_expected_to_last_one_mean_more():
    result = fit("exponential", [2, 3, 7], censored=[0, 0, 1])
    assert step(result, [10]) == pytest.approx([(2 + 3 + 7 + 10) / 3])


def test_where_nothing_is_missing_there_is_no_em():
    whole = from_cells(["(1 - t)^2", "2t(1 - t)", "t^2"], "0 < t < 1")
    for result in (fit(whole, [3, 4, 5]), fit("exponential", X), fit("normal", X)):
        assert result.likelihood.em() is None
    assert fit("normal_mixture", X, truncated=(0, 9)).likelihood.em() is None

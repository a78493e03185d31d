import math

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from mle_core import DataError, Sample, fit, from_cells, from_formula, from_likelihood

INF = math.inf
HARDY_WEINBERG = ({"M": "(1 - t)^2", "MN": "2t(1 - t)", "N": "t^2"}, "0 <= t <= 1")
KICKS = Sample([0, 1, 2, 3, 4], weights=[109, 65, 22, 3, 1])


def test_hardy_weinberg():
    table = fit(from_cells(*HARDY_WEINBERG), [342, 500, 187]).goodness_of_fit()
    assert [cell.label for cell in table.cells] == ["M", "MN", "N"]
    assert table.expected == pytest.approx([340.587, 502.826, 185.587], abs=5e-4)
    assert (table.pearson, table.df, table.notes) == (pytest.approx(0.032504, abs=5e-7), 1, [])
    assert table.p_values[0] == pytest.approx(stats.chi2.sf(0.032504, 1), rel=1e-5)


def test_linkage():
    model = from_cells(["(2 + t)/4", "(1 - t)/4", "(1 - t)/4", "t/4"], "0 < t < 1")
    table = fit(model, [125, 18, 20, 34]).goodness_of_fit()
    assert (table.pearson, table.deviance) == pytest.approx((0.615613, 0.603129), abs=5e-7)
    assert table.df == 2
    assert fit(model, [125, 18, 20, 34], fixed={"t": 0.5}).goodness_of_fit().df == 3


@pytest.mark.parametrize("typed", [False, True])
def test_horse_kicks_are_pooled_in_the_tail(typed):
    model = from_formula("e^(-m) m^x/x!", "x = 0, 1, ...", "m > 0") if typed else "poisson"
    table = fit(model, KICKS).goodness_of_fit()
    law = stats.poisson(0.61)
    expected = 200 * np.array([law.pmf(0), law.pmf(1), law.sf(1)])
    assert [cell[:2] for cell in table.cells] == [("0", 109), ("1", 65), ("2 or more", 26)]
    assert table.expected == pytest.approx(expected)
    pearson, ratio = (stats.power_divergence([109, 65, 26], expected, 1, lambda_=p) for p in (1, 0))
    assert (table.pearson, table.deviance) == pytest.approx((pearson[0], ratio[0]))
    assert table.p_values == pytest.approx((pearson[1], ratio[1]))
    assert "until each cell expects at least 5" in table.notes[0]


def test_less_pooling_can_be_asked_for():
    table = fit("poisson", KICKS).goodness_of_fit(least=0.5)
    assert table.observed.tolist() == [109, 65, 22, 3, 1]
    assert "2 cells expect fewer than 5" in table.notes[-1]


@pytest.mark.parametrize("mean", [0.3, 7, 40, 1e7])
def test_every_observation_and_all_the_probability_are_in_some_cell(mean):
    x = stats.nbinom(3, 3 / (3 + mean)).rvs(500, random_state=2)
    table = fit("negative_binomial", x).goodness_of_fit()
    assert (table.observed.sum(), table.expected.sum()) == pytest.approx((500, 500))
    assert table.expected.min() >= 5
    first = int(table.cells[0].label.split()[-1])
    assert table.observed[0] == np.sum(x <= first)


def test_truncated_and_binomial_counts_keep_to_their_range():
    seen = fit("poisson", [1, 2, 3, 4], weights=[65, 22, 3, 1], truncated=(1, INF))
    table = seen.goodness_of_fit()
    law = stats.poisson(seen.estimate["mean"])
    assert table.cells[0] == ("1", 65, pytest.approx(91 * law.pmf(1) / law.sf(0)))
    table = fit("binomial", [0, 1, 2], weights=[30, 40, 30], trials=2).goodness_of_fit()
    assert [cell.label for cell in table.cells] == ["0", "1", "2"]
    assert (table.pearson, table.df, table.notes) == (pytest.approx(4), 1, [])


def test_classes_stay_as_they_were_counted():
    classes = Sample.from_intervals([0, 1, 1], [0, 1, INF], [109, 65, 26])
    assert fit("poisson", classes).goodness_of_fit().observed.tolist() == [109, 65, 26]
    result = fit("exponential", Sample.from_intervals([0, 1, 3], [1, 3, INF], [40, 35, 25]))
    table = result.goodness_of_fit()
    assert [cell.label for cell in table.cells] == ["0 to 1", "1 to 3", "above 3"]
    assert table.expected[2] == pytest.approx(100 * math.exp(-3 / result.estimate["mean"]))
    assert table.notes == []


def test_a_regressions_rows_are_its_cells():
    x, y, size = (
        np.arange(6.0),
        np.array([6, 9, 17, 15, 28, 33]),
        np.array([40, 41, 45, 38, 44, 40]),
    )
    for result, outcome, family in [
        (fit("poisson", y, covariates={"x": x}), y, sm.families.Poisson()),
        (
            fit("binomial", y, covariates={"x": x}, trials=size),
            np.c_[y, size - y],
            sm.families.Binomial(),
        ),
    ]:
        table, other = result.goodness_of_fit(), sm.GLM(outcome, sm.add_constant(x), family).fit()
        assert (table.pearson, table.deviance) == pytest.approx(
            (other.pearson_chi2, other.deviance)
        )
        assert table.df == other.df_resid


def test_mostly_sparse_cells_give_no_p_value():
    table = fit(from_cells(*HARDY_WEINBERG), [2, 6, 1]).goodness_of_fit()
    assert table.p_values is None and "too few" in table.notes[0]


def test_there_is_no_test_on_an_edge_or_with_nothing_left_over():
    edge = fit(from_cells(*HARDY_WEINBERG), [10, 0, 0]).goodness_of_fit()
    assert (edge.pearson, edge.deviance, edge.p_values) == (0, 0, None)
    assert "no test" in edge.notes[0]
    full = fit("bernoulli", [0, 1], weights=[20, 30]).goodness_of_fit()
    assert (full.df, full.p_values) == (0, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("normal", [1, 2, 4]), "need cells"),
        ((from_likelihood("t (1 - t)", "0 < t < 1"),), "need cells"),
        (("negative_binomial", KICKS), "no estimate"),
        (("geometric", Sample([1, 5, 3], censored=[0, 0, 1])), "overlap"),
    ],
)
def test_refusals_name_their_cause(arguments, message):
    with pytest.raises(DataError, match=message):
        fit(*arguments).goodness_of_fit()


def test_a_row_with_no_trials_adds_no_degree_of_freedom():
    killed, doses = [10, 20, 25, 30, 0], [1, 2, 3, 4, 5]
    result = fit("binomial", killed, trials=[50, 50, 50, 50, 0], covariates={"dose": doses})
    table = result.goodness_of_fit()
    outcomes = [[count, 50 - count] for count in killed[:4]]
    other = sm.GLM(outcomes, sm.add_constant(doses[:4]), family=sm.families.Binomial()).fit()
    assert (table.df, table.notes) == (other.df_resid, [])
    assert table.p_values[0] == pytest.approx(stats.chi2.sf(other.pearson_chi2, other.df_resid))


def test_a_cell_that_a_held_value_rules_out_adds_no_degree_of_freedom():
    chances = ["(1 - q)(1 - t)^2", "2t(1 - q)(1 - t)", "(1 - q) t^2", "q"]
    model = from_cells(chances, "0 <= t <= 1; 0 <= q <= 1")
    table = fit(model, [30, 40, 30, 0], fixed={"q": 0}).goodness_of_fit()
    assert (table.df, table.notes) == (1, [])
    assert table.p_values[0] == pytest.approx(stats.chisquare([30, 40, 30], [25, 50, 25], 1).pvalue)

import csv
import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from mle_core import DataError, Sample, fit, read_table
from mle_core.datasets import DATASETS, load
from mle_core.draws import Draws
from mle_core.inference.comparison import compare_families
from mle_core.inference.empirical import kaplan_meier, quantile_pairs
from mle_core.inference.report import report_on
from mle_core.models import FAMILIES
from mle_core.scripts.downloads import comparison_csv, results_csv


@pytest.mark.parametrize(
    ("name", "loglik"),
    [
        ("horse_kicks", -206.106721),
        ("alpha_counts", -5352.105019),
        ("remission", -41.658678),
        ("air_conditioning", -67.645425),
        ("speed_of_light", -578.349473),
        ("old_faithful", -1034.001750),
        ("covariance_sample", -1330.040313 / 2),
    ],
)
def test_each_data_set_gives_its_reference_fit(name, loglik):
    data = load(name)
    assert fit(data.model, data.sample).loglik == pytest.approx(loglik, abs=1e-6)
    np.testing.assert_array_equal(read_table(data.text), np.transpose([*data.columns.values()]))


def test_an_unknown_data_set_lists_the_known_ones():
    with pytest.raises(DataError, match=", ".join(DATASETS)):
        load("../secrets")


def test_kaplan_meier_matches_the_published_curve():
    times, survival = kaplan_meier(load("remission").sample)
    assert times.tolist() == [6, 7, 10, 13, 16, 22, 23]
    assert survival == pytest.approx([0.857, 0.807, 0.753, 0.690, 0.627, 0.538, 0.448], abs=5e-4)


@given(st.lists(st.tuples(st.integers(1, 6), st.booleans(), st.integers(2, 4)), min_size=1))
def test_kaplan_meier_treats_frequencies_as_repeated_rows(rows):
    values, censored, counts = np.transpose(rows)
    weighted = kaplan_meier(Sample(values, censored, counts))
    repeated = kaplan_meier(Sample(values.repeat(counts), censored.repeat(counts)))
    np.testing.assert_allclose(weighted, repeated, atol=1e-12)


def test_quantiles_use_the_middle_of_each_step():
    expected, observed = quantile_pairs(fit("exponential", [4, 1, 2, 9]))
    assert observed.tolist() == [1, 2, 4, 9]
    assert expected == pytest.approx(stats.expon.ppf([1 / 8, 3 / 8, 5 / 8, 7 / 8], scale=4))


def test_quantiles_allow_for_censoring():
    expected, observed = quantile_pairs(fit("exponential", [1, 2, 3], censored=[0, 1, 0]))
    assert observed.tolist() == [1, 3]
    assert expected == pytest.approx(stats.expon.ppf([1 / 6, 2 / 3], scale=3))


def test_a_large_sample_keeps_its_tails():
    values = Draws(1).uniform(5000)
    observed = quantile_pairs(fit("normal", values)).observed
    assert len(observed) <= 400
    assert observed[-20:].tolist() == np.sort(values)[-20:].tolist()


def test_mahalanobis_distances_average_to_the_dimension():
    expected, observed = quantile_pairs(
        fit("multivariate_normal", load("covariance_sample").sample)
    )
    assert observed.mean() == pytest.approx(2)
    assert expected[0] == pytest.approx(stats.chi2.ppf(0.5 / 200, 2))


@pytest.mark.parametrize("discrete", [True, False])
def test_densities_and_mass_functions_are_ranked_apart(discrete):
    comparison = compare_families(load("horse_kicks").sample, discrete)
    titles = [entry.title for entry in comparison.ranked] + list(comparison.unranked)
    assert sorted(titles) == sorted(f.title for f in FAMILIES.values() if f.discrete == discrete)
    assert len(comparison_csv([comparison]).splitlines()) == len(titles) + 1


def test_the_ranking_is_by_aic():
    comparison = compare_families(load("air_conditioning").sample, discrete=False)
    gamma = next(entry for entry in comparison.ranked if entry.name == "gamma")
    assert (gamma.aic, gamma.bic) == pytest.approx((4 + 135.29085, 2 * np.log(12) + 135.29085))
    assert comparison.ranked[0].name == "exponential"
    assert "between 0 and 1" in comparison.unranked["beta"]


def test_a_family_with_no_maximum_is_not_ranked():
    comparison = compare_families(Sample([3, 4, 5, 4, 3, 4]), discrete=True)
    assert "negative binomial" in comparison.unranked


def test_a_wald_interval_outside_the_range_is_flagged():
    (row,) = report_on(fit("exponential", [1, 3])).rows
    assert row.wald == pytest.approx((2 - 1.959964 * 2**0.5, 2 + 1.959964 * 2**0.5))
    assert row.wald_leaves_range
    assert row.profile[0] > 0


@pytest.mark.parametrize("separator", ",;\t")
def test_a_column_name_never_starts_a_cell(separator):
    result = fit("poisson", load("horse_kicks").sample)
    text = results_csv(result, report_on(result), ["=1+1", "a;=1+1", "b\t@x", "c\n+1"])
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row)
    assert "estimate,mean,0.61" in text

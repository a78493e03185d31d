"""What a result prints, in a terminal and in a notebook."""

import re
from html import unescape

from mle_core import fit, likelihood_ratio_test
from mle_core.fitting.summary import Summary


def test_the_verdict_comes_first_and_no_estimate_is_invented():
    lines = str(fit("exponential", [1, 2], censored=[1, 1])).splitlines()
    assert lines[0] == "Verdict: no_maximum"
    assert lines[2:] == ["ℓ tends to 0 as mean → ∞.", "There is no estimate."]


def test_a_notebook_shows_the_terminals_words():
    result = fit("uniform", [1, 4, 6], fixed={"lower": 0})
    test = likelihood_ratio_test(fit(result.likelihood, fixed={"upper": 12}), result)
    shown = {"6 to 16.29": result, "0.125": test, "3 to 8.143": result.derived("upper/2")}
    for words, each in {**shown, "0 of the 9": result.bootstrap(9)}.items():
        assert words in str(each)
        assert unescape(re.sub("<[^>]*>", " ", each._repr_html_())).split() == str(each).split()


def test_observed_against_expected_prints_its_statistics_and_cells():
    table = fit("poisson", [0, 1, 2, 3, 4], weights=[109, 65, 22, 3, 1]).goodness_of_fit()
    lines = str(table).splitlines()  # the figures are those of scipy.stats.power_divergence
    assert lines[1:3] == ["X² = 0.06278, df = 1, p = 0.8021", "G² = 0.06249, df = 1, p = 0.8026"]
    assert lines[6].split() == ["1", "65", "66.2888"]
    assert "<td>2 or more</td>" in table._repr_html_()
    assert "p =" not in str(fit("poisson", [0, 1, 2]).goodness_of_fit())


def test_a_name_stays_text():
    name = "<img src=x>\x1b[2J\n"
    summary = Summary(name, [name], [[name, name], [name, name]], [name])
    assert "<img" not in summary.html() and summary.html().count("&lt;img") == 7
    assert "\x1b" not in summary.text() and len(summary.text().splitlines()) == 7

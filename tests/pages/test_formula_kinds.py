"""Counts in cells, a typed likelihood and truncation, on the pages that take a visitor's model."""

import math

import pytest

from mle_core import fit
from mle_core.course import lesson_at
from mle_core.lessons.common.enquiries import scripts_of
from mle_core.lessons.formula import direct
from tests.support.lessons import cards, open_lesson, scenes, words
from tests.support.scripts import LANGUAGES, lines_of

CELLS, LIKELIHOOD = {"kind": "cells"}, {"kind": "likelihood"}
LINKAGE = CELLS | {
    "cells": "(2 + t)/4, (1 - t)/4, (1 - t)/4, t/4",
    "cell-parameters": "0 < t < 1",
    "counts": "125 18 20 34",
}
BLOOD, EMPTY, ALONE = (case.values for case in direct.CASES)
SEEN = {"source": "paste", "model": "poisson", "data": "1 " * 65 + "2 " * 22 + "3 3 3 4"}


def test_cells_have_a_derivation_a_report_and_expected_counts():
    view = open_lesson("formula").set("kind", "cells")
    assert cards(view)["Estimate"].startswith("t\xa0=\xa00.4247")
    stated = (r"874 \ln", r"\frac{437}{1029}", "0.4034 to 0.4461", "340.587", "0.032504")
    assert [each for each in stated if each not in words(view)] == []


@pytest.mark.parametrize("link", [LINKAGE, LIKELIHOOD])
def test_a_quadratic_score_is_solved_exactly(link):
    text = words(open_lesson("formula", link))
    assert r"\sqrt{53809}}{394} = 0.626821" in text
    assert ("Observed against expected" in text) == (link is LINKAGE)


def test_a_constraint_is_stated_and_its_edge_decides_the_verdict():
    view = open_lesson("formula", EMPTY)
    assert cards(view)["Verdict"].startswith("No maximum") and "p + q < 1" in words(view)
    view = view.set("cell-parameters", "p > 0; q > 0; p + q ≤ 1")
    assert cards(view)["Verdict"].startswith("Maximum on an edge") and not view.errors


def test_what_was_typed_for_one_kind_waits_while_another_is_used():
    view = open_lesson("formula").set("data", "0.2 0.4").set("kind", "cells").set("counts", "1 2 3")
    view = view.set("kind", "likelihood").set("kind", "density")
    assert view.value("data") == "0.2 0.4"
    assert view.set("kind", "cells").value("counts") == "1 2 3"


@pytest.mark.parametrize(
    ("link", "message"),
    [
        (CELLS | {"cells": "t, t"}, "add up to"),
        (CELLS | {"cells": "a: t, a: 1 - t"}, "Two cells are called “a”"),
        (CELLS | {"counts": "1 2"}, "In the counts: Give one count for each of the 3 cells"),
        (LIKELIHOOD | {"L": "t^2 z"}, "In the likelihood: “z”"),
        ({"seen-from": "0.5"}, "the data include 0.33"),
        ({"seen-to": "a lot"}, "must be one number"),
    ],
)
def test_a_refusal_names_its_cause(link, message):
    assert message in open_lesson("formula", link).errors[0]


def test_a_cells_name_stays_text():
    view = open_lesson("formula", CELLS | {"cells": "<b>$a|b: t, {0}: 1 - t", "counts": "0 9"})
    assert view.errors == [] and "<b>" not in words(view).partition("## The derivation")[2]
    # Plotly reads markup. A handle's label is only ever set as an attribute.
    plotted = str(scenes(view)[0]["scene"]["columns"]).replace("'label': 'The count of <b>", "")
    assert "<b>" not in plotted and "&lt;b&gt;" in plotted


def test_truncation_on_both_pages():
    typed = {"f": "e^(-m) m^x/x!", "support": "x = 0, 1, ...", "parameters": "m > 0"}
    for path, link in (("fit", SEEN), ("formula", typed | {"data": SEEN["data"]})):
        view = open_lesson(path, link).set("seen-from", "1")
        assert "0.6181" in cards(view)["Estimate"] and not view.errors
        assert "Observed against expected" in words(view) and "2 or more" in words(view)
    assert r"91 \ln P(1 \le x \le \infty)" in words(view) and r"\overline" not in words(view)


def test_the_comparison_of_families_is_truncated_too():
    lesson = lesson_at("fit")
    settings = lesson.read(lesson.form(SEEN | {"seen-from": "1", "data": "1 1 1 2 2 3 7"}))
    poisson = next(each for each in settings.comparisons()[0].ranked if each.name == "poisson")
    alone = fit("poisson", [1, 1, 1, 2, 2, 3, 7], truncated=(1, math.inf))
    assert poisson.loglik == pytest.approx(alone.loglik)


def test_a_regression_is_never_fitted_as_if_its_limits_were_not_there():
    assert "can be truncated" in open_lesson("fit", {"set": "doctors", "seen-from": "1"}).errors[0]


def test_functions_tests_and_the_bootstrap_work_on_cells_and_on_a_likelihood():
    asked = {"function": "t^2", "null": "t = 0.5", "refits": "200"}
    text = words(open_lesson("formula", CELLS | asked)).replace("\\", "")
    assert "0.1804" in text  # (874/2058)²
    assert f"{2 * (874 * math.log(874 / 1029) + 1184 * math.log(1184 / 1029)):.4g}" in text
    assert "can be simulated" in words(open_lesson("formula", LIKELIHOOD | asked))


def test_em_is_offered_where_a_model_has_it():
    link = {"from": "formula", **{f"formula.{key}": text for key, text in LINKAGE.items()}}
    assert "Reached the maximum" in words(open_lesson("optimisers", link).set("optimiser", "em"))
    assert "EM" in open_lesson("optimisers", {"example": "two_means"}).options("optimiser")
    assert "EM" not in open_lesson("optimisers").options("optimiser")


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("link", [CELLS, LINKAGE, BLOOD, LIKELIHOOD, ALONE])
def test_the_scripts_print_the_pages_numbers(link, language):
    lesson = lesson_at("formula")
    problem = lesson.read(lesson.form(link)).problem
    result, printed = (
        direct.fitted(problem),
        dict(lines_of(scripts_of(0.95, direct.fitted, problem), language)),
    )
    assert printed["loglik"] == pytest.approx([result.loglik], abs=1e-5)
    for name, value in result.estimate.items():
        assert printed[name][0] == pytest.approx(value, rel=1e-4)
    if problem.counts:
        table = result.goodness_of_fit()
        assert printed["expected"] == pytest.approx(table.expected, rel=1e-4)
        assert printed["Pearson"] == pytest.approx([table.pearson, table.deviance], rel=1e-3)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    "link",
    [
        {"set": "horse_kicks"},
        {"set": "doctors"},
        {"set": "beetles"},
        SEEN | {"seen-from": "1"},
        {"source": "paste", "model": "exponential", "data": "time,count\n0-1,40\n1-3,35\n>3,25"},
    ],
)
def test_the_scripts_print_the_expected_counts(link, language):
    lesson = lesson_at("fit")
    analysis = lesson.read(lesson.form(link)).analysis()
    table, printed = analysis.report.goodness, dict(lines_of(analysis.scripts, language))
    assert printed["expected"] == pytest.approx(table.expected, rel=1e-4)
    assert printed["Pearson"] == pytest.approx([table.pearson, table.deviance], rel=1e-3, abs=1e-6)

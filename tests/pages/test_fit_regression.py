"""Covariates, trials and exposure on the page that fits a visitor's data."""

import csv
import io

import numpy as np
import pytest

from mle_core import uploads
from mle_core.course import lesson_at
from mle_core.datasets import REGRESSIONS
from mle_core.formatting import plain
from tests.pages.shown import readable
from tests.support.lessons import cards, open_lesson, scenes, words

TRIAL = """patient,arm,dose,seen,better
a,drug,1,10,3
b,drug,2,12,6
c,drug,3,9,7
d,placebo,1,11,2
e,placebo,2,10,3
f,placebo,,10,4
g,placebo,3,8,4
"""


def pasted(text, **values):
    return open_lesson("fit", {"source": "paste", "data": text, **values})


def download(view, name):
    lesson = lesson_at("fit")
    return lesson.files(lesson.read(lesson.form(view.link)))[name]().decode("utf-8-sig")


@pytest.mark.parametrize(
    ("name", "shown", "equation"),
    [
        ("stopping", "β₀ = −17.58, β₁ = 3.932, σ² = 227.1", "μ = β₀ + β₁ × speed"),
        ("challenger", "β₀ = 15.04, β₁ = −0.2322", "logit p = β₀ + β₁ × temperature"),
        ("beetles", "β₀ = −60.72, β₁ = 34.27", "logit p = β₀ + β₁ × log_dose"),
        ("doctors", "β₀ = −10.63, β₁ = 0.08358, β₂ = 0.4064", "smoker + ln exposure"),
        ("remission_arms", "β₀ = 2.248, β₁ = 1.267, α = 1.366", "ln scale = β₀ + β₁ × arm[drug]"),
    ],
)
def test_a_classic_regression_opens_with_its_fit_and_its_credit(name, shown, equation):
    view = open_lesson("fit", {"set": name})
    assert shown in readable(cards(view)["Estimate"])
    assert equation in cards(view)["Verdict"]
    assert REGRESSIONS[name].credit.replace("*", "") in words(view)


def test_the_link_function_is_a_choice_and_the_covariates_can_be_dropped():
    view = open_lesson("fit", {"set": "beetles"}).set("link", "cloglog")
    assert "β₁ = 22.04" in readable(cards(view)["Estimate"])
    assert "p = 0.605" in readable(cards(view.set("covariates", ""))["Estimate"])  # 291 of 481


def test_dropped_columns_are_tested_on_the_page_and_in_the_download():
    view = open_lesson("fit", {"set": "challenger"})
    assert "| 7.952 | 1 | 0.004804 |" in words(view)
    rows = {row[0]: row[2] for row in csv.reader(io.StringIO(download(view, "results.csv")))}
    assert float(rows["likelihood-ratio test: statistic"]) == pytest.approx(7.951960)
    assert "not held" in words(view.set("fixed", "b1 = 0"))


def test_a_table_is_given_its_parts_one_at_a_time():
    view = pasted(TRIAL, x="5", model="binomial")
    assert "how many trials" in view.errors[0]
    view = view.set("trials", "4").set("covariates", "2.3")
    assert not view.errors
    assert (
        "better, 6 values, out of seen, against arm and dose; 1 incomplete row left out"
        in cards(view)["Verdict"]
    )
    assert view.options("test") == ["arm", "dose"]
    assert "takes no covariates" in view.set("model", "geometric").errors[0]


def test_one_number_of_trials():
    view = pasted("3 5 4 8", model="binomial").set("n", "10")
    assert "p = 0.5" in readable(cards(view)["Estimate"])
    assert "**binomial** (yours)" in words(view)
    assert "from 0 to 6" in view.set("n", "6").errors[0]


def test_a_row_with_too_few_trials_is_named_as_it_was_typed():
    view = pasted(TRIAL.replace("8,4", "3,4"), x="5", model="binomial", trials="4")
    assert view.errors[0].startswith("Line 8: its “seen” must be at least its “better”")


def test_separation_is_explained_and_drawn():
    text = "age,ill\n" + "".join(f"{age},{int(age > 40)}\n" for age in (23, 31, 38, 45, 52, 67))
    view = pasted(text, x="2", model="bernoulli", covariates="1")
    assert "A cut in age separates" in cards(view)["Verdict"]
    assert scenes(view) and "χ² does not apply" in words(view)


def test_too_many_groups_are_refused():
    values = np.random.default_rng(0).normal(size=60).round(2)
    text = "town,y\n" + "".join(
        f"town {chr(97 + i // 8)}{chr(97 + i % 8)},{y}\n" for i, y in enumerate(values)
    )
    assert (
        "“town” is text, with 60 groups" in pasted(text, model="normal", covariates="1").errors[0]
    )


def test_a_columns_name_stays_text_in_the_downloads(capsys):
    name = "=1+1;@x <b>"
    text = f"y\t{name}\n1.2\t1\n2.9\t4\n2.2\t2\n5.1\t7\n3.3\t3\n"
    view = pasted(text, x="1", freq="none", upper="none", model="normal", covariates="2")
    rows = list(csv.reader(io.StringIO(download(view, "results.csv"))))
    assert ["estimate", "β₁ “=1+1,@x <b>”"] in [row[:2] for row in rows]
    assert not any(cell.startswith(("=", "@")) or ";" in cell for row in rows for cell in row)
    exec(download(view, "fit.py"), {})
    lines = capsys.readouterr().out.splitlines()
    slope = next(line.removeprefix(name).split()[0] for line in lines if line.startswith(name))
    line = np.polyfit([1, 4, 2, 7, 3], [1.2, 2.9, 2.2, 5.1, 3.3], 1)
    assert float(slope) == pytest.approx(line[0], rel=1e-4)


def uploaded(table, **values):
    text = "\n".join(",".join(row) for row in table.astype(str))
    token = uploads.hold(uploads.Upload("table.csv", text.encode()))
    return open_lesson("fit", {"source": "upload", uploads.UPLOAD: token, **values})


def test_a_regression_may_have_more_numbers_than_one_sample_may():
    table = np.random.default_rng(0).integers(0, 100, (21_000, 50))
    places = ".".join(map(str, range(2, 51)))
    view = uploaded(table, model="normal", x="1", covariates=places)
    design = np.column_stack([np.ones(len(table)), table[:, 1:]])
    slope = np.linalg.lstsq(design, table[:, 0])[0][1]
    assert f"β₁ = {plain(slope)}" in readable(cards(view)["Estimate"])
    pooled = uploaded(table, model="multivariate_normal", columns=f"1.{places}")
    assert "1,000,000 values" in pooled.errors[0]


@pytest.mark.parametrize(("yes", "no"), [("Yes", "no"), ("TRUE", "FALSE")])
def test_an_outcome_may_be_yes_or_no(yes, no):
    rows = [f"0,{yes}", *[f"0,{no}"] * 3, *[f"1,{yes}"] * 4, *[f"1,{no}"] * 2, "1,"]
    shown = cards(pasted("\n".join(["dose,better", *rows]), x="2", covariates="1"))
    assert f"{yes} is 1" in shown["Verdict"] and "1 incomplete row left out" in shown["Verdict"]
    odds = plain(np.log(1 / 3)), plain(np.log(6))
    assert "β₀ = {}, β₁ = {}".format(*odds) in shown["Estimate"].replace("\xa0", " ")

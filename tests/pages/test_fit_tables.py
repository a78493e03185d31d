"""Tables as students bring them, through the page: the right estimate, or a question and none."""

import csv
import io
import json
import math
from pathlib import Path

import pytest
from scipy import optimize, stats

from mle_core import uploads
from tests.pages.shown import readable
from tests.pages.test_fit import answer, pasted
from tests.support.lessons import cards, open_lesson, words

DATA = Path(__file__).parents[1] / "data"
MASSES = (
    "Name,Mass,Height\nA,5.1,17\nB,5.3,16\nC,5.2,19\nD,5.6,12\nMittel,5.3,16\nFehler,0.108,1.47"
)
#: The owner's answer to each case's question.
ANSWERS = {"counts_under_any_name": "Yes", "f_or_s": "“S” means censored"}


def cases(name):
    found = json.loads((DATA / name).read_text("utf-8"))
    return pytest.mark.parametrize("case", found, ids=lambda case: case["id"])


def file(app, name):
    settings = app.lesson.read(app.lesson.form(app.link))
    return app.lesson.files(settings)[name]().decode("utf-8-sig")


def first_estimate(app):
    assert not app.stage.select(".lab-error")
    rows = csv.reader(io.StringIO(file(app, "results.csv")))
    return next(float(value) for quantity, _, value in rows if quantity == "estimate")


def is_asking(app):
    return bool(app.stage.select(".lab-group-question, .lab-question")) and not app.sent["scene"]


def verdict(app):
    return readable(cards(app)["Verdict"])


def uploaded(name):
    token = uploads.hold(uploads.Upload(name, (DATA / "workbooks" / name).read_bytes()))
    return open_lesson("fit", {"source": "upload", uploads.UPLOAD: token, "compare": "0"})


@cases("fit_page.json")
def test_the_estimate_is_right_or_the_page_asks(case):
    app = pasted(case["text"], model=case["model"])
    if case["id"] in ANSWERS:
        assert case["may_ask"]
        assert is_asking(app)
        app = answer(app, ANSWERS[case["id"]])
    assert first_estimate(app) == pytest.approx(case["right"], rel=1e-6)


@cases("tables.json")
def test_the_preview_holds_the_column(case):
    rows = pasted(case["text"]).stage.select(".lab-preview tbody tr:not(.lab-out)")
    columns = zip(*([cell.text for cell in row.select("td")[1:]] for row in rows), strict=True)
    assert tuple(f"{value:g}" for value in case["column"]) in columns


def test_the_verdict_says_what_was_fitted():
    sentence = "Fitted: Mass, 4 values; 2 summary rows left out; Name and Height not used."
    assert verdict(pasted(MASSES)).endswith(sentence)
    assert "Fitted" not in verdict(open_lesson("fit", {"compare": "0"}))


def test_a_click_puts_a_row_in_or_leaves_it_out():
    app = pasted(MASSES).press("row5")
    assert (app.link["drop"], first_estimate(app)) == ("5", pytest.approx(5.2))
    assert "3 values; 1 chosen row and 2 summary rows left out" in verdict(app)
    app = app.press("row7")
    assert (app.link["keep"], first_estimate(app)) == ("7", pytest.approx(15.708 / 4))
    app = app.press("row5").press("row7")
    assert app.link == pasted(MASSES).link
    assert first_estimate(app) == pytest.approx(5.3)


def test_a_click_gets_past_a_bad_cell():
    app = pasted("12, 14, l5, 16")
    assert "“l5”" in app.errors[0]
    assert first_estimate(app.press("row3")) == 14


def test_rows_can_be_had_back_when_none_is_left():
    app = pasted("4 6").press("row1").press("row2")
    assert "Every row is left out" in app.errors[0]
    assert first_estimate(app.press("rows")) == 5


def test_what_was_said_of_one_text_is_not_taken_for_the_next():
    app = answer(pasted("k,n\n0,9\n1,4\n2,1"), "Yes").press("row2")
    assert is_asking(app.set("data", "Versuch,Punkte\n1,70\n2,64\n3,81"))


def test_downloads_record_the_reading():
    app = pasted(MASSES.replace("Mass", "Mass'\x0c#") + "\n", drop="2")
    for name in ("results.csv", "comparison.csv", "fit.py", "fit.R"):
        text = " ".join(file(app, name).replace("\n# ", " ").split())
        for fact in ("3 values", "Height not used", "Lines 6–7: a total", "Line 2: your choice"):
            assert fact in text, name
    exec(file(app, "fit.py"), found := {})
    assert found["x"].tolist() == [5.3, 5.2, 5.6]


def test_an_answer_is_recorded():
    app = pasted("x\n3\n5\n2\n7\n17").reply(0)
    assert "Not data: leave it out" in file(app, "results.csv")


def test_an_unreadable_column_is_named():
    app = pasted("Mass,Time\n5.1,12:06\n5.9,13:24\n5.2,11:48")
    assert "Time not readable as numbers" in verdict(app)
    assert "Line 2 of “Time”, “12:06”, is a time" in app.stage.get_text()
    assert "“12:06”" in app.set("x", "2").errors[0]


def exponential_mean(loglik):
    best = optimize.minimize_scalar(lambda b: -loglik(stats.expon(scale=b)), bounds=(0.01, 50))
    return pytest.approx(best.x, rel=1e-4)


def test_two_columns_give_an_intervals_ends():
    app = pasted("seen,gone\n1,3\n2,\n,4\n5,5", model="exponential")
    assert is_asking(app)
    assert first_estimate(answer(app, "Yes")) == exponential_mean(
        lambda d: math.log((d.cdf(3) - d.cdf(1)) * d.sf(2) * d.cdf(4) * d.pdf(5))
    )


@pytest.mark.parametrize(
    ("text", "link"),
    [("<1, 3, 5, <1", {}), ("c,Censored\n1,1\n3,0\n5,0\n1,1", {"side": "left"})],
)
def test_left_censoring(text, link):
    app = pasted(text, model="exponential", **link)
    assert "2 left-censored" in verdict(app)
    assert first_estimate(app) == exponential_mean(
        lambda d: 2 * d.logcdf(1) + d.logpdf(3) + d.logpdf(5)
    )
    assert not app.errors


def test_gaps_between_classes_are_asked_about():
    app = pasted("Age,n\n10-19,4\n20-29,9\n30-39,4", model="normal")
    assert is_asking(app)
    assert first_estimate(app.set("gaps", "0")) == pytest.approx(24.5)
    assert first_estimate(app.set("gaps", "1")) == pytest.approx(25)


def test_an_end_class_that_may_be_one_value_is_asked_about():
    app = pasted("x,Frequency\n1,5\n2,3\nabout 3,2", model="exponential")
    assert is_asking(app)
    assert first_estimate(app.reply(0)) == pytest.approx(17 / 8)
    assert first_estimate(app.reply(1)) == pytest.approx(17 / 10)
    assert app.reply(0).set("data", "1 2 3").link == app.set("data", "1 2 3").link


def test_each_kind_of_family_is_compared_on_its_own_last_class():
    app = pasted("Goals,Frequency\n1,35\n2,28\n3,14\n4+,13", model="poisson")
    rows = csv.reader(io.StringIO(file(app, "comparison.csv")))
    loglik = next(float(row[4]) for row in rows if row[1] == "exponential")
    assert loglik == pytest.approx(-77 * math.log((133 + 13 * 4) / 77) - 77)


@pytest.mark.parametrize(
    ("link", "mean"),
    [
        ({"x": "2", "freq": "none", "cens": "3", "means": "0"}, 6),
        ({"means": "1"}, 12),
        ({"cens": "none"}, 4),
        ({"x": "1", "freq": "2", "cens": "none"}, 29 / 12),
    ],
)
def test_released_keys_keep_their_meaning(link, mean):
    app = pasted("id,time,status\n1,2,1\n2,3,1\n3,7,0", model="exponential", **link)
    assert first_estimate(app) == pytest.approx(mean)


@pytest.mark.parametrize(
    ("name", "mean"),
    [
        ("summary_beside.xlsx", 77.5 / 6),
        ("counts_across.xlsx", 291 / 645),
        ("saved_formulas.xlsx", 77.5 / 6),
        ("saved_beside.xlsx", 77.5 / 6),
    ],
)
def test_a_workbook_is_fitted(name, mean):
    assert first_estimate(uploaded(name)) == pytest.approx(mean)


def test_filtered_rows_are_asked_about():
    app = uploaded("saved_filter.xlsx")
    assert is_asking(app)
    app = app.reply(0)
    assert first_estimate(app) == pytest.approx(49.9 / 4)
    assert first_estimate(app.reply(1)) == pytest.approx(77.5 / 6)


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("below_detection.xlsx", "Row 4 of “Conc”, “ND”"),
        ("durations.xlsx", "Row 2 of “Time”, “0:12:06”"),
        ("unsaved_formulas.xlsx", "Row 2 of “b”, “=A2*2”, is a formula with no saved value"),
        ("saved_beside.xls", "old Excel workbook"),
    ],
)
def test_a_workbook_that_cannot_be_fitted_says_why(name, named):
    app = uploaded(name)
    assert named in readable(words(app))
    assert "Pass " not in words(app)
    assert not app.sent["scene"]


def test_row_numbers_are_known_with_rows_missing():
    app = pasted("Probe,Mass\n1,5.1\n2,5.9\n3,5.2\n4,5.6").press("row3")
    assert first_estimate(app) == pytest.approx(5.3)


def test_classes_of_counts_are_labelled_as_written():
    app = pasted("k,n\n0,20\n1-2,35\n3+,13", model="poisson")
    assert '"0","1 to 2","≥ 3"' in json.dumps(app.sent, ensure_ascii=False, separators=",:")


def test_changing_one_role_leaves_the_others():
    app = pasted("von,bis,n\n0,10,5\n10,20,8\n20,30,2", model="normal").set("freq", "none")
    assert "von–bis, 3 values, 3 in intervals" in verdict(app)


def test_an_answer_can_make_marked_values_left_censored():
    app = answer(pasted("c,Flag\n1,U\n3,\n5,\n1,U", model="exponential"), "less than")
    assert first_estimate(app) == exponential_mean(
        lambda d: 2 * d.logcdf(1) + d.logpdf(3) + d.logpdf(5)
    )


def test_censored_values_may_have_a_list_of_their_own():
    app = answer(pasted("Failed: 12, 7, 15, 19\nCensored: 30, 9", model="exponential"), "Yes")
    assert first_estimate(app) == pytest.approx(92 / 4)
    assert "2 right-censored from Censored" in verdict(app)
    assert first_estimate(app.set("cens", "none")) == pytest.approx(53 / 4)


def test_blocks_side_by_side_are_one_list():
    app = pasted("Nr,m,Nr,m\n1,1.5,3,4.5\n2,2.5,4,7.5")
    assert first_estimate(app) == pytest.approx(4)
    assert first_estimate(open_lesson("fit", app.link | {"drop": "4"})) == pytest.approx(8.5 / 3)


def test_a_code_for_a_missing_value_is_asked_about():
    app = pasted("m\n1.5\n-999\n2.5\n5")
    assert is_asking(app)
    app = app.reply(0)
    assert first_estimate(app) == pytest.approx(3)
    assert "Read as missing: −999." in file(app, "results.csv")


@pytest.mark.parametrize(
    ("text", "time"),
    [
        ("Month,Failed,Censored\n1,5,0\n2,3,1\n3,4,2\n4,1,7", 5 + 8 + 18 + 32),
        ("Monat,Ausfälle,Entfernt\n3,5,0\n6,3,1\n12,4,2\n24,1,7", 15 + 24 + 72 + 192),
    ],
)
def test_a_life_table_counts_the_censored(text, time):
    app = answer(answer(pasted(text, model="exponential"), "Yes"), "Yes")
    assert first_estimate(app) == pytest.approx(time / 13)


def test_counts_that_only_rise_may_be_running_totals():
    app = answer(pasted("xi,Fi\n0,4\n1,10\n2,13\n3,14", model="poisson"), "Yes")
    assert is_asking(app)
    assert first_estimate(app.set("running", "0")) == pytest.approx((6 + 6 + 3) / 14)
    assert first_estimate(app.set("running", "1")) == pytest.approx((10 + 26 + 42) / 41)
    assert "running" not in app.set("running", "0").set("data", "1 2 3").link


def test_the_verdict_says_which_words_were_taken_for_an_open_class():
    app = pasted("x,Frequency\n1,5\n2,3\n3,2\n4 or so,2", model="poisson")
    assert "“4 or so” taken to have no upper end" in file(app, "results.csv")


def test_a_blank_is_not_reported_as_a_summary():
    app = pasted("Tube,Mass\nBlank,1\nS1,5\nS2,6\nS3,8\nS4,6").reply(0)
    assert "Line 2: not data, as you answered" in (results := file(app, "results.csv"))
    assert "summary" not in results


def test_the_verdict_names_a_held_value_that_outlasts_a_change_of_column():
    app = pasted("x,y,z\n1,5,2.5\n4,3,7.1\n2,9,4.4", x="2", covariates="1", fixed="b1 = 0.5")
    assert "Held fixed: β₁ = 0.5." in verdict(app.set("x", "3"))

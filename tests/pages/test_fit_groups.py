"""Groups whose names look like numbers or like gaps. A normal fit gives each group its mean."""

import pytest

from mle_core.lessons.fit import LESSON
from mle_core.lessons.fit.analysis import fitted
from tests.pages.test_fit import pasted
from tests.pages.test_fit_tables import first_estimate, is_asking
from tests.support.lessons import words

VALUES = (1, 3, 10, 14, 31, 35)


def grouped(*names):
    rows = (f"{names[at // 2]},{value}" for at, value in enumerate(VALUES))
    return pasted("\n".join(["g,y", *rows]), model="normal", covariates="1")


def means(app):
    settings = LESSON.read(LESSON.form(app.link))
    first, *others, _ = fitted(settings.sample, settings.request).estimate.values()
    return sorted(round(first + each, 8) for each in (0, *others))


@pytest.mark.parametrize(
    "names", [("1st", "2nd", "3rd"), ("7A", "7B", "8A"), ("5 mg", "1 g", "2 g")]
)
def test_recurring_labels_are_groups_for_all_their_digits(names):
    app = grouped(*names)
    assert means(app) == [2, 12, 33]
    assert names[0] in app.stage.select_one(".lab-preview").text
    assert "cannot be read" not in words(app) and "read without" not in words(app)


def test_numbers_among_labels_are_asked_about():
    app = grouped("0", "1", "2+")
    assert is_asking(app)
    assert means(app.reply(0)) == [2, 12, 33]
    assert "“2+”, is not one number" in app.reply(1).errors[0]


def test_a_mistyped_measurement_is_named_at_once():
    app = pasted("x,y\n1.2,3\n2.4,4\n3..1,5.5\n5,6\n7,8", x="2", covariates="1")
    assert "Line 4 of “x”, “3..1”" in app.errors[0]


@pytest.mark.parametrize("names", [("None", "Low", "High"), ("NA", "EU", "AS"), ("-", "+", "++")])
def test_a_word_for_a_gap_may_name_a_group(names):
    app = grouped(*names)
    assert is_asking(app)
    assert means(app.reply(0)) == [2, 12, 33]
    assert means(app.reply(1)) == [12, 33]
    assert not [key for key in app.reply(0).set("data", "1 2 3").link if "groups" in key]


def test_it_is_a_gap_if_the_numbers_have_such_gaps():
    app = pasted("g,y\nNA,1\na,NA\na,2\na,4\nb,10\nb,14", model="normal", covariates="1")
    assert means(app) == [3, 12]


def test_such_labels_are_not_the_values_that_a_frequency_counts():
    app = pasted("Class,y,Freq\n1st,1,3\n2nd,4,1\n1st,2,2\n2nd,7,2", model="normal")
    assert first_estimate(app) == pytest.approx(25 / 8)

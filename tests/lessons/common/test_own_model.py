"""One click takes a model and its data from /fit or /formula to three other lessons."""

from urllib.parse import parse_qsl, urlsplit

import pytest
from pytest import approx
from scipy import stats

from mle_core import uploads
from mle_core.course import lesson_at
from tests.support.lessons import cards, open_lesson, scenes, words
from tests.support.scripts import numbers_in, output_of

WAITS = [0.8, 2.9, 1.3, 0.4, 4.6, 1.9, 0.7, 2.2]
DATA = ", ".join(map(str, WAITS))
PASTED = {"source": "paste", "data": DATA, "model": "gamma", "fixed": "shape = 2"}
THREE = ["intervals", "sampling", "optimisers"]
SOURCES = {
    "held": ("fit", PASTED),
    "frequencies": ("fit", {"set": "horse_kicks"}),
    "censored": ("fit", {"source": "paste", "data": "1 2 2.5 4 5+ 5+", "model": "weibull"}),
    "regression": ("fit", {"set": "beetles"}),
    "pairs": ("fit", {"set": "covariance_sample"}),
    "typed": ("formula", {}),
    "typed edge": ("formula", {"f": "2x/θ²", "support": "0 < x < θ", "data": DATA}),
}


def anchors(soup):
    addresses = (urlsplit(each["href"]) for each in soup.select("a.lab-page-link"))
    return {each.path.removeprefix("./"): dict(parse_qsl(each.query)) for each in addresses}


def offered(path, values):
    return anchors(open_lesson(path, values).in_text)


def settings_of(path, values):
    lesson = lesson_at(path)
    return lesson.read(lesson.form(values))


@pytest.mark.parametrize("name", SOURCES)
def test_each_lesson_opens_the_model_that_was_on_screen(name):
    path, values = SOURCES[name]
    shown = lesson_at(path).fitting(settings_of(path, values)).job()
    links = offered(path, values)
    assert list(links) == THREE
    for other, link in links.items():
        view = open_lesson(other, link)
        assert scenes(view) and not view.errors and not view.warnings, other
        assert view.value("example") == "own" and view.text.code
        assert anchors(view.stage) == {path: values}
    for other in "intervals", "optimisers":
        assert settings_of(other, links[other]).problem.fit().estimate == approx(shown.estimate)
    study = settings_of("sampling", links["sampling"]).study
    assert (study.truth, study.size) == (approx(shown.theta), shown.likelihood.size)


@pytest.mark.parametrize("name", ["censored", "regression", "typed"])
@pytest.mark.parametrize(
    ("path", "view"),
    [
        *(("intervals", view) for view in ("scale", "profile", "joint")),
        *(("sampling", view) for view in ("many", "coverage", "growth")),
        ("optimisers", "map"),
    ],
)
def test_every_view_is_drawn_or_says_why_not(name, path, view):
    page, values = SOURCES[name]
    link = {"from": page, **{f"{page}.{key}": text for key, text in values.items()}}
    shown = open_lesson(path, link | {"view": view, "count": "100"})
    if name == "typed" and view in ("profile", "joint"):
        assert "needs two parameters" in shown.errors[0]
    elif name != "typed" and view == "growth":
        assert "n cannot grow" in shown.errors[0]
    else:
        assert scenes(shown) and not shown.errors and shown.text.code


def test_the_script_tests_the_null_value_on_screen():
    view = open_lesson("intervals", offered("fit", PASTED)["intervals"]).set("at.scale", 1.7)
    scale = sum(WAITS) / len(WAITS) / 2
    top, at_null = (stats.gamma.logpdf(WAITS, 2, scale=each).sum() for each in (scale, 1.7))
    estimate, _, *found = numbers_in(output_of(view.text.code[0].value, "python"))
    assert estimate == approx(scale, rel=1e-5)
    assert found[4:6] == approx([2 * (top - at_null), stats.chi2.sf(2 * (top - at_null), 1)], 1e-5)


def test_a_typed_model_has_the_information_of_its_family():
    typed = {"f": "x^(a - 1) e^(-x/b) / (Γ(a) b^a)", "support": "x > 0", "data": DATA}
    link = offered("formula", typed | {"parameters": "a > 0; b > 0"})["intervals"]
    built_in = open_lesson("intervals", {"example": "gamma", "data": DATA})
    assert cards(open_lesson("intervals", link))["Score"] == cards(built_in)["Score"]


def test_the_model_stays_on_offer_beside_the_examples():
    own = open_lesson("intervals", offered("fit", PASTED)["intervals"])
    other = own.set("example", "poisson")
    assert cards(other) == cards(open_lesson("intervals", {"example": "poisson"})) != cards(own)
    assert cards(other.set("example", "own")) == cards(own)


@pytest.mark.parametrize(
    ("values", "left", "why"),
    [
        (
            {"source": "paste", "data": "<2 1 3 <4 5 6", "model": "normal"},
            ["intervals", "optimisers"],
            "differ between rows",
        ),
        ({"source": "paste", "data": "4 4 4", "model": "normal"}, [], "no highest value"),
        ({"source": "paste", "data": "1 2 " * 2501, "model": "normal"}, [], "room for 5,000 rows"),
    ],
)
def test_words_stand_in_for_a_link_that_would_not_work(values, left, why):
    view = open_lesson("fit", values)
    assert list(anchors(view.in_text)) == left and why in words(view)


def test_an_upload_goes_into_no_link():
    token = uploads.hold(uploads.Upload("waits.csv", DATA.replace(", ", "\n").encode()))
    view = open_lesson("fit", {"source": "upload", uploads.UPLOAD: token})
    assert not anchors(view.in_text) and "upload is never put there" in words(view)
    link = {"from": "fit", "fit.source": "upload", f"fit.{uploads.UPLOAD}": token}
    assert "needs more from you" in open_lesson("intervals", link).errors[0]


def test_a_fault_in_the_data_is_named_with_the_way_back():
    link = {"from": "fit", "fit.source": "paste", "fit.data": "1 -2 3", "fit.model": "gamma"}
    view = open_lesson("sampling", link)
    assert "-2" in view.errors[0] and anchors(view.stage)["fit"]["data"] == "1 -2 3"

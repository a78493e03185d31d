import pytest

from mle_core import jobs
from mle_core.datasets import DATASETS
from mle_core.models import FAMILIES
from tests.pages.shown import readable
from tests.support.lessons import cards, open_lesson, scenes, words


def pasted(text, **values):
    return open_lesson("fit", {"source": "paste", "data": text, "compare": "0", **values})


def answer(app, words):
    (button,) = (
        each for each in app.stage.select(".lab-group-question button") if words in each.text
    )
    return app.press(button["data-key"])


def estimate(app):
    return readable(cards(app)["Estimate"])


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("air_conditioning", "k = 0.7065, θ = 153"),
        ("remission", "α = 1.354, β = 33.77"),
        ("horse_kicks", "λ = 0.61"),
        ("old_faithful", "w = 0.3609"),
        ("covariance_sample", "σ₁₂ = 1.089"),
    ],
)
def test_a_classic_set_opens_with_its_fit_and_its_credit(name, shown):
    app = open_lesson("fit", {"set": name, "compare": "0"})
    assert shown in estimate(app)
    assert DATASETS[name].credit.replace("*", "") in words(app)


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_can_be_chosen(name):
    text = "0.12 0.2 0.31 0.33 0.35 0.36 0.38 0.41 0.47 0.6 0.93"
    if FAMILIES[name].discrete:
        text = "0 1 1" if name == "bernoulli" else "1 1 2 1 7 3 1 12"
    app = pasted(text, model=name)
    assert not app.errors
    assert len(scenes(app)) == 2, "the explorer and the Q-Q plot"


def test_the_report_shows_the_way_to_each_interval():
    shown = words(pasted("1 2 3 6", model="exponential", level="90"))
    assert "H = -0.4444" in shown  # −n/β² with β = 3
    assert r"\sqrt{2.25} = 1.5" in shown
    assert "0.5327 to 5.467" in shown  # 3 ± 1.6449 × 1.5


def test_a_parameter_is_held_by_name_or_symbol():
    app = pasted("1 2 6", fixed="μ = 0")
    assert estimate(app).startswith("σ² = 13.67")
    assert estimate(app.set("fixed", "sigma2=1")).startswith("μ = 3")


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"data": "12, 14, l5, 16"}, "“l5”"),
        ({"fixed": "rate = 1"}, "no parameter"),
        ({"fixed": "sigma2 = -1"}, "cannot be fixed"),
        ({"fixed": "mu = 1, sigma2 = 1"}, "nothing to estimate"),
        ({"model": "multivariate_normal"}, "two or more columns"),
        ({"model": "multivariate_normal", "data": "a,b\n1,2\n4,3", "columns": "1"}, "two or more"),
        ({"model": "beta"}, "between 0 and 1"),
    ],
)
def test_bad_input_is_named_and_kept(values, named):
    values = {"data": "1 2 6", **values}
    app = pasted(values["data"], **values)
    assert named in readable(app.errors[0])
    assert app.value("data") == values["data"]
    assert not scenes(app)


def test_both_readings_of_a_comma_are_offered():
    app = pasted("1,5\n2,25\n3,5")
    assert not scenes(app)
    assert estimate(app.reply(0)).startswith("μ = 2.417")
    two_columns = answer(app.reply(1), "one value of “column 2”")
    assert estimate(two_columns).startswith("μ = 11.67")
    assert estimate(two_columns.set("x", "all")).startswith("μ = 6.833")


def test_the_meaning_of_one_is_asked_and_switches():
    app = pasted("time,status\n2,1\n3,1\n7,0", model="exponential")
    assert not scenes(app)
    app = answer(app, "“0” means censored")
    assert app.options("means") == ["“0” means censored", "“1” means censored"]
    assert estimate(app).startswith("β = 6")
    assert estimate(app.set("means", "1")).startswith("β = 12")


def test_rows_left_out_are_listed():
    shown = readable(words(pasted("Trial\n\nx;y\n1;5\n;6\n4;7\n\n\n2;1\nTotal;19")))
    assert "Read 4 rows. Fitting n = 3" in shown
    for account in ("Line 1: a title", "Lines 2, 7–8: blank", "Line 5: no value", "“Total;19”"):
        assert account in shown


def test_several_columns_make_a_multivariate_normal():
    app = pasted("a,b,c\n1,2,9\n2,1,7\n4,4,8\n5,1,0", model="multivariate_normal")
    assert estimate(app).startswith("μ₁ = 3, μ₂ = 2,")
    assert estimate(app.set("columns", "3.1")).startswith("μ₁ = 6")


def test_counts_and_densities_are_ranked_in_separate_tables():
    app = open_lesson("fit", {"set": "horse_kicks"})
    counts, densities = words(app).split("| Mass function |")[1].split("| Density |")
    assert "| **Poisson** (yours) | 1 | −206.11 | **414.21** | 0.00 | **417.51** |" in counts
    assert "| normal |" in densities
    assert "Poisson" not in densities


def test_one_visitors_data_reach_no_shared_cache():
    before = len(jobs.shared)
    assert scenes(pasted("\n".join(map(str, range(6000))), compare="0"))
    assert len(jobs.shared) <= before

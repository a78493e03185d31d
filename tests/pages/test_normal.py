import pytest

from tests.support.lessons import cards, open_lesson, scenes, words


def test_opens_on_the_bus_minutes():
    app = open_lesson("normal")
    assert "μ\xa0=\xa019, σ²\xa0=\xa022.75" in cards(app)["Estimate"]
    for number in ("-23.849769", "-0.3516484", "-0.00772854", "-0.7033", "$-16$", "45.5"):
        assert number in words(app)


@pytest.mark.parametrize(
    ("spread", "symbol", "eigenvalues"),
    [
        ("sigma2", "σ²", "−0.3516, −0.007729"),
        ("sigma", "σ", "−0.7033, −0.3516"),
        ("log_sigma", "ln σ", "−16, −0.3516"),
    ],
)
def test_eigenvalues_follow_the_way_the_spread_is_written(spread, symbol, eigenvalues):
    found = cards(open_lesson("normal", {"spread": spread}))
    assert eigenvalues in found[f"At the maximum: eigenvalues of ℓ's Hessian in (μ, {symbol})"]


def test_each_slip_is_shown_failing():
    text = words(open_lesson("normal"))
    assert "26 instead of 22.75" in text
    assert "−0.01546 and −0.1758" in text
    assert "s = 4.77$ instead of" in text
    assert "hide the slip" not in text
    assert "hide the slip" in words(open_lesson("normal", {"data": "4, 6"}))


def test_known_mu():
    app = open_lesson("normal", {"model": "lognormal0"})
    assert "−0.625" in cards(app)["At the maximum: ℓ″ in σ²"]
    assert "slope in μ" not in words(app)


def test_one_value_is_enough_when_mu_is_known():
    app = open_lesson("normal", {"model": "lognormal0", "data": "5"})
    assert "σ²\xa0=\xa02.59" in cards(app)["Estimate"]
    assert "divides by" not in words(app)


@pytest.mark.parametrize("view", ["peak", "curvature", "proof"])
def test_equal_values_get_no_estimate(view):
    found = cards(open_lesson("normal", {"data": "18, 18", "view": view}))
    assert found["Verdict"].startswith("No maximum") and found["Estimate"].startswith("None")


def test_a_simulated_sample_marks_the_truth_until_it_is_edited():
    app = open_lesson("normal").press("simulate")

    def marked():
        panel = scenes(app)[0]["scene"]["columns"][1]["panels"][0]
        return "truth" in [entry["name"] for entry in panel["legend"]]

    assert marked()
    app = app.set("data", "1, 2, 4")
    assert not marked()

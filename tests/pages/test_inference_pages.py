"""The lessons on intervals, sampling and optimisers. Each telling case must show what it says."""

import pytest

from tests.support.lessons import cards, open_lesson, scenes, words


def load(path, case):
    return open_lesson(path).press(case)


def endings(app):
    rows = [line.split("|") for line in words(app).splitlines() if line.startswith("| ")]
    return {row[1].strip(): row[4] for row in rows[1:]}


def test_intervals_open_on_the_count_only_lifetimes():
    found = cards(open_lesson("intervals"))
    assert "1.56\xa0to\xa08.41" in found["Likelihood ratio"]
    assert "0.562\xa0to\xa05.99" in found["Wald"]


@pytest.mark.parametrize(
    ("case", "card", "expected"),
    [
        ("one success in 20", "Wald", "−0.0455\xa0to"),
        ("there is no MLE", "Wald", "No such test"),
        ("there is no MLE", "Likelihood ratio", "1.33\xa0to\xa0∞"),
        ("we use the rate", "Wald on 1/β", "β from 1.79 to 19.1"),
        ("ℓ has many peaks", "Likelihood ratio", "with gaps"),
        ("the peak is a corner", "Likelihood ratio", "No p-value"),
    ],
)
def test_intervals_cases(case, card, expected):
    assert expected in cards(load("intervals", case))[card]


def test_a_view_that_needs_two_parameters_opens_on_an_example_that_has_them():
    app = open_lesson("intervals").set("view", "profile")
    assert app.value("example") == "gamma"
    assert not app.warnings


def test_samples_with_no_mle_are_counted_and_the_moments_say_so():
    found = cards(load("sampling", "most samples have no MLE"))
    assert "Exact chance: 63.1%" in found["Samples with no MLE"]
    assert {"Bias, given that an MLE exists", "Variance, given that an MLE exists"} < found.keys()


def test_a_wrong_model_undercovers():
    app = load("sampling", "the model is wrong")
    for finding in cards(app).values():  # P(|Z| < 1.96/√3) is 74.2%
        assert float(finding.split("%")[0]) == pytest.approx(74.2, abs=1.5)
    assert "tends to 3 times" in words(app)


def test_a_seed_repeats_and_the_next_one_differs():
    settings = {"view": "many", "count": "200", "seed": "7"}
    app = open_lesson("sampling", settings)
    first = cards(app)
    assert cards(app.press("simulate")) != first
    assert cards(open_lesson("sampling", settings)) == first


def test_an_impossible_truth_is_named():
    app = open_lesson("sampling", {"example": "bus", "true_upper": "3"})
    assert "θ₂" in app.errors[0]
    assert not scenes(app)


def test_a_run_cut_short_says_so():
    app = open_lesson("sampling", {"example": "cauchy_peaks", "view": "many"})
    assert "stops at 500" in words(app)
    assert "of 500" in cards(app)["Samples with no MLE"]


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("there is a saddle", {"Newton": "At a saddle", "BFGS": "Reached the maximum"}),
        (
            "there are several peaks",
            dict.fromkeys(["Gradient ascent", "Newton", "Fisher scoring"], "On a lower peak")
            | dict.fromkeys(["BFGS", "Nelder–Mead"], "is higher. SciPy reports success"),
        ),
        ("Σ starts outside the cone", {"Newton": "Cannot start", "Nelder–Mead": "Cannot start"}),
        (
            "the ridge is narrow",
            {"Gradient ascent": "Out of steps", "Newton": "Reached the maximum"},
        ),
        (
            "the peak is a corner",
            {"Gradient ascent": "Stuck", "BFGS": "Stuck", "Nelder–Mead": "Reached the maximum"},
        ),
    ],
)
def test_optimiser_cases(case, expected):
    found = endings(load("optimisers", case))
    for optimiser, ending in expected.items():
        assert ending in found[optimiser]


def test_the_map_names_both_peaks_and_the_saddle():
    panel = scenes(load("optimisers", "we try every start"))[0]["scene"]["columns"][1]["panels"][0]
    names = {entry["name"] for entry in panel["legend"]}
    assert {"maximum at (1.99, −1.99)", "maximum at (−1.99, 1.99)", "a saddle"} <= names


def test_a_start_outside_the_picture_is_named():
    assert "at.shape=1e9" in open_lesson("optimisers", {"at.shape": "1e9"}).warnings[0]


@pytest.mark.parametrize(
    ("path", "key", "value"),
    [
        ("intervals", "example", "exponential"),
        ("sampling", "view", "many"),
        ("sampling", "size", 50),
    ],
)
def test_a_new_picture_does_not_inherit_the_last_drag(path, key, value):
    app = open_lesson(path)
    name, start = next(iter(scenes(app)[0]["state"].items()))
    assert f"at.{name}" not in open_lesson(path, {f"at.{name}": str(start)}).set(key, value).link


@pytest.mark.parametrize(
    ("path", "case", "expected"),
    [
        ("intervals", "one success in 20", "1" + ", 0" * 9 + ",\n    0" + ", 0" * 9 + "\n]"),
        ("sampling", "the model is wrong", "n = 200  # values in each\ntruth = np.array([2, 4]"),
        ("optimisers", "there is a saddle", "np.array([0.6, 0.3]"),
    ],
)
def test_the_script_follows_the_page(path, case, expected):
    assert expected in load(path, case).text.code[0].value

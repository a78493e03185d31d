from contextlib import suppress

import pytest

from mle_core import DataError, workers
from mle_core.practice import Outcome, mark
from mle_core.practice.problem import Formula, Number, Slip

MEAN = Number(3.27407, [Slip("Rate for mean", 1 / 3.27407, "Invert it.")], unit="hours")
SHARE = Number(0.35, [])
NO_ESTIMATE = Number(None, [Slip("A limit", 0, "Never reached.")])
FORMULA = Formula(
    "-3/ln(1 - k/n)", "", {"k": (1, 9), "n": (10, 30)}, [Slip("Rate", "-ln(1 - k/n)/3", "")]
)


def here(function, *args, timeout):
    return function(*args)


def outcome(key, answer):
    return mark(key, answer, here).outcome


@pytest.mark.parametrize(
    "answer",
    ["3.27", "3,274", " +3.27407 ", "3.28", "β = 3.27", "≈3.27 hours", "3.27h",
     "3.27 Hrs", "3.27e0", "-3/ln(0,4)", "−3 / Ln(1 − 6/10)", "3/ln(2.5) = 3.27",
     "３.２７", "3.27."],
)  # fmt: skip
def test_a_number_as_people_type_it(answer):
    assert outcome(MEAN, answer) is Outcome.RIGHT


@pytest.mark.parametrize("answer", ["7/20", "3,5/10", ".35", ",35", "35%", "35 %", "0.350"])
def test_fractions_and_percentages(answer):
    assert outcome(SHARE, answer) is Outcome.RIGHT


@pytest.mark.parametrize(
    "answer",
    ["11.3/3 hours", "11.3/3h", "(2.3 + 3 x 3)/3 hrs.", "β = 11,3/3 (hours)", "3.77e0 Hours",
     "226 minutes", "678/3 min", "3 h 46 min", "3h46m", "3 hours, 46 minutes", "0.157 days"],
)  # fmt: skip
def test_a_unit_may_follow_any_expression(answer):
    assert outcome(Number(11.3 / 3, [], unit="hours"), answer) is Outcome.RIGHT


@pytest.mark.parametrize(
    "answer",
    ["-6.01x10^-3", "-6.01 X 10^(-3)", "−6,01×10⁻³", "-6.01*10**-3", "-6.01·10^{-3}", "-6.01E-03",
     "-6.01 e -3", "-6.01EE-3", "-6.01 10^-3", r"-6.01 \times 10^{-3}", "-6.01(10^-3)", "-.601%",
     "-601/100 x 10^-3", "-6.01 x 10 ^ − 3", "-6.0x10^-3", "-0.0601e-1"],
)  # fmt: skip
def test_every_spelling_of_a_power_of_ten(answer):
    assert outcome(Number(-0.006012, []), answer) is Outcome.RIGHT


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        *((MEAN, answer) for answer in (
            "3.27 minutes", "3.27 per hour", "3 h 27 min", "3.27 h 3.27 h", "3.27x10^1", "3.27x",
            "3.27 x 10", "3.27e", "3.27%", "β >= 3.27", "β != 3.27", "β = 2 or β = 3.27", "hours",
            "3.27 hours^2", "no maximum",
        )),
        *((NO_ESTIMATE, answer) for answer in (
            "no", "no idea", "no minimum", "no unique MLE", "not none", "the MLE exists", "maximum",
            "no maximum, so the MLE is 0", "no MLE or 0", "no MLE except 0", "it is not the MLE",
            "there is no local maximum", "the MLE is 0 because there is no maximum", "0 = no",
        )),
        (SHARE, "0.35 hours"),
        (Number(2 / 13, []), "3/20"),
    ],
)  # fmt: skip
def test_a_wrong_answer_is_never_right(key, answer):
    with suppress(DataError):
        assert outcome(key, answer) is not Outcome.RIGHT


def test_two_decimals_from_a_table_are_enough():
    assert outcome(Number(0.5244, []), "0.52") is Outcome.RIGHT
    assert outcome(Number(0.5244, []), "0.520") is Outcome.CLOSE
    assert outcome(Number(0.0287, []), "0.03") is Outcome.CLOSE


@pytest.mark.parametrize("answer", ["0.12", "0.13"])
def test_a_tie_may_be_rounded_either_way(answer):
    assert outcome(Number(0.125, []), answer) is Outcome.RIGHT


@pytest.mark.parametrize("answer", ["3", "3.3", "3.23"])
def test_too_few_digits_are_close_and_not_right(answer):
    assert outcome(MEAN, answer) is Outcome.CLOSE


@pytest.mark.parametrize("answer", ["3.5", "-3.27", "0", "327", "1e300", "no MLE", "∞"])
def test_other_numbers_are_wrong(answer):
    assert outcome(MEAN, answer) is Outcome.WRONG


def test_a_rounded_slip_is_named():
    assert mark(MEAN, "0,31", here).slip.name == "Rate for mean"


@pytest.mark.parametrize(
    "answer",
    ["There is no MLE", "no mle.", "None", "DNE", "doesn’t exist", "no maximum", "No max!",
     "The maximum-likelihood estimate does not exist.", "there's no finite estimate", "undefined",
     "ℓ has no maximum", "the likelihood doesnt have a maximum", "there isn't an MLE", "β̂ = DNE",
     "mu hat is not defined", "no MLE exists, because ℓ → ∞ as the width → 0", "no solution",
     "ℓ keeps rising, so no maximum", "the maximum is never attained", "MLE: none"],
)  # fmt: skip
def test_ways_to_say_that_there_is_no_mle(answer):
    assert outcome(NO_ESTIMATE, answer) is Outcome.RIGHT


def test_a_limit_is_not_an_estimate():
    assert mark(NO_ESTIMATE, "0", here).slip.name == "A limit"
    assert outcome(NO_ESTIMATE, "-inf") is Outcome.CLOSE


@pytest.mark.parametrize(
    "answer",
    ["3/ln(n/(n-k))", "3/(ln n - ln k + ln(k/(n-k)))", "β̂ = −3 / log((N − K)/N)",
     "1,5/ln(sqrt(n/(n-k)))"],
)  # fmt: skip
def test_any_equivalent_formula_is_right(answer):
    assert outcome(FORMULA, answer) is Outcome.RIGHT


@pytest.mark.parametrize(
    "answer", ["3n/k", "-3/ln(1 - k/n) + 0.0001", "-3/ln(k/n - 1)", "3.27", "1/(|k| - k)", "none"]
)
def test_other_formulas_are_wrong(answer):
    assert outcome(FORMULA, answer) is Outcome.WRONG


def test_a_formulas_slip_is_named_in_any_form():
    result = mark(FORMULA, "(ln n - ln(n - k))/3", here)
    assert result.slip.name == "Rate"
    assert result.reading.startswith("Read as $")


@pytest.mark.parametrize(
    ("key", "answer", "named"),
    [
        (MEAN, "", "Type an answer"),
        (MEAN, "soon", "Give a number"),
        (MEAN, "1/0", "undefined"),
        (MEAN, "Gamma(-Phi(99))", "undefined"),
        (MEAN, "1 1/2", "Put a sign"),
        (MEAN, "9^9^9^9", "too large"),
        (MEAN, "1" * 301, "limit is 300"),
        (FORMULA, "-3/ln(1 - q/n)", "“q”"),
        (FORMULA, "__import__('os')", "no meaning"),
    ],
)
def test_what_cannot_be_read_is_named_and_not_marked(key, answer, named):
    with pytest.raises(DataError, match=named):
        mark(key, answer, here)


def test_a_formula_too_costly_to_evaluate_is_stopped():
    with pytest.raises(workers.TookTooLong):
        mark(FORMULA, "sin(exp(exp(n)))")
    assert mark(FORMULA, "3/ln(n/(n-k))").outcome is Outcome.RIGHT

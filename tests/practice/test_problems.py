"""Every kind of problem, under hundreds of codes."""

import math
import re
from functools import cache

import numpy as np
import pytest
from scipy import stats

from mle_core.course import KINDS, LESSONS
from mle_core.formatting import tex
from mle_core.practice import Code, Outcome, mark
from mle_core.practice.problem import NO_MLE, Formula, MultipleChoice, Number
from mle_core.reading.formula import read_formula
from tests.practice import independent
from tests.support.practice import problem_for

CODES = [Code(f"CLASS{number}") for number in range(300)]


@cache
def here(function, *args, timeout):
    return function(*args)


def problems(kind):
    return [problem_for(code, kind) for code in CODES]


def kinds_with(key):
    return [kind for kind in KINDS if isinstance(problem_for(CODES[0], kind).key, key)]


def ways_to_type(key, answer):
    if isinstance(key, MultipleChoice):
        return [key.letter(answer)]
    if answer is None or isinstance(key, Formula):
        return [answer or NO_MLE]
    rounded = [f"{answer:.3g}", f"{answer:.4g}".replace(".", ",").replace("-", "−")]
    return [repr(float(answer)), *rounded, *[f"{answer:.2f}"] * (abs(answer) >= 0.1)]


def right_answer(key):
    return key.value if isinstance(key, Number) else getattr(key, "text", None) or key.right


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_is_right_and_each_slip_is_wrong_and_named(kind):
    for key in (problem.key for problem in problems(kind)):
        for typed in ways_to_type(key, right_answer(key)):
            assert mark(key, typed, here).outcome is Outcome.RIGHT, (typed, key)
        assert key.slips
        for slip in key.slips:
            exact, *rounded = (mark(key, each, here) for each in ways_to_type(key, slip.answer))
            assert exact.slip.name in exact.feedback
            assert exact.slip.answer == slip.answer or math.isclose(exact.slip.answer, slip.answer)
            for result in (exact, *rounded):
                assert result.outcome is Outcome.WRONG and result.slip, (slip, key)


@pytest.mark.parametrize("kind", kinds_with(Number))
def test_a_number_agrees_with_an_independent_calculation(kind):
    for problem in problems(kind):
        expected = independent.NUMBERS[kind](**problem.given)
        if expected is None:
            assert problem.key.value is None, problem.given
            assert problem.key.is_estimate and "no MLE" in problem.solution
        else:
            assert problem.key.value == pytest.approx(expected, rel=2e-5), problem.given
            assert tex(problem.key.value) in problem.solution
            assert abs(expected) < 1000, "a comma in the answer could then group thousands"


@pytest.mark.parametrize("kind", kinds_with(Formula))
def test_a_formula_agrees_with_an_independent_calculation(kind):
    read = cache(read_formula)
    for problem in problems(kind):
        symbols = independent.SYMBOLS[kind](**problem.given)
        value = float(read(problem.key.text, tuple(symbols)).subs(symbols))
        assert value == pytest.approx(independent.NUMBERS[kind](**problem.given), rel=2e-5)
        assert numbers_in(problem.solution)[-1] == pytest.approx(value, rel=1e-3)


@pytest.mark.parametrize("kind", kinds_with(Formula))
def test_the_typeset_formula_is_the_one_that_is_marked(kind):
    for latex, key in {each.key.latex: each.key for each in problems(kind)}.items():
        typed = re.sub(r"\\frac ?(\{.*?\}|\w)(\{.*\}|\w)", r"(\1)/(\2)", latex)
        assert mark(key, typed, here).outcome is Outcome.RIGHT


def numbers_in(text):
    return [float(each) for each in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))]


def test_only_the_right_start_is_positive_definite():
    for key in (problem.key for problem in problems("valid-start")):
        for option in key.options.values():
            lowest = np.linalg.eigvalsh(np.reshape(numbers_in(option), (2, 2)))[0]
            assert (lowest > 1e-9) == (option == key.right)


def test_only_the_right_sample_has_the_same_curve():
    means = np.array([[0.5], [2], [7]])
    for problem in problems("same-curve"):
        own = stats.poisson.logpmf(problem.given["x"], means).sum(axis=1)
        for option in problem.key.options.values():
            gap = own - stats.poisson.logpmf(numbers_in(option), means).sum(axis=1)
            assert (np.ptp(gap) < 1e-9) == (option == problem.key.right)
        assert sorted(problem.given["twin"]) != sorted(problem.given["x"])


def test_the_eigenvalues_are_the_mixtures_own_and_rightly_read():
    seen = set()
    for problem in problems("read-eigenvalues"):
        expected = independent.two_means_eigenvalues(**problem.given)
        stated = numbers_in(problem.question.partition("eigenvalues")[2])
        assert stated == pytest.approx(expected, rel=1e-3)
        assert ("saddle" if max(expected) > 0 else "local maximum") in problem.key.right
        seen.add(problem.key.right)
    assert len(seen) == 2


@pytest.mark.parametrize("kind", kinds_with(MultipleChoice))
def test_the_right_option_moves_about_among_distinct_ones(kind):
    keys = [problem.key for problem in problems(kind)]
    assert {key.letter(key.right) for key in keys} == set("abcd")
    assert all(len(set(key.options.values())) == 4 for key in keys)


@pytest.mark.parametrize("kind", kinds_with(Number))
def test_the_question_states_what_was_drawn(kind):
    for problem in problems(kind)[:20]:
        stated = numbers_in(problem.question)
        drawn = np.hstack(list(problem.given.values()))
        # "None were negative" and "all were" stand for a count of 0.
        assert {each for each in drawn if each} <= set(stated), problem.question
        assert len(problem.hints) >= 2


def test_each_lesson_has_problems():
    assert len(KINDS) >= 20
    assert {kind.lesson for kind in KINDS.values()} == {each.path for each in LESSONS} - {
        "practice"
    }

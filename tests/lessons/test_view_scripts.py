"""Where a worked lesson's view asks another question, its script follows."""

import math

import pytest
from pytest import approx
from scipy import stats

from mle_core.scripts.writing import Scripts
from tests.support.lessons import open_lesson
from tests.support.scripts import LANGUAGES, lines_of

pytestmark = pytest.mark.parametrize("language", LANGUAGES)
SIX_OF_TEN = 6 * math.log(0.6) + 4 * math.log(0.4)


def printed(path, link, language):
    source = open_lesson(path, link | {"code": language}).text.code[0].value
    return lines_of(Scripts(source, source), language)


def test_the_weibull_from_the_times_up_to_m(language):
    seen = stats.CensoredData(uncensored=[0.3, 0.8, 1.1, 1.5, 1.9, 2.6], right=[3] * 4)
    shape, _, scale = stats.weibull_min.fit(seen, floc=0)
    found = dict(printed("censored", {"view": "weibull"}, language))
    assert [found["shape"][0], found["scale"][0]] == approx([shape, scale], rel=1e-4)


def test_the_weibull_from_a_count(language):
    lines = printed("censored", {"view": "ridge"}, language)
    assert dict(lines)["loglik"] == approx([SIX_OF_TEN])
    ties = [numbers for words, numbers in lines if words == "ridge"]
    assert [height for *_, height in ties] == approx([SIX_OF_TEN] * 3)
    assert ties[1][:2] == approx([1, -3 / math.log(0.4)])


def test_when_to_look(language):
    ((_, found),) = printed("censored", {"view": "timing"}, language)
    assert found == approx([1.59362, 0.64761, 1.59362 * 3.2], rel=1e-5)


def test_signs_with_an_unknown_spread(language):
    found = [numbers for _, numbers in printed("threshold", {"view": "ridge"}, language)]
    assert found == [approx([0.5244005 * s, s, -12.217286], rel=1e-6) for s in (0.5, 1, 2)]


def test_what_signs_lose(language):
    (_, at_zero), (_, at_one), _ = printed("threshold", {"view": "cost"}, language)
    assert at_zero == approx([0, 2 / math.pi, 2 * 0.5**20])
    assert at_one == approx([1, 0.43863, 0.841345**20], rel=1e-4)

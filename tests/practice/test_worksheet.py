import re

import pytest
from bs4 import BeautifulSoup

from mle_core.course import KINDS, kinds_for
from mle_core.formatting import plain
from mle_core.practice import Code
from mle_core.practice.codes import LATEST_EDITION
from mle_core.practice.worksheet import answer_key, worksheet
from tests.support.practice import problem_for

CODE = Code("WEEK3")


def parsed(make, code=CODE, kinds=None):
    return BeautifulSoup(make(code, kinds or dict(enumerate(kinds_for(code), 1))), "html.parser")


@pytest.mark.parametrize("make", [worksheet, answer_key])
@pytest.mark.parametrize("word", ["WEEK3", "A", "B", "C"])
def test_every_formula_is_mathml_and_nothing_is_fetched(make, word):
    page = parsed(make, Code(word, LATEST_EDITION))
    assert len(page.select("section")) == len(KINDS)
    assert len(page.select("math")) > 50
    assert not re.findall(r".{0,20}(?:\\|\$|\*\*).{0,20}", page.main.get_text())
    assert not page.select("script, link, img, [src], [href]")
    assert "url(" not in page.style.string


def test_only_the_key_holds_the_answers():
    kinds = {1: KINDS["count-only"]}
    answer = plain(problem_for(CODE, "count-only").key.value)
    assert f"Answer: {answer} hours" in parsed(answer_key, kinds=kinds).get_text()
    assert "Rate for mean" in parsed(answer_key, kinds=kinds).get_text()
    assert answer not in worksheet(CODE, kinds)


def test_part_of_a_set_keeps_the_numbers_that_the_page_uses():
    kinds = {n: kind for n, kind in enumerate(kinds_for(CODE), 1) if kind.lesson == "bus"}
    assert [each.text[:2] for each in parsed(worksheet, kinds=kinds).select("h2")] == ["3.", "4."]


def test_the_address_stays_text():
    page = worksheet(CODE, {1: KINDS["count-only"]}, "http://lab.example/<b>")
    assert "http://lab.example/&lt;b&gt;" in page

"""A code is printed on worksheets and kept in browsers. If a pin fails, undo the change."""

import hashlib
import json
from dataclasses import replace
from pathlib import Path

import pytest

from mle_core import DataError
from mle_core.course import KINDS, kinds_for
from mle_core.practice import Code
from mle_core.practice.codes import LATEST_EDITION, Dice
from mle_core.practice.problem import Formula, MultipleChoice
from tests.support.practice import problem_for

PINNED = Path(__file__).parents[1] / "data" / "practice_codes.json"


def essence(code, kind):
    """What a printed worksheet and its key rely on. The wording is free to improve."""
    problem = problem_for(code, kind)
    key = problem.key
    if isinstance(key, MultipleChoice):
        answer = key.letter(key.right)
    elif isinstance(key, Formula):
        answer = key.text
    else:
        answer = key.value and f"{key.value:.6e}"
    return {"given": problem.given, "answer": answer}


def pins(edition):
    def digest(kind):
        drawn = [problem_for(Code(f"CLASS{n}", edition), kind).given for n in range(300)]
        return hashlib.sha256(json.dumps(drawn, sort_keys=True).encode()).hexdigest()[:16]

    return {
        kind.name: essence(Code("WEEK3", edition), kind.name) | {"300 codes": digest(kind.name)}
        for kind in kinds_for(Code("WEEK3", edition))
    }


@pytest.mark.parametrize("edition", range(1, LATEST_EDITION + 1))
def test_a_code_gives_the_problems_that_it_always_has(edition):
    pinned = PINNED.with_stem(f"{PINNED.stem}_{edition}") if edition > 1 else PINNED
    assert list(pins(edition).items()) == list(json.loads(pinned.read_text("utf-8")).items())


def test_a_kind_added_in_a_later_edition_leaves_old_sets_alone(monkeypatch):
    before = kinds_for(Code("WEEK3"))
    added = replace(KINDS["count-only"], name="added", edition=2)
    monkeypatch.setattr("mle_core.course.KINDS", {"added": added} | KINDS)
    assert kinds_for(Code("WEEK3")) == before
    assert kinds_for(Code("WEEK3", 2)) == [added, *KINDS.values()]


def test_codes_and_kinds_draw_independently():
    streams = [Dice(Code(word), kind) for word in ("A", "B") for kind in ("one", "two")]
    assert len({dice.whole(0, 10**9) for dice in streams}) == 4


@pytest.mark.parametrize(
    "typed", ["week3", " Week 3 ", "WEEK-3", "week–3", "ＷＥＥＫ３", "WEEK3@1"]
)
def test_a_code_as_people_type_it(typed):
    assert Code.read(typed) == Code("WEEK3")


@pytest.mark.parametrize("typed", ["", "-", "semaine é", "<b>", "A" * 21, "A@0"])
def test_other_text_is_no_code(typed):
    with pytest.raises(DataError, match="not a practice code"):
        Code.read(typed)


def test_a_later_editions_code_is_refused_and_not_given_other_problems():
    with pytest.raises(DataError, match="newer release"):
        Code.read("WEEK3@99")


def test_fresh_codes_differ_and_read_back():
    codes = [Code.fresh() for _ in range(5)]
    assert len(set(codes)) > 1
    assert [Code.read(str(code)) for code in codes] == codes

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mle_core.course import KINDS
from mle_core.practice import Code
from mle_core.practice.progress import MAX_SETS, Attempt, Progress, tidy

SAVED = (
    '{"version":1,"attempts":[{"code":"WEEK3","kind":"count-only","answer":"3,27","hints":1,'
    '"solved":true,"revealed":false}]}'
)
ROW = json.loads(SAVED)["attempts"][0]


def stored(*rows):
    return json.dumps({"version": 1, "attempts": rows})


def test_the_first_versions_text_is_read_and_written():
    progress = Progress.loads(SAVED, KINDS)
    assert progress.attempt(Code("WEEK3"), "count-only") == Attempt("3,27", 1, solved=True)
    assert progress.dumps() == SAVED


@pytest.mark.parametrize(
    "text",
    ["", "{", "null", "[]", SAVED.replace(":1,", ":2,", 1), "[" * 100_000, "9" * 5000,
     SAVED + " " * 2**21],
    ids=range(8),
)  # fmt: skip
def test_text_that_is_not_progress_gives_none(text):
    assert Progress.loads(text, KINDS) == Progress()


@pytest.mark.parametrize(
    "damage",
    [{"code": "<b>"}, {"code": 7}, {"kind": "unheard-of"}, {"answer": "x" * 999},
     {"answer": "\ud800"}, {"hints": -1}, {"hints": 1.5}, {"solved": "yes"}],
    ids=range(8),
)  # fmt: skip
def test_a_damaged_attempt_does_not_cost_the_others(damage):
    damaged = ROW | {"kind": "bus-spread"} | damage
    assert Progress.loads(stored(damaged, None, ROW), KINDS) == Progress.loads(SAVED, KINDS)


@given(st.text(max_size=400))
def test_any_answer_survives(typed):
    progress = Progress()
    progress.record(Code("A"), "count-only", Attempt(tidy(typed)))
    assert Progress.loads(progress.dumps(), KINDS) == progress


def test_the_most_recent_sets_are_kept_even_at_their_fullest():
    progress, longest = Progress(), Attempt(tidy("𝑥" * 400))
    for number in [*range(MAX_SETS), 0, MAX_SETS]:
        for kind in KINDS:
            progress.record(Code(str(number)), kind, longest)
    restored = Progress.loads(progress.dumps(), KINDS)
    assert {int(code.word) for code in restored.sets} == set(range(MAX_SETS + 1)) - {1}
    assert restored.latest() == (Code(str(MAX_SETS)), list(KINDS)[-1])

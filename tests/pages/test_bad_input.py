"""What a lesson cannot use is named, and stays in its box, whether typed or in a link."""

import pytest

from tests.pages.shown import readable
from tests.support.lessons import open_lesson

#: The lesson, the rest of its link, the box, its text, and what the message must say.
CASES = [
    ("", {}, "readings", "12, heavy", "heavy"),
    ("bus", {}, "times", "5:15 PM, soon", "soon"),
    ("bus", {}, "times", "6:01, " * 10_000, "60,000 characters"),
    ("censored", {}, "times", "1, 2, l5", "l5"),
    ("covariance", {}, "start", "1, zero, 1", "zero"),
    ("normal", {"model": "lognormal"}, "data", "3, -27", "27"),
    ("roots", {"model": "cauchy"}, "data", "1, two", "two"),
    ("roots", {"model": "exponential"}, "data", "1, 0", "above 0"),
    ("roots", {"model": "mixture"}, "data", "0, 500", "span 500"),
    ("sufficiency", {"model": "normal"}, "data", "3", "at least two"),
    ("sufficiency", {"model": "normal"}, "data", "1 " * 11, "room for 10 "),
    ("sufficiency", {"model": "poisson"}, "data", "1, 2.5", "whole numbers"),
    ("sufficiency", {"model": "cauchy"}, "data", "0, 90", "span 90"),
    ("sufficiency", {"model": "window"}, "data", "0, 3", "No window"),
    ("cramer-rao", {"model": "bernoulli"}, "data", "0, 7", "include 7"),
    ("cramer-rao", {"model": "variance"}, "data", "2, 2", "two values differ"),
    *(
        (path, {"example": "exponential"}, "data", text, named)
        for path in ("intervals", "optimisers")
        for text, named in [("1 2 soon", "soon"), ("1 -2", "-2"), ("1 " * 1001, "room for 1,000")]
    ),
]


@pytest.mark.parametrize(
    ("path", "values", "key", "text", "named"),
    CASES,
    ids=[f"{path}-{named}" for path, *_, named in CASES],
)
def test_bad_text_is_named_and_kept(path, values, key, text, named):
    typed = open_lesson(path, values).set(key, text)
    linked = open_lesson(path, values | {key: text})
    for app in (typed, linked):
        assert named in readable(app.errors[0])
        assert app.value(key) == text

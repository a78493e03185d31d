"""The manual's links and examples work."""

import doctest
import re
from urllib.parse import parse_qsl

import pytest

from tests.support.lessons import ROOT, open_lesson

PLAN = re.findall(
    r"\(http://localhost:8501/([\w-]*)\?(\S+)\)", (ROOT / "docs/teaching.md").read_text("utf-8")
)


@pytest.mark.parametrize(("path", "query"), PLAN)
def test_the_lecture_plan_opens(path, query):
    app = open_lesson(path, dict(parse_qsl(query)))
    assert not app.errors
    assert not app.warnings


def test_wherever_the_plan_says_to_ask_the_answer_is_hidden():
    rows = (ROOT / "docs/teaching.md").read_text("utf-8").splitlines()
    asking = [row for row in rows if "localhost:8501/" in row and re.search(r"\b[Aa]sk\b", row)]
    assert asking and all("at.answer=0" in row for row in asking)


@pytest.mark.parametrize("name", ["README.md", "docs/architecture.md", "docs/formulas.md"])
def test_examples_run(name):
    outcome = doctest.testfile(str(ROOT / name), module_relative=False, encoding="utf-8")
    assert outcome.attempted > 0
    assert outcome.failed == 0

"""The examples in the manual and in the docstrings give what they say."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest


def test_the_manuals_examples():
    page = Path(__file__).parents[2] / "docs" / "python-api.md"
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted and not outcome.failed


@pytest.mark.parametrize("module", ["sample", "fitting.fit", "fitting.covariance"])
def test_docstring_examples(module):
    outcome = doctest.testmod(import_module(f"mle_core.{module}"))
    assert outcome.attempted and not outcome.failed

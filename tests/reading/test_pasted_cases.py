import json
from pathlib import Path

import pytest

from mle_core.errors import DataError
from mle_core.reading import (
    AmbiguousError,
    format_clock,
    read_clock_times,
    read_lifetimes,
    read_numbers,
    read_table,
)

CASES = json.loads((Path(__file__).parents[1] / "data" / "pasted.json").read_text("utf-8"))


def cases_with(key):
    return pytest.mark.parametrize("case", [case for case in CASES if key in case], ids=repr)


@cases_with("columns")
def test_columns(case):
    assert read_table(case["text"]).to_numpy().T.tolist() == case["columns"]
    assert read_table(case["text"].encode()).to_numpy().T.tolist() == case["columns"]
    if len(case["columns"]) == 1:
        assert [read_numbers(case["text"]).tolist()] == case["columns"]


@cases_with("message")
@pytest.mark.parametrize("read", [read_table, read_numbers])
def test_refusals(case, read):
    ambiguous = case["message"].startswith("ambiguous")
    error, named = (AmbiguousError, "“1,5” is ambiguous") if ambiguous else (DataError, "“l5”")
    with pytest.raises(error, match=named):
        read(case["text"])


@cases_with("censored")
def test_lifetimes(case):
    values, censored = read_lifetimes(case["text"])
    assert (values.tolist(), censored.tolist()) == (case["values"], case["censored"])


@cases_with("window")
def test_clock_times(case):
    minutes = read_clock_times(case["text"]).minutes
    ends = [format_clock(end, seconds=True) for end in (minutes.min(), minutes.max())]
    assert ends == case["window"]

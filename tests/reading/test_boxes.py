"""A box has no preview, so it leaves nothing out without asking."""

import pickle
import tracemalloc

import pytest

from mle_core.errors import DataError
from mle_core.reading import (
    AmbiguousError,
    Typed,
    read_lifetimes,
    read_numbers,
    read_rows,
    read_table,
)
from mle_core.reading.limits import MAX_BYTES


def readings(read, text):
    """What each answer gives, with the first answer to any further question."""
    with pytest.raises(AmbiguousError) as doubt:
        read(text)
    return [read(Typed(text, (at, 0))).tolist() for at in range(len(doubt.value.readings))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,5 2,25", [[1.5, 2.25], [1, 5, 2, 25]]),
        ("3\n5\n2\n7\n17", [[3, 5, 2, 7], [3, 5, 2, 7, 17]]),
        ("A,5\nB,9\nC,4\nSumma,18", [[5, 9, 4], [5, 9, 4, 18]]),
        ("1 5.1\n2 5.9\n3 5.2", [[1, 5.1, 2, 5.9, 3, 5.2], [1, 2, 3], [5.1, 5.9, 5.2]]),
        ("x,n\n0,2\n1,3\n2,2", [[0, 2, 1, 3, 2, 2], [0, 1, 2], [2, 3, 2], [0, 0, 1, 1, 1, 2, 2]]),
    ],
)
def test_a_box_asks(text, expected):
    assert readings(read_numbers, text) == expected


def test_an_answer_out_of_range_is_no_answer():
    typed = pickle.loads(pickle.dumps(Typed("1,5 2,25", (2,))))
    assert typed in {Typed("1,5 2,25", (2,))}
    with pytest.raises(AmbiguousError):
        read_numbers(typed)


@pytest.mark.parametrize("text", ["1,5\n2\n3,5", "x\n1,5\n2\n3,5", "1,5; 2; 3,5", "x: 1,5\n2\n3,5"])
def test_a_box_and_a_table_agree_on_commas(text):
    assert read_numbers(text).tolist() == read_table(text).iloc[:, 0].tolist() == [1.5, 2, 3.5]


def test_a_block_of_bare_numbers_is_one_list():
    assert read_numbers("4 9 2\n8 1 7\n3 3 5").tolist() == [4, 9, 2, 8, 1, 7, 3, 3, 5]


@pytest.mark.parametrize(
    ("text", "named"),
    [("x\n4\nNA\n5", "Line 3 has “NA”"), ("4k\n5k", "without their “k”"), ("4 <5 6", "“<5”")],
)
def test_a_box_refuses_what_it_would_have_to_drop(text, named):
    with pytest.raises(DataError, match=named):
        read_numbers(text)


def test_lifetimes_may_have_a_column_of_marks():
    values, censored = read_lifetimes("t,censored\n4,0\n9,1\n5,0")
    assert (values.tolist(), censored.tolist()) == ([4, 9, 5], [False, True, False])


def test_rows():
    assert read_rows("170,65\n182,80\n165,05", 2).tolist() == [[170, 65], [182, 80], [165, 5]]
    assert read_rows("1,5;2\n3;4,5", 2).tolist() == [[1.5, 2], [3, 4.5]]
    rows = [[1, 1], [2, 3], [1, 2], [3, 2], [7, 8]]
    text = "\n".join(f"{x}, {y}" for x, y in rows)
    assert readings(lambda typed: read_rows(typed, 2), text) == [rows[:-1], rows]
    with pytest.raises(DataError, match="Give 2 numbers on each line"):
        read_rows("1 2 3\n4 5 7", 2)


@pytest.mark.parametrize("piece", [",", "1,", "12345678,"])
def test_a_huge_line_of_commas_is_refused_in_little_memory(piece):
    text = piece * (MAX_BYTES // len(piece))
    tracemalloc.start()
    try:
        with pytest.raises(DataError, match="limit"):
            read_table(text)
        assert tracemalloc.get_traced_memory()[1] < 5 * MAX_BYTES
    finally:
        tracemalloc.stop()

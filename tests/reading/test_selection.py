import pytest

from mle_core.errors import DataError
from mle_core.reading import read_data
from mle_core.reading.selection import Roles, select, suggest_roles


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("censored", "0 1 0"),
        ("status", "1 0 1"),
        ("status", "2 1 2"),
        ("Event", "TRUE FALSE True"),
        ("status", "dead alive dead"),
        ("cens", "no yes no"),
    ],
)
def test_the_usual_codings_of_censoring(name, entries):
    rows = [f"{row},{row + 4},{entry}" for row, entry in enumerate(entries.split(), start=1)]
    reading = read_data("\n".join([f"id,time,{name}", *rows]))
    chosen = select(reading, suggest_roles(reading))
    assert chosen.values.tolist() == [5, 6, 7]
    assert chosen.censored.tolist() == [False, True, False]


def test_the_meaning_of_one_can_be_switched():
    reading = read_data("t,c\n5,1\n6,0\n7,1")
    chosen = select(reading, Roles(("t",), censoring="c", censored_level="0"))
    assert (chosen.sample.values.tolist(), chosen.sample.lower.tolist()) == ([5, 7], [6])


def test_plus_marks_censor():
    reading = read_data("6 6+ 7")
    assert select(reading, suggest_roles(reading)).censored.tolist() == [False, True, False]


def test_only_gaps_in_chosen_columns_cost_a_row():
    reading = read_data("x,freq,other\n1,2,\nNA,3,1\n4,,1\n5,6,1")
    chosen = select(reading, suggest_roles(reading))
    assert (chosen.values.tolist(), chosen.weights.tolist()) == ([1, 5], [2, 6])
    assert [(group.reason, group.places.tolist()) for group in chosen.left_out] == [
        ("no value in “x”", [3]),
        ("no value in “freq”", [4]),
    ]


def test_a_block_of_numbers_can_be_one_list():
    reading = read_data("1\t2\t3\n4\t5\t")
    chosen = select(reading, Roles(tuple(reading.columns), pooled=True))
    assert chosen.values.tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("roles", "named"),
    [
        (Roles(()), "Choose the column"),
        (Roles(("z",)), "no column “z”"),
        (Roles(("x",), frequency="x"), "chosen twice"),
        (Roles(("x",), frequency="y"), "Line 3 has a negative frequency"),
        (Roles(("x",), censoring="y"), "two kinds of entry"),
        (Roles(("bad",)), "Line 4 of “bad”, “l5”"),
        (Roles(("x", "marked")), r"marked with \+"),
    ],
)
def test_an_unusable_choice_is_explained(roles, named):
    with pytest.raises(DataError, match=named):
        select(read_data("x,y,bad,marked\n1,0,1,1\n2,-1,2,2+\n7,4,l5,5"), roles)

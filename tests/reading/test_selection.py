import math

import pytest

from mle_core.errors import DataError
from mle_core.reading import AmbiguousError, read_data, read_sample
from mle_core.reading.roles import Roles, choose_roles
from mle_core.reading.selection import select

INF = math.inf


def lines(text):
    return text.replace("/", "\n")


def ranges(sample):
    return list(zip(sample.lower, sample.upper, sample.censored_weights, strict=True))


def flagged(name, entries):
    rows = [f"{row},{row * row + 4},{entry}" for row, entry in enumerate(entries.split(","), 1)]
    return "\n".join([f"id,time,{name}", *rows])


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("censored", "0,1,0"),
        ("Censored", ",yes,"),
        ("Censored?", ",x,"),
        ("Event", "TRUE,FALSE,True"),
        ("Failed", "yes,,yes"),
        ("status", "dead,alive,dead"),
        ("Zustand", "Failed,läuft,Failed"),
        ("Status (0 = censored)", "1,0,1"),
        ("Status (1=failed, 0=working)", "1,0,1"),
        ("Status (2=dead)", "2,1,2"),
    ],
)
def test_a_stated_meaning_is_taken(name, entries):
    sample = read_sample(flagged(name, entries))
    assert (sample.values.tolist(), sample.lower.tolist()) == ([5, 13], [8])


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("status", "1,0,1"),
        ("status", "2,1,2"),
        ("cens", "no,yes,no"),
        ("Zustand", "defekt,läuft,defekt"),
        ("Ausfall", "1,0,1"),
        ("Note", ",still going,"),
        ("Status", "Failed,Working,Removed"),
    ],
)
def test_any_other_meaning_is_asked(name, entries):
    text = flagged(name, entries)
    with pytest.raises(AmbiguousError, match="censored") as doubt:
        read_sample(text)
    censored = [read_sample(text, **each).lower.tolist() for each in doubt.value.readings.values()]
    assert all(each in censored for each in ([8], [5, 13], []))


def test_groups_raise_no_question_unless_the_model_is_of_lifetimes():
    reading = read_data(lines("Mass,Sex/5.1,M/5.3,F/5.2,M/5.9,F"))
    assert choose_roles(reading, {}) == Roles(("Mass",))


@pytest.mark.parametrize(
    "text",
    [
        "deaths,count/0,9/1,4/2,2/3,1",
        "0 9/1 4/2 2/3 1",
        "Anzahl;Tote/9;0/4;1/2;2/1;3",
        "k,obs,exp/0,9,8.7/1,4,4.9/2,2,1.6/3,1,0.4",
        "x: 0 1 2 3/f: 9 4 2 1",
        "Number of calls 0 1 2 3/Days 9 4 2 1",
        "x,f/0,9/1,4/2,2/3,1/Yhteensä,16",
    ],
)
def test_counts_under_any_heading_are_asked_about(text):
    with pytest.raises(AmbiguousError, match="how often") as doubt:
        read_sample(lines(text))
    counted, listed = (read_sample(lines(text), **each) for each in doubt.value.readings.values())
    assert (counted.values.tolist(), counted.weights.tolist()) == ([0, 1, 2, 3], [9, 4, 2, 1])
    assert listed.values.tolist() == [9, 4, 2, 1]


@pytest.mark.parametrize(
    "last",
    [
        "3+",
        "3 +",
        "≥3",
        ">=3",
        ">2",
        "3 or more",
        "3 oder mehr",
        "más de 2",
        "3以上",
        "at least 3",
        "at least 3 goals",
        "more than 2",
        "more than 3",
        "over 2",
        "au moins 3",
    ],
)
def test_the_last_class_of_counts_is_all_that_remains(last):
    sample = read_sample(lines(f"x,n/0,9/1,4/2,2/{last},5"), discrete=True)
    assert (sample.exact_size, ranges(sample)) == (15, [(2, INF, 5)])


def test_among_lifetimes_a_plus_is_beyond_its_number():
    assert ranges(read_sample("6 6+ 7", discrete=True)) == [(6, INF, 1)]
    assert ranges(read_sample(lines("t,freq/6,3/6+,2/7,1"), discrete=True)) == [(6, INF, 2)]


@pytest.mark.parametrize(
    "text",
    [
        "t,n/0-10,5/10–20,8/over 20,2",
        "Zeit;Anzahl/0 bis 10;5/10 bis 20;8/über 20;2",
        "t n/0 - 10 5/10 - 20 8/20 or more 2",
        "t,n/[0,10),5/[10,20),8/[20,Inf),2",
        "t\tn/0 ≤ t < 10\t5/10 ≤ t < 20\t8/t ≥ 20\t2",
        "t\t0-10\t10-20\t20+/n\t5\t8\t2",
        "t,n/0-,5/10-,8/20-,2",
        "t,n/$0-$10,5/$10-$20,8/$20+,2",
        "t,Mitte,n/0-10,5,5/10-20,15,8/20+,25,2",
        "von,bis,n/0,10,5/10,20,8/20,,2",
    ],
)
def test_classes_are_intervals(text):
    assert ranges(read_sample(lines(text))) == [(0, 10, 5), (10, 20, 8), (20, INF, 2)]


def test_classes_of_whole_numbers():
    assert ranges(read_sample(lines("k,n/0-4,9/5-9,3"), discrete=True)) == [(-1, 4, 9), (4, 9, 3)]
    with pytest.raises(AmbiguousError, match="Which class holds 5") as doubt:
        read_sample(text := lines("k,n/0-5,9/5-10,3"), discrete=True)
    ends = [read_sample(text, discrete=True, **o).upper[0] for o in doubt.value.readings.values()]
    assert ends == [4, 5]


@pytest.mark.parametrize(
    "text",
    [
        "Sample,Mass/1,5.1/2,5.9/3,5.2/4,5.6",
        "Probe,Mass/101,5.1/102,5.9/103,5.2/105,5.6",
        "Jahr,Mass/2004,5.1/2003,5.9/2002,5.2/2001,5.6",
        "Gruppe,Nr.,Mass/1,1,5.1/1,2,5.9/2,1,5.2/2,2,5.6",
        "t,Mass/0.5,5.1/1.0,5.9/1.5,5.2/2.0,5.6",
        "Mass,Height/5.1,170/5.9,181/5.2,166/5.6,175",
    ],
)
def test_the_default_values_are_the_first_measurements(text):
    assert read_sample(lines(text)).values.tolist() == [5.1, 5.9, 5.2, 5.6]


def test_only_gaps_in_chosen_columns_cost_a_row():
    reading = read_data("x,freq,other\n1,2,\nNA,3,1\n4,,1\n5,6,1")
    chosen = select(reading, choose_roles(reading, {}))
    assert (chosen.sample.values.tolist(), chosen.sample.weights.tolist()) == ([1, 5], [2, 6])
    assert [(group.reason, group.places.tolist()) for group in chosen.left_out] == [
        ("no value in “x”", [3]),
        ("no value in “freq”", [4]),
    ]


def test_a_block_of_numbers_can_be_one_list():
    with pytest.raises(AmbiguousError, match="one list"):
        read_sample(text := "4.1\t2.5\t3.3\n2.9\t5.5\t4.4\n3.8\t3.1\t")
    assert read_sample(text, pooled=True).values.tolist() == [
        4.1,
        2.5,
        3.3,
        2.9,
        5.5,
        4.4,
        3.8,
        3.1,
    ]


@pytest.mark.parametrize(
    ("roles", "named"),
    [
        (Roles(()), "Choose the column"),
        (Roles(("z",)), "no column “z”"),
        (Roles(("x",), frequency="x"), "chosen twice"),
        (Roles(("x",), frequency="y"), "Line 3 has a negative frequency"),
        (Roles(("y",), censoring="x"), "two kinds of entry"),
        (Roles(("x",), upper="y"), "Line 2 has its “x” above its “y”"),
        (Roles(("bad",)), "Line 4 of “bad”, “l5”"),
        (Roles(("x", "marked")), r"Line 3 of “marked”, “2\+”"),
    ],
)
def test_an_unusable_choice_is_explained(roles, named):
    text = "x,y,bad,marked\n1,0,1,1\n2,-1,2,2+\n7,4,l5,5\n3,3,3,3\n5,5,5,5"
    with pytest.raises(DataError, match=named):
        select(read_data(text), roles)

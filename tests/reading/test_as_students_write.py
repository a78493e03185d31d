"""Whole tables, from text to sample. `|` stands for a tab and `/` for a new line."""

import math
from collections import Counter

import pytest

from mle_core.errors import DataError
from mle_core.reading import AmbiguousError, read_data, read_sample
from mle_core.reading.boxes import read_numbers, read_rows
from mle_core.reading.roles import choose_roles
from mle_core.reading.selection import select

INF = math.inf
MASSES = [12.3, 14.1, 11.8, 13.5]


def written(text):
    return text.replace("|", "\t").replace("/", "\n")


def observations(sample):
    rows = zip(*sample.rows, strict=True)
    return [low if low == high else (low, high) for low, high, n in rows for _ in range(int(n))]


def chosen(text, lifetimes=False, **options):
    reading = read_data(written(text), **options)
    return select(reading, choose_roles(reading, options, lifetimes))


def answered(text, words, lifetimes=False):
    with pytest.raises(AmbiguousError) as doubt:
        chosen(text, lifetimes)
    (options,) = (each for label, each in doubt.value.readings.items() if words in label)
    return observations(chosen(text, lifetimes, **options).sample)


@pytest.mark.parametrize(
    "text",
    [
        "Masse|Geschlecht/12.3|w/14.1|m/11.8|m/13.5|w",
        "Longueur||Moyenne|Écart-type/12,3||12,9|1,06/14,1/11,8/13,5",
        "1) 12,3/2) 14,1/3) 11,8/4) 13,5",
        "x1 = 12.3, x2 = 14.1, x3 = 11.8, x4 = 13.5",
        "Werte: 12,3; 14,1; 11,8; 13,5/Mittelwert: 12,9",
        "m/1,23×10^1/1,41 x 10¹/118·10⁻¹/1350*10^(-2)",
        "Nr|m/1|12.3/2|14.1/3|11.8/4|13.5/**Snitt**|**12.9**",
        "Jahr|m/1995|12.3/1998|14.1/2002|11.8/2013|13.5",
        "U|m/5|12.3/5|14.1/5|11.8/5|13.5",
        "Dosis|m/0|12.3/0|14.1/20|11.8/20|13.5",
        "Cena/12,30 zł/14,10 zł/11,80 zł/13,50 zł",
        "Nr|R/1|12.3 Ω/2|14.1 Ω/3|11.8 Ω/4|13.5 Ω",
        "No|Oran/1|%12,3/2|%14,1/3|%11,8/4|%13,5",
        "Nr|1|2/m|12.3|14.1/Nr|3|4/m|11.8|13.5",
        "Nr|m|Nr|m/1|12.3|3|11.8/2|14.1|4|13.5",
    ],
)
def test_values_are_found_with_no_question(text):
    assert observations(chosen(text).sample) == MASSES


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Nr|m/Mittel|12.9/Streuung|1.06/1|12.3/2|14.1/3|11.8/4|13.5", "Not data"),
        ("M1|M2|M3|M4|MW|SA/12.3|14.1|11.8|13.5|12.9|1.06", "A list"),
        ("Matrikel;m/4410233;12,3/4398120;14,1/4420871;11,8/4401556;13,5", "Yes"),
        ("Masse Geschlecht/12.3 w/14.1 m/11.8 m/13.5 w", "A column"),
    ],
)
def test_values_are_found_after_one_question(text, words):
    assert answered(text, words) == MASSES


@pytest.mark.parametrize("first", [(1, 2, 4, 5, 8, 9), (0, 0.101, 0.199, 0.302, 0.4, 0.501)])
def test_row_numbers_may_have_gaps_and_times_may_jitter(first):
    sample = chosen("a|m/{}|12.3/{}|14.1/{}|11.8/{}|13.5/{}|9/{}|8".format(*first)).sample
    assert observations(sample) == [*MASSES, 9, 8]


@pytest.mark.parametrize("label", ["Cała", "śr.", "MW"])
def test_a_lone_mean_is_noticed_by_its_labels_form_or_place(label):
    first = "Ada" if label == "Cała" else "Zofia"
    text = f"Imię|Punkty/{first}|48/Bartek|53/Ewa|50/Jan|47/Ola|52/{label}|50"
    assert answered(text, "Not data") == [48, 53, 50, 47, 52]


def test_heights_beside_weights_are_no_frequency_table():
    sample = chosen("h,w/158,52/163,60/171,66/175,80/184,79").sample
    assert observations(sample) == [158, 163, 171, 175, 184]


@pytest.mark.parametrize("text", ["0: 3/1: 2/2: 1", "0 (3)/1 (2)/2 (1)"])
def test_counts_may_follow_a_colon_or_stand_in_brackets(text):
    assert answered(text, "Yes") == [0, 0, 0, 1, 1, 2]


@pytest.mark.parametrize(
    ("text", "words"),
    [("Kinder|Familien/keine|9/1|18/2|11/3|6", "Yes"), ("<NG/0.8/1.1/1.9", "Data")],
)
def test_an_unreadable_first_value_is_named(text, words):
    with pytest.raises(DataError, match="is not a number"):
        answered(text, words)


@pytest.mark.parametrize("others", [(1, 4, 5), (5, 4, 1), (20, 60, 20), (0.2, 0.6, 0.2)])
def test_running_totals_and_percentages_are_not_the_counts(others):
    text = "t|a|b/0-10|{}|1/10-20|{}|3/20-30|{}|1".format(*others)
    assert observations(chosen(text).sample) == [(0, 10), *[(10, 20)] * 3, (20, 30)]


def test_nested_classes_have_cumulative_counts():
    below = answered("t|F/<10|1/<20|3/<30|4", "Yes")
    assert below == [(-INF, 10), (10, 20), (10, 20), (20, 30)]
    assert answered("t|S/>0|4/>10|3/>20|1", "Yes") == [(20, INF), (10, 20), (10, 20), (0, 10)]
    whole = read_sample(written("k|Frequency/≤0|1/≤1|3/≤3|4"), discrete=True)
    assert observations(whole) == [(-INF, 0), (0, 1), (0, 1), (1, 3)]


def test_shares_are_not_passed_off_as_a_sample_size():
    assert "need the real counts" in chosen("t|Anteil %/0-10|20/10-20|50/20-30|30").account
    assert "real counts" not in chosen("t|Anzahl/0-10|20/10-20|50/20-30|30").account


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("t|Ausfall/12|ja/7|ja/15|ja/19|ja/30|nein/9|nein", "“nein” means censored"),
        ("Zustand|t/ab|12/ab|7/ab|15/ab|19/an|30/an|9", "“an” means censored"),
        ("t|Issue/12|décès/30|vivant/7|décès/9|perdu/15|décès/19|décès", "all but “décès”"),
        ("t,Notiz/12,/30,läuft noch/7,/9,ausgebaut/15,/19,", "all but a blank"),
        ("Failed: 12, 7, 15, 19/Censored: 30, 9", "Yes"),
        ("Ausgefallen|Überlebt/12|/|30/7|/|9/15|/19|", "Yes"),
    ],
)
def test_censored_lifetimes_are_never_taken_as_exact(text, words):
    assert Counter(answered(text, words, lifetimes=True)) == Counter(
        [12, 7, 15, 19, (30, INF), (9, INF)]
    )


def test_quantities_may_stand_before_their_times():
    text = "Qty|Failed|Time/1|yes|120/2|yes|230/1|no|340/3|no|500"
    assert answered(text, "Yes", lifetimes=True) == [120, 230, 230, (340, INF), *[(500, INF)] * 3]


def test_a_pile_at_either_end_is_asked_about_for_any_model():
    limits = answered("Pb|Flag/0.8|/0.5|U/1.9|/0.5|U/3.2|", "less than")
    assert limits == [0.8, (-INF, 0.5), 1.9, (-INF, 0.5), 3.2]
    stopped = answered("t,Z/12,a/30,b/7,a/30,b/9,b/30,b", "“b” means censored")
    assert stopped == [12, (30, INF), 7, (30, INF), (9, INF), (30, INF)]


def test_a_box_of_exact_values_does_not_ignore_marks():
    with pytest.raises(DataError, match="only exact"):
        read_numbers(written("Qual,Pb/,0.8/<,0.5/,1.9"))


@pytest.mark.parametrize(
    "text", ["(1, 2), (3, 5), (4, 4)", "[[1,2],[3,5],[4,4]]", "Nr|x|y/1|1|2/2|3|5/3|4|4"]
)
def test_points(text):
    assert read_rows(written(text), 2).tolist() == [[1, 2], [3, 5], [4, 4]]


@pytest.mark.parametrize(
    "text",
    [
        "x|Freq|x|Freq/1|4|4|2/2|5|5|1/3|3|6|7",
        "Dice/x|Freq||x|Freq/1|4||4|2/2|5||5|1/3|3||6|7/Total|12||Total|10",
        "x Freq x Freq/1 4 5 1/2 5 6 7/3 3/4 2",
        "x;Freq;x;Freq;x;Freq/1;4;3;3;5;1/2;5;4;2;6;7/Source: our dice",
    ],
)
def test_a_frequency_table_in_blocks_keeps_every_block(text):
    assert Counter(observations(chosen(text).sample)) == {1: 4, 2: 5, 3: 3, 4: 2, 5: 1, 6: 7}


@pytest.mark.parametrize(
    "text",
    [
        "x|Freq|x|Freq|Note/1|4|4|2|wet/2|5|5|1/3|3|6|7",
        "Line|x|Freq|x|Freq/1|1|4|4|2/2|2|5|5|1/3|3|3|6|7",
        "x|%|Freq|x|Freq/1|18|4|4|2/2|23|5|5|1/3|14|3|6|7",
        "Freq|x|Freq|x|Total|By/4|1|2|4|22|Ann/5|2|1|5/3|3|7|6",
        "x|Freq|x|Freq|x|Freq|Note/1|4|3|3|5|1|wet/2|5|4|2|6|7",
        "Die|x|Freq|x (cont.)|f/red|1|4|4|2/red|2|5|5|1/red|3|3|6|7",
    ],
)
def test_blocks_are_found_among_other_columns(text):
    assert Counter(answered(text, "join them, without")) == {1: 4, 2: 5, 3: 3, 4: 2, 5: 1, 6: 7}


@pytest.mark.parametrize(
    ("rows", "words", "expected"),
    [
        ("about 0|2/1|1/2|1", "exactly 0", [0, 0, 1, 2]),
        ("about 0|2/0-10|1/10-20|1", "exactly 0", [0, 0, (0, 10), (10, 20)]),
        ("0 or so|2/1|1/2|1", "exactly 0", [0, 0, 1, 2]),
        ("1 goal|2/2|1/3|1", "exactly 1", [1, 1, 2, 3]),
        ("höchstens 1|1/2|1/3|1", "up to 1", [(-INF, 1), 2, 3]),
        ("0 goals|2/1|1/2|1", "exactly 0", [0, 0, 1, 2]),
        ("1|1/2|1/exactly 3|1", "is exactly 3", [1, 2, 3]),
        ("80-90|1/90-99|1/exactly 100|1", "is exactly 100", [(80, 90), (90, 99), 100]),
        ("1|1/2|1/etwa 3|1", "exactly 3", [1, 2, 3]),
        ("ca. 0|1/1|1/2|1/über 3|1", "exactly 0, and “über 3” is 3", [0, 1, 2, (3, INF)]),
    ],
)
def test_words_round_an_end_value_do_not_make_it_an_open_class(rows, words, expected):
    assert answered(f"x|Freq/{rows}", words) == expected


def test_a_first_class_that_compares_is_open_with_no_question():
    assert observations(chosen("x|Freq/at most 1|1/2|1/3|1").sample) == [(-INF, 1), 2, 3]


def test_the_manuals_own_words_for_open_classes_need_no_question():
    sample = chosen("x|Freq/Under 2|1/2|1/3|1/over 4|1").sample
    assert observations(sample) == [(-INF, 2), 2, 3, (4, INF)]


def test_classes_run_on_from_block_to_block():
    sample = chosen("t|n|t|n/0-10|1|20-30|2/10-20|1|over 30|1").sample
    assert observations(sample) == [(0, 10), (10, 20), (20, 30), (20, 30), (30, INF)]


def test_a_heading_that_comes_again_may_be_another_groups():
    text = "t|censored|t|censored/3.2|0|1.1|1/5.5|1|7.1|0/2.2|0"
    assert answered(text, "join") == [3.2, (5.5, INF), 2.2, (1.1, INF), 7.1]
    assert len(read_data(written(text), folded=False).columns) == 4


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("12.3 14.1 -999 11.8 13.5", -999),
        ("m/12,3/14,1/-999,9/11,8/13,5", -999.9),
        ("Name|m/A|12.3/B|14.1/C|9999/D|11.8/E|13.5", 9999),
    ],
)
def test_far_nines_may_stand_for_a_missing_value(text, code):
    assert answered(text, "Missing") == MASSES
    assert answered(text, "keep") == [*MASSES[:2], code, *MASSES[2:]]


def test_a_code_below_zero_need_not_be_far():
    assert answered("Pay/20000/-99/51000/700", "Missing") == [20000, 51000, 700]


@pytest.mark.parametrize("values", [[950, 999, 870, 1020], [-150, -99, 30, 12], [1, 2, 3, 99]])
def test_nines_among_their_like_are_values(values):
    assert read_numbers(str(values)).tolist() == values


@pytest.mark.parametrize(
    ("text", "words", "expected"),
    [
        ("mass 12.3 14.1 11.8 13.5", "heading", MASSES),
        ("m/12.3/14.1/11.8/13.5//Mean/12.9", "Not data", MASSES),
        ("lower,upper/1,5/2,3", "Yes", [(1, 5), (2, 3)]),
    ],
)
def test_a_word_that_may_say_what_the_numbers_are_is_asked_about(text, words, expected):
    assert answered(text, words) == expected


def test_open_classes_meet_their_rounded_neighbours():
    sample = chosen("age|n/under 10|1/10-19|1/20-29|1/over 29|1", classes="rounded").sample
    assert observations(sample) == [(-INF, 9.5), (9.5, 19.5), (19.5, 29.5), (29.5, INF)]


def test_a_missing_class_is_no_sign_of_rounding():
    sample = chosen("t|n/0-10|1/10-20|1/30-40|1").sample
    assert observations(sample) == [(0, 10), (10, 20), (30, 40)]

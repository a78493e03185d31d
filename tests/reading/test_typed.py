import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mle_core.errors import DataError
from mle_core.reading import (
    AmbiguousError,
    Typed,
    format_clock,
    read_clock_times,
    read_lifetimes,
    read_numbers,
)
from mle_core.reading.typed import read_settings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("15, 21, 14, 23", [15, 21, 14, 23]),
        ("15,21,14, 23,", [15, 21, 14, 23]),
        ("100,200,300", [100, 200, 300]),
        ("0.5,1.5", [0.5, 1.5]),
        ("-1,-2", [-1, -2]),
        ("x <- c(1,2,3)", [1, 2, 3]),
        ("c(1,2)", [1, 2]),
        ("data = np.array([1., .5, +2E-1])", [1, 0.5, 0.2]),
        ("[1] 4 5\n[3] 6", [4, 5, 6]),
        ("[7]", [7]),
        ("0,3; 0,8; 1", [0.3, 0.8, 1]),
        ("0,05 1,5", [0.05, 1.5]),
        ("1.234,5; 2", [1234.5, 2]),
        ("1,234.5 980.1", [1234.5, 980.1]),
        ("1,200,000 950", [1_200_000, 950]),
        ("1\u202f234 –5", [1234, -5]),
        ("Height\r\n1.62\r\n1.75", [1.62, 1.75]),
    ],
)
def test_lists_as_people_type_them(text, expected):
    assert read_numbers(text).tolist() == expected


@given(
    st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1),
    st.sampled_from([" ", ", ", ",", ";", "\t", "\r\n"]),
)
def test_every_float_survives_being_typed(values, separator):
    assert read_numbers(separator.join(map(repr, values))).tolist() == values


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("12, 14, l5, 16", "Entry 3, “l5”"),
        ("12,14,l5,16", "“l5”"),
        ("0,3; 0,8; 1,l", "“1,l”"),
        ("1 nan", "“nan”"),
        ("1_000 2", "“1_000”"),
        ("6 7+", r"“7\+”"),
        ("1e999", "too large"),
        ("1e-999", "too small"),
        ("0,5; 1.25", "decimal mark"),
        ("banana", "“banana”"),
        (" , ", "no numbers"),
    ],
)
def test_a_bad_entry_is_named(text, named):
    with pytest.raises(DataError, match=named):
        read_numbers(text)


@pytest.mark.parametrize(
    ("text", "with_commas", "with_points"),
    [
        ("1,5 2,25", [1.5, 2.25], [1, 5, 2, 25]),
        ("15,21", [15.21], [15, 21]),
        ("1,200, 1,350, 980", [1.2, 1.35, 980], [1200, 1350, 980]),
    ],
)
def test_a_doubtful_comma_is_asked_about(text, with_commas, with_points):
    with pytest.raises(AmbiguousError) as raised:
        read_numbers(text)
    assert list(pickle.loads(pickle.dumps(raised.value)).readings.values()) == [
        {"decimal": ","},
        {"decimal": "."},
    ]
    assert read_numbers(Typed(text, (0,))).tolist() == with_commas
    assert read_numbers(Typed(text, (1,))).tolist() == with_points


def test_settings():
    assert read_settings(" ") == {}
    assert read_settings("mu=−1, σ² = 2,5; a=1e3") == {"mu": -1, "σ²": 2.5, "a": 1000}


@pytest.mark.parametrize("text", ["scale", "a = one", "a = 1, a = 2", "a = 1,500", "a = 1, b"])
def test_a_bad_setting_is_refused(text):
    with pytest.raises(DataError):
        read_settings(text)


def test_a_plus_marks_a_censored_lifetime():
    values, censored = read_lifetimes("0,5+; 2; 1e+1+")
    assert values.tolist() == [0.5, 2, 10]
    assert censored.tolist() == [True, False, True]
    with pytest.raises(DataError, match="“-2”"):
        read_lifetimes("1 -2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("5:15, 5:21, 5:18 PM", ["5:15 PM", "5:21 PM", "5:18 PM"]),
        ("5.15pm 5 P.M. 17h20", ["5:15 PM", "5:00 PM", "5:20 PM"]),
        ("11:56, noon, 12:03", ["11:56 AM", "12:00 PM", "12:03 PM"]),
        ("11:58 PM\n12:02\n12:05\u202fAM", ["11:58 PM", "12:02 AM", "12:05 AM"]),
        ("12:55 1:05", ["12:55", "13:05"]),
        ("9:00;17:00:30", ["09:00", "17:00:30"]),
        ("06:10, 12:40", ["06:10", "12:40"]),
        ("10:05, 12:10, 13:15", ["10:05", "12:10", "13:15"]),
        ("08:00, 10:30, 14:00, 22:00", ["08:00", "10:30", "14:00", "22:00"]),
        ("11:50, 1:05", ["11:50", "13:05"]),
        ("6:00, 9:30", ["06:00", "09:30"]),
        ("05:15, 05:21 PM", ["5:15 PM", "5:21 PM"]),
        ("06:10, 12:40 PM", ["6:10 AM", "12:40 PM"]),
        ("17:15, 5:21 AM", ["5:15 PM", "5:21 AM"]),
    ],
)
def test_clock_times_come_back_as_typed(text, expected):
    minutes, twelve_hour = read_clock_times(text)
    assert [format_clock(time, twelve_hour) for time in minutes] == expected


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        ("17:15, 5:21, 17:14", "5:21"),
        ("23:55, 12:05", "12:05"),
        ("9:00, 5:00 PM", "9:00"),
        ("9:00 AM, 4:00", "4:00"),
        ("5:21 AM, 5:15, 5:25 PM", "5:15"),
        ("01:05, 12:55", "12:55"),
    ],
)
def test_a_time_with_two_sound_readings_is_named_and_can_be_put_right(text, entry):
    with pytest.raises(DataError, match=f"“{entry}” could be {entry} AM or {entry} PM"):
        read_clock_times(text)
    for half in ("AM", "PM"):
        minutes, _ = read_clock_times(text.replace(entry, f"{entry} {half}"))
        assert f"{entry} {half}" in [format_clock(time, twelve_hour=True) for time in minutes]


def test_far_apart_times_with_no_sign_of_their_clock_are_not_reordered_unasked():
    with pytest.raises(DataError, match="“3:30” could be"):
        read_clock_times("11:00, 3:30")


@given(st.integers(0, 1439), st.lists(st.integers(0, 180), min_size=1, max_size=6))
def test_close_times_keep_their_gaps_on_any_one_clock(start, offsets):
    twelve = [format_clock(start + offset, twelve_hour=True) for offset in offsets]
    bare = [time[:-3] for time in twelve]
    padded = [format_clock(start + offset) for offset in offsets]
    unpadded = [time.removeprefix("0") for time in padded]
    for times in (twelve, bare, [*bare[:-1], twelve[-1]], padded, unpadded):
        minutes, _ = read_clock_times(", ".join(times))
        assert list(minutes - minutes[0]) == [offset - offsets[0] for offset in offsets]


def test_times_run_on_past_midnight():
    assert read_clock_times("23:55, 0:04, 24:00").minutes.tolist() == [1435, 1444, 1440]


@pytest.mark.parametrize("entry", ["5:75", "25:00", "24:01", "17:14 AM", "515", "soon"])
def test_a_bad_time_is_named(entry):
    with pytest.raises(DataError, match=f"“{entry}”"):
        read_clock_times(f"5:15 PM, {entry}")


def test_rounding_carries_into_the_hour():
    assert format_clock(719.999, twelve_hour=True) == "12:00 PM"
    assert format_clock(1439.6, seconds=False) == "00:00"
    assert format_clock(-1, seconds=True) == "23:59:00"

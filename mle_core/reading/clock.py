"""Clock times as people type them, and minutes written back as a clock time."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mle_core.errors import DataError
from mle_core.reading.notation import quoted
from mle_core.reading.typed import unwrap

_DAY = 1440
_HALF_DAY = 720
_ENTRY = re.compile(r"[^\s,;]+(?:[^\S\r\n]+[ap]\.? ?m\b\.?)?", re.IGNORECASE)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d))?)?"
    r"\s*(?:(?P<half>[ap])(?:\.? ?m)?)?\.?"
)
_WORDS = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}


class ClockTimes(NamedTuple):
    minutes: NDArray[np.float64]
    """After midnight, in the order typed; past 1440 where the times run into the next day."""
    twelve_hour: bool
    """Whether the typist wrote AM or PM, and so would like answers that way."""


class _Time(NamedTuple):
    minutes: float
    has_am_or_pm: bool
    could_be_either_half: bool


def _read_time(entry: str) -> _Time:
    spelling = entry.lower().strip("\"'")
    match = _TIME.fullmatch(_WORDS.get(spelling, spelling))
    if match and (match["minute"] or match["half"]):
        hour, half = int(match["hour"]), match["half"]
        past = int(match["minute"] or 0) + int(match["second"] or 0) / 60
        if half and 1 <= hour <= 12:
            return _Time(60 * (hour % 12) + (_HALF_DAY if half == "p" else 0) + past, True, False)
        if (hour < 24 or (hour, past) == (24, 0)) and half in (None, "p" if hour else "a"):
            return _Time(60 * (hour % 24) + past, bool(half), 1 <= hour <= 12)
    raise DataError(f"{quoted(entry)} is not a clock time. Write it like 5:15 PM or 17:15.")


def _shortest_run(minutes: NDArray[np.float64], period: int) -> NDArray[np.float64]:
    """Cut the clock face at its widest gap, so that 23:55 comes just before 0:04."""
    ordered = np.sort(minutes)
    start = ordered[np.argmax(np.diff(ordered, prepend=ordered[-1] - period))]
    return np.where(minutes < start, minutes + period, minutes)


def read_clock_times(text: str) -> ClockTimes:
    """Times such as `5:15, 5:21 PM` or `23:55 0:04`, as minutes after midnight.

    Where some times have AM or PM, one without takes the half of the day nearer to them.
    """
    times = [_read_time(entry) for entry in _ENTRY.findall(unwrap(text))]
    if not times:
        raise DataError("There are no times yet. Type some, like 5:15 PM or 17:15.")
    minutes = np.array([time.minutes for time in times])
    unsure = np.array([time.could_be_either_half for time in times])
    twelve_hour = any(time.has_am_or_pm for time in times)
    if twelve_hour:
        centre = np.median(_shortest_run(minutes[~unsure], _DAY))
        nearest = minutes + _HALF_DAY * np.round((centre - minutes) / _HALF_DAY)
        minutes = np.where(unsure, nearest % _DAY, minutes)
    elif unsure.all() and minutes.max() >= _HALF_DAY:
        minutes = _shortest_run(minutes, _HALF_DAY)  # 12:55 comes just before 1:05
    return ClockTimes(_shortest_run(minutes, _DAY), twelve_hour)


def format_clock(minutes: float, twelve_hour: bool = False, seconds: bool | None = None) -> str:
    """`17:21:30` or `5:21:30 PM`. By default seconds are shown unless they are zero."""
    total = 60 * round(minutes) if seconds is False else round(60 * minutes)
    hour, minute, second = total // 3600 % 24, total // 60 % 60, total % 60
    rest = f":{minute:02}" + (f":{second:02}" if seconds or second else "")
    if twelve_hour:
        return f"{hour % 12 or 12}{rest} {'AM' if hour < 12 else 'PM'}"
    return f"{hour:02}{rest}"

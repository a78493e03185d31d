"""Clock times as people type them, and minutes written back as a clock time."""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mle_core.errors import DataError
from mle_core.numerics.arrays import Array
from mle_core.reading.notation import quoted
from mle_core.reading.typed import unwrap

_DAY = 1440
_HALF_DAY = 720
_NEAR = 180  # minutes: the same time in the other half of the day is then three times as far
_ENTRY = re.compile(r"[^\s,;]+(?:[^\S\r\n]+[ap]\.? ?m\b\.?)?", re.IGNORECASE)
_TIME = re.compile(
    r"(?P<hour>\d\d?)(?:[:.h](?P<minute>[0-5]\d)(?:[:.](?P<second>[0-5]\d))?)?"
    r"\s*(?:(?P<half>[ap])(?:\.? ?m)?)?\.?"
)
_WORDS = {"noon": "12 pm", "midday": "12 pm", "midnight": "12 am"}


class ClockTimes(NamedTuple):
    minutes: Array
    """After midnight, in the order typed; past 1440 where the times run into the next day."""
    twelve_hour: bool
    """Whether the typist wrote AM or PM, and so would like answers that way."""


class _Time(NamedTuple):
    entry: str
    minutes: float
    has_am_or_pm: bool
    has_leading_zero: bool

    @property
    def has_twelve_hour_spelling(self) -> bool:
        return not self.has_am_or_pm and 60 <= self.minutes < 13 * 60


def _read_time(entry: str) -> _Time:
    spelling = entry.lower().strip("\"'")
    match = _TIME.fullmatch(_WORDS.get(spelling, spelling))
    if match and (match["minute"] or match["half"]):
        hour, half = int(match["hour"]), match["half"]
        past = int(match["minute"] or 0) + int(match["second"] or 0) / 60
        if half and 1 <= hour <= 12:
            hour = hour % 12 + 12 * (half == "p")
        if (hour < 24 or (hour, past) == (24, 0)) and half in (None, "ap"[12 <= hour < 24]):
            return _Time(entry, 60 * (hour % 24) + past, bool(half), spelling[0] == "0")
    raise DataError(f"{quoted(entry)} is not a clock time. Write it like 5:15 PM or 17:15.")


def _shortest_run(minutes: ArrayLike, period: int) -> Array:
    """Cut the clock face at its widest gap, so that 23:55 comes just before 0:04."""
    ordered = np.sort(minutes)
    start = ordered[np.argmax(np.diff(ordered, prepend=ordered[-1] - period))]
    return np.add(minutes, period * np.less(minutes, start))


def read_clock_times(text: str) -> ClockTimes:
    """Times such as `5:15, 5:21 PM` or `23:55 0:04`, as minutes after midnight.

    Two things tell which half of the day 5:21 is in: the kind of clock that the list is written
    on, and which half is near the other times. Where they disagree, or neither tells, it asks.
    """
    times = [_read_time(entry) for entry in _ENTRY.findall(unwrap(text))]
    if not times:
        raise DataError("There are no times yet. Type some, like 5:15 PM or 17:15.")
    twelve_hour = any(time.has_am_or_pm for time in times)

    def is_sure(time: _Time) -> bool:
        return not time.has_twelve_hour_spelling or (time.has_leading_zero and not twelve_hour)

    if sure := [time.minutes for time in times if is_sure(time)]:
        run = _shortest_run(sure, _DAY)
        window = run.min() - _NEAR, np.ptp(run) + 2 * _NEAR
        minutes = [t.minutes if is_sure(t) else _place(t, *window, twelve_hour) for t in times]
        return ClockTimes(_shortest_run(minutes, _DAY), twelve_hour)
    run = _shortest_run([time.minutes for time in times], _HALF_DAY)  # 12:55 is just before 1:05
    moved = [time for time, minutes in zip(times, run, strict=True) if minutes != time.minutes]
    if moved and np.ptp(run) > _NEAR:
        raise _which_half(moved[0])
    return ClockTimes(run, twelve_hour)


def _place(time: _Time, start: float, length: float, twelve_hour: bool) -> float:
    """The half of the day for `time`, when the window from `start` is near the other times."""
    readings = [time.minutes, (time.minutes + _HALF_DAY) % _DAY]
    near = [minutes for minutes in readings if (minutes - start) % _DAY <= length]
    if len(near) == 1 and twelve_hour:
        return near[0]
    if near != readings[1:] and (time.has_leading_zero or not twelve_hour):
        return time.minutes
    raise _which_half(time)


def _which_half(time: _Time) -> DataError:
    am, pm = (format_clock(time.minutes % _HALF_DAY + half, True) for half in (0, _HALF_DAY))
    return DataError(f"{quoted(time.entry)} could be {am} or {pm}. Add AM or PM to say which.")


def format_clock(minutes: float, twelve_hour: bool = False, seconds: bool | None = None) -> str:
    """`17:21:30` or `5:21:30 PM`. By default seconds are shown unless they are zero."""
    total = 60 * round(minutes) if seconds is False else round(60 * minutes)
    hour, minute, second = total // 3600 % 24, total // 60 % 60, total % 60
    rest = f":{minute:02}" + (f":{second:02}" if seconds or second else "")
    if twelve_hour:
        return f"{hour % 12 or 12}{rest} {'AM' if hour < 12 else 'PM'}"
    return f"{hour:02}{rest}"

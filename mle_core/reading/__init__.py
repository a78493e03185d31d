"""Typed text and files, turned into numbers or into a message that says what is wrong."""

from mle_core.reading.clock import ClockTimes, format_clock, read_clock_times
from mle_core.reading.notation import AmbiguousError
from mle_core.reading.typed import read_lifetimes, read_numbers

__all__ = [
    "AmbiguousError",
    "ClockTimes",
    "format_clock",
    "read_clock_times",
    "read_lifetimes",
    "read_numbers",
]

"""Typed text and files, turned into numbers or into a message that says what is wrong."""

from mle_core.reading.api import read_sample, read_table
from mle_core.reading.boxes import Typed, read_lifetimes, read_numbers, read_observations, read_rows
from mle_core.reading.clock import ClockTimes, format_clock, read_clock_times
from mle_core.reading.options import AmbiguousError
from mle_core.reading.table import Reading, read_data

__all__ = [
    "AmbiguousError",
    "ClockTimes",
    "Reading",
    "Typed",
    "format_clock",
    "read_clock_times",
    "read_data",
    "read_lifetimes",
    "read_numbers",
    "read_observations",
    "read_rows",
    "read_sample",
    "read_table",
]

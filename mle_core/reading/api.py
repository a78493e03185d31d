"""The reader as Python calls it. Advice about arguments goes in notes, which pages never show."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Unpack

import pandas as pd

from mle_core.errors import DataError
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.roles import choose_roles, default_values
from mle_core.reading.selection import first_range, select
from mle_core.reading.table import read_data
from mle_core.sample import Sample


@contextmanager
def _naming_the_options() -> Iterator[None]:
    try:
        yield
    except AmbiguousError as doubt:
        for words, chosen in doubt.readings.items():
            arguments = ", ".join(f"{key}={value!r}" for key, value in chosen.items())
            doubt.add_note(f"Pass {arguments} for “{words}”.")
        raise


def read_table(
    data: bytes | str, name: str | None = None, **options: Unpack[Options]
) -> pd.DataFrame:
    """Pasted text, or the bytes of a CSV, TSV, TXT or XLSX file, as a table.

    Titles, units, summaries and blank rows are left out, and a missing cell is NaN. A cell that
    should be a number and is not raises DataError. A doubt, such as whether `1,5` is one number
    or two, raises AmbiguousError; `decimal=` or another of the `Options` settles it.

    >>> read_table("x;y\\n1,5;2\\n3,5;4\\nTotal;6")["x"].tolist()
    [1.5, 3.5]
    """
    with _naming_the_options():
        reading = read_data(data, name, **options)
    columns = list(reading.columns.values())
    numeric = [column for column in columns if column.is_numeric]
    for column in numeric:
        column.check()
        if column.ranges and not column.ranges.inexact.all():
            fault = "is not a number" if column.ranges.in_words else "is a range, not one number"
            error = DataError(f"{first_range(reading, column)} {fault}.")
            error.add_note("read_sample reads censored values and classes.")
            raise error
    if any(column.is_unreadable for column in columns):
        default_values(reading, numeric).check()  # all that could be read may be row numbers
    return pd.DataFrame(
        {column.name: column.values if column.text is None else column.text for column in columns}
    )


def read_sample(
    data: bytes | str, name: str | None = None, discrete: bool = False, **options: Unpack[Options]
) -> Sample:
    """The sample in a table, with its frequencies and censoring, as the page would fit it.

    Say `discrete=True` for a model of whole numbers, so that a last class `4+` includes 4.

    >>> read_sample("Hours,Frequency\\n0-100,29\\n100-200,22\\nover 200,9")
    Sample(0 exact, 60 censored)
    """
    with _naming_the_options():
        reading = read_data(data, name, **options)
        return select(reading, choose_roles(reading, options, not discrete), discrete).sample

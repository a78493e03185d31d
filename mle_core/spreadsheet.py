"""CSV files that a spreadsheet opens with their text still text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

CellValue = str | float | None


def as_text(words: str) -> str:
    """Someone's words as a cell that no spreadsheet runs, or reads as a number or a date.

    A semicolon or a tab would start a new cell where that is the separator.
    """
    words = " ".join(words.replace(";", ",").split())
    harmless = not words or (words[0].isalpha() and not re.search(r"\d|^(?i:true|false)$", words))
    return words if harmless else f"'{words}"


def csv_file(rows: Iterable[Sequence[CellValue]]) -> bytes:
    """With the mark by which Excel knows UTF-8."""
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue().encode("utf-8-sig", "replace")

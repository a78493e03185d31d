"""An Excel workbook's cells. The sheets are streamed, so a far-off cell costs no memory."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TypeGuard
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet._read_only import ReadOnlyWorksheet

from mle_core.errors import DataError
from mle_core.reading.cells import UNSAVED, is_numeric
from mle_core.reading.grid import Grid, list_grid
from mle_core.reading.limits import WORKBOOK_MEGABYTES, check_size
from mle_core.reading.notation import narrowed, quoted

_ZIP_SIGNATURE = b"PK\x03\x04"
_XLS_SIGNATURE = b"\xd0\xcf\x11\xe0"
_OPEN_DOCUMENT = b"application/vnd.oasis.opendocument"
_ROWS_SEARCHED = 1000
_HIDDEN_OR_FORMULA = re.compile(rb"hidden=.[1t]|[<:]f[ >]")


def _text(value: object) -> str:
    if isinstance(value, float):
        # A stored 1.234 is written 1.2340, so that its point cannot pass for a thousands mark.
        text = repr(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return "" if value is None else narrowed(str(value))


def _rows(sheet: ReadOnlyWorksheet) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs record the wrong size, which would cut rows off
    return (list(map(_text, row)) for row in sheet.iter_rows(values_only=True))


def _unseen(sheet: ReadOnlyWorksheet) -> tuple[set[int], dict[int, dict[int, str]]]:
    """The hidden rows, and the formulas with no saved value: openpyxl's stream tells of neither."""
    hidden: set[int] = set()
    unsaved: dict[int, dict[int, str]] = {}
    with sheet._get_source() as source:
        xml = source.read()
    place = 0
    for _, row in iterparse(io.BytesIO(xml)) if _HIDDEN_OR_FORMULA.search(xml) else ():
        if not row.tag.endswith("}row"):
            continue
        space, place = row.tag.removesuffix("row"), int(float(row.get("r", place + 1)))
        if row.get("hidden") in ("1", "true"):
            hidden.add(place)
        for position, cell in enumerate(row, start=1):
            formula = cell.findtext(space + "f")
            # A formula whose result is text may have saved an empty one.
            if formula is not None and not cell.findtext(space + "v") and cell.get("t") != "str":
                column = coordinate_to_tuple(cell.get("r"))[1] if cell.get("r") else position
                unsaved.setdefault(place, {})[column - 1] = f"={formula}{UNSAVED}"
        row.clear()
    return hidden, unsaved


def _sheet_grid(sheet: ReadOnlyWorksheet) -> Grid:
    hidden, unsaved = _unseen(sheet)
    rows = (
        (place, [unsaved[place].get(at, cell) for at, cell in enumerate(row)])
        if place in unsaved
        else (place, row)
        for place, row in enumerate(_rows(sheet), start=1)
    )
    grid = Grid("Row", hidden=hidden).fill(rows)
    if len(grid.rows) == 1 and all(is_numeric(cell) for cell in grid.rows[0] if cell):
        return list_grid(grid.rows[0])
    return grid


def is_workbook(data: bytes | str) -> TypeGuard[bytes]:
    return isinstance(data, bytes) and data.startswith(_ZIP_SIGNATURE)


def refuse_other_workbooks(data: bytes | str) -> None:
    if isinstance(data, bytes) and data.startswith(_XLS_SIGNATURE):
        raise DataError(
            "This is an old Excel workbook (.xls), or one with a password. Open it in a "
            "spreadsheet. Save it as CSV, or as XLSX with no password."
        )
    if is_workbook(data) and _OPEN_DOCUMENT in data[:100]:
        raise DataError("This is an OpenDocument file (.ods). Save it as CSV or XLSX.")


@contextmanager
def _visible_sheets(data: bytes) -> Iterator[dict[str, ReadOnlyWorksheet]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(part.file_size for part in archive.infolist())
        check_size(unpacked, "Unpacked, this workbook", WORKBOOK_MEGABYTES)
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            yield {each.title: each for each in book.worksheets if each.sheet_state == "visible"}
    except (DataError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in the zip and XML readers
        raise DataError(
            "This file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."
        ) from error


def _has_numbers(sheet: ReadOnlyWorksheet) -> bool:
    return any(
        is_numeric(cell) for row in islice(_rows(sheet), _ROWS_SEARCHED) for cell in row if cell
    )


def sheets_with_numbers(data: bytes) -> list[str]:
    refuse_other_workbooks(data)
    with _visible_sheets(data) as sheets:
        return [name for name, sheet in sheets.items() if _has_numbers(sheet)]


def split_workbook(data: bytes, wanted: str | None) -> Grid:
    """The cells of the sheet called `wanted`, or of the first that has numbers."""
    with _visible_sheets(data) as sheets:
        if wanted is None:
            with_numbers = (name for name, sheet in sheets.items() if _has_numbers(sheet))
            wanted = next(with_numbers, next(iter(sheets), None))
        elif wanted not in sheets:
            raise DataError(f"There is no sheet {quoted(wanted)}. Choose from {', '.join(sheets)}.")
        return Grid("Row") if wanted is None else _sheet_grid(sheets[wanted])

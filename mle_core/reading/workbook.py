"""An Excel workbook's cells. The sheets are streamed, so a far-off cell costs no memory."""

import io
import warnings
import zipfile
from typing import Any

import openpyxl

from mle_core.errors import DataError
from mle_core.reading.cells import is_numeric
from mle_core.reading.grid import Grid, list_grid
from mle_core.reading.limits import check_size
from mle_core.reading.notation import quoted


def _text(value: object) -> str:
    if isinstance(value, float):
        # A stored 1.234 is written 1.2340, so that its point cannot pass for a thousands mark.
        text = repr(value).removesuffix(".0")
        return text + "0" if text[-4:-3] == "." and text[-3:].isdigit() else text
    return "" if value is None else str(value)


def _sheet_grid(sheet: Any) -> Grid:
    sheet.reset_dimensions()  # some programs record the wrong size, which would cut rows off
    rows = (list(map(_text, row)) for row in sheet.iter_rows(values_only=True))
    grid = Grid("Row").fill(enumerate(rows, start=1))
    if len(grid.rows) == 1 and all(is_numeric(cell) for cell in grid.rows[0] if cell):
        return list_grid(grid.rows[0])
    return grid


def _read(data: bytes, wanted: str | None) -> tuple[Grid, str, list[str]]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(part.file_size for part in archive.infolist()), "Unpacked, this workbook")
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheets = {sheet.title: sheet for sheet in book.worksheets if sheet.sheet_state == "visible"}
    if wanted is not None and wanted not in sheets:
        raise DataError(f"There is no sheet {quoted(wanted)}. Choose from {', '.join(sheets)}.")
    grids = ((name, _sheet_grid(sheets[name])) for name in ([wanted] if wanted else sheets))
    for name, grid in grids:
        if any(is_numeric(cell) for row in grid.rows for cell in row):
            return grid, name, list(sheets)
    raise DataError(f"There are no numbers in {quoted(wanted) if wanted else 'this workbook'}.")


def split_workbook(data: bytes, sheet: str | None) -> tuple[Grid, str, list[str]]:
    """One sheet's cells, its name, and the names of all the sheets."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
            return _read(data, sheet)
    except (DataError, MemoryError):
        raise
    except Exception as error:  # a damaged file can fail anywhere in the zip and XML readers
        raise DataError(
            "This file is damaged, or is not an XLSX workbook. Save it again as XLSX or CSV."
        ) from error

"""Where the data begin, below any titles and settings."""

from collections import Counter

from mle_core.reading.cells import (
    MISSING,
    NO_NAME,
    has_digit,
    is_label,
    is_numeric,
    is_rule,
    is_serial,
    numbers_at,
    pattern,
)
from mle_core.reading.grid import OPENING_ROWS, Grid, Row, cell_at, filled
from mle_core.reading.notation import quoted
from mle_core.reading.options import AmbiguousError, Options


def _numeric_columns(rows: list[Row]) -> list[int]:
    """The columns in which numbers outnumber labels, over the first rows with any number."""
    balance: Counter[int] = Counter()
    seen = 0
    for row in rows:
        if numbers := numbers_at(row):
            for at, cell in enumerate(row):
                balance[at] += 3 if at in numbers else -2 * (cell not in MISSING)
            if (seen := seen + 1) == OPENING_ROWS:
                break
    return sorted(at for at, lead in balance.items() if lead > 0)


def _names(row: Row, columns: list[int]) -> bool:
    """Whether `row` could be the heading of these columns."""
    return not is_rule(row) and all(is_label(cell_at(row, at)) for at in columns)


def _after_settings(grid: Grid, start: int, options: Options) -> int:
    """Lines such as `Gain,10` may come before the heading. Then the data start below it."""
    rows = grid.rows[:OPENING_ROWS]
    has_heading = start > 0 and len(rows[start - 1]) == len(rows[start])
    settings: list[int] = []
    doubtful: tuple[list[int], int] | None = None
    for index in range(start, len(rows)):
        row = rows[index]
        if not (numbers := numbers_at(row)):
            continue
        opens_with_number = not is_label(filled(row)[0])
        above = range(settings[-1] + 1, index) if settings else ()
        heading = next((at for at in reversed(above) if _names(rows[at], numbers)), None)
        if heading is not None and rows[heading] not in rows[:start]:
            shapes = {pattern(filled(rows[at])[0]) for at in (*settings, heading)}
            shape = pattern(filled(row)[0])
            set_apart = any(map(grid.follows_blank, above)) or len(row) != len(rows[settings[-1]])
            longer = len(grid.rows) - index > len(settings)
            if (
                (opens_with_number and (longer or not has_heading))
                or (is_serial(shape) and shape not in shapes and (longer or not has_heading))
                or (set_apart and longer and not has_heading)
            ):
                start, settings, doubtful, has_heading = index, [], None, True
            elif not has_heading or (longer and (set_apart or rows[heading][numbers[0]].istitle())):
                doubtful = [*settings, heading], index
        if opens_with_number:
            if settings and not has_heading and len(grid.rows) - index > 1:
                unlike = len(row) not in {len(rows[at]) for at in settings}
                if unlike or grid.follows_blank(index):
                    start, doubtful = index, None
                elif len(settings) > 1:
                    doubtful = settings, index
            break
        settings.append(index)
    if doubtful and "preamble" not in options:
        raise AmbiguousError(
            f"{grid.shown(doubtful[0])} could be settings and headings above the table, or "
            "part of it. Where do the data start?",
            {
                f"Below them, at {quoted(grid.written(doubtful[1]))}": {"preamble": True},
                f"At {quoted(grid.written(doubtful[0][0]))}": {"preamble": False, "header": False},
            },
            grid.located([*doubtful[0], doubtful[1]]),
        )
    return doubtful[1] if doubtful and options["preamble"] else start


def _is_spoilt(rows: list[Row], index: int, numeric: list[int]) -> bool:
    """Whether a row with no numbers, under a heading, holds unreadable values and not names."""
    row, above = rows[index], rows[index - 1]
    if len(above) < len(row) or len(above) <= numeric[0] or above[0].startswith("#"):
        return False
    near = rows[max(index - 1, 1) : index] + rows[index + 1 : index + OPENING_ROWS]
    # A repeated heading follows a break, or begins each page; a repeated ND need not.
    return all(
        (cell := cell_at(row, at)) in MISSING
        or cell.startswith("#")
        or (len(numeric) == 1 and NO_NAME.fullmatch(cell))
        or (cell.split()[0].islower() and any(map(is_numeric, cell.split())))
        or (
            len(numeric) == 1
            and not has_digit("".join(above))
            and any(cell_at(other, at) == cell and len(row) == 1 for other in near[:2])
        )
        for at in numeric
    )


def first_data_row(grid: Grid, options: Options) -> tuple[int, list[int]]:
    """Its index, and the columns that hold numbers."""
    rows = grid.rows
    numeric = _numeric_columns(rows)

    def has_number(row: Row) -> bool:
        return not set(numeric).isdisjoint(numbers_at(row))

    if not numeric:
        return len(rows), []
    start = next(index for index, row in enumerate(rows) if has_number(row))
    if start < OPENING_ROWS and (later := _after_settings(grid, start, options)) > start:
        start, numeric = later, _numeric_columns(rows[later:]) or numbers_at(rows[later])
    # The first values may be missing, or spoilt: "about 5" under a heading is no heading.
    while start > 0 and (
        not any(map(is_label, rows[start - 1]))
        or (
            start > 1 and not grid.follows_blank(start - 1) and _is_spoilt(rows, start - 1, numeric)
        )
    ):
        start -= 1
    if start > 0 and set(filled(rows[start])) == {"-"}:  # a row of units, and there are none
        start += 1
    return start, numeric

"""Text to cells: is it a list or a table, and what separates its columns?"""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import mode
from typing import TYPE_CHECKING

from mle_core.errors import DataError
from mle_core.reading.cells import has_digit, is_numeric, is_quantity, split_unit
from mle_core.reading.grid import OPENING_ROWS, Grid, list_grid
from mle_core.reading.limits import MAX_VALUES, check_shape
from mle_core.reading.markup import plain_text
from mle_core.reading.notation import could_be_number, is_number, quoted
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.phrases import (
    LINE,
    is_aside,
    labelled_rows,
    rejoin_phrases,
    without_closing_labels,
    without_first_label,
)
from mle_core.reading.typed import ZERO_PADDED_GROUP, split_list, unwrap

if TYPE_CHECKING:
    from _csv import Reader

_SEPARATORS = ("\t", ";", "|", ",", " ")  # in order of preference
_CHARACTERS_TO_JUDGE_BY = 4000
# The comma in [0,100) separates no columns.
_BRACKETED_CLASS = re.compile(
    r"^([\[(\]][-+\w.∞]{1,20}(?:,\d{1,9};|[,;]) ?[-+\w.,∞]{1,20}[\])\[])(?=[,; ] *\d)", re.MULTILINE
)
# Nor does the one in the heading `Hours,Status (1=failed, 0=working)`.
_NAME_WITH_COMMA = re.compile(r"(?<=,)([^,()]+\([^(),]*,[^()]*\))(?=,|$)")
_FRAGMENT = re.compile(r"[-+\d.,;|\s]+")


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> "Reader":
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    # With no separator the reader still takes off the quotes round a cell.
    return csv.reader(lines, delimiter=separator or "\0", skipinitialspace=True, strict=strict)


def _cells(line: str, separator: str) -> list[str]:
    cells = next(_reader([line[:_CHARACTERS_TO_JUDGE_BY]], separator), [])
    return [cell.strip() for cell in cells]


@dataclass
class _Split:
    """How the opening lines look when cut at one separator."""

    separator: str
    lines: list[str]
    """Those that it cuts into several cells, a number among them."""
    widths: list[int]
    fragments: int
    """How many lines are left with a cell such as `5;2`, the sign of cutting in the wrong place."""
    heading: str | None
    """The line above the first number."""
    first: int

    @classmethod
    def of(cls, lines: list[str], separator: str) -> "_Split":
        rows = [_cells(line, separator) for line in lines]
        numeric = [index for index, row in enumerate(rows) if any(map(is_numeric, row))]
        cut = [index for index in numeric if len(rows[index]) > 1]
        first = numeric[0] if numeric else 0
        return cls(
            separator,
            [lines[index].strip() for index in cut],
            [len(rows[index]) for index in cut],
            sum(any(map(_is_fragment, rows[index])) for index in cut),
            lines[first - 1] if first else None,
            first,
        )

    @property
    def width(self) -> int:
        return mode(self.widths)

    @property
    def heading_agrees(self) -> bool:
        return self.heading is not None and len(_cells(self.heading, self.separator)) == self.width


def _is_fragment(cell: str) -> bool:
    return (
        _FRAGMENT.fullmatch(cell) is not None
        and any(character in cell for character in ",;| \t")
        and not could_be_number(cell)
    )


def _best_split(lines: list[str]) -> _Split | None:
    text = "".join(lines)
    splits = [_Split.of(lines, each) for each in _SEPARATORS if each in text]
    most = max((len(split.lines) for split in splits), default=0)

    def cuts_enough(split: _Split) -> bool:
        """Below a short block of summaries, the lines have just the one value."""
        if split.separator in "\t;" and split.heading_agrees:
            uncut = (line for line in lines[split.first :] if split.separator not in line)
            if all(is_quantity(line.strip()) for line in uncut):
                return True
        return 2 * len(split.lines) >= most

    return min(
        (split for split in splits if split.lines and cuts_enough(split)),
        key=lambda split: (split.fragments, not split.heading_agrees),
        default=None,
    )


def _is_one_column(split: _Split, lines: list[str], options: Options) -> bool:
    """Whether each line is one number, so that its commas or spaces separate nothing."""
    if options.get("one_column") is False:
        return False
    joined = sum(is_quantity(line) and split.separator in line for line in split.lines)
    lone = sum(
        is_quantity("".join(_cells(line, ""))) for line in lines if line.strip() not in split.lines
    )
    heading = split.heading and _cells(split.heading, split.separator)
    if heading and len(heading) == 1 and 2 * joined > len(split.lines):
        return True
    if joined < len(split.lines):
        # Lines such as "Mean 5.3" or "Trial 2" may outnumber a short column's values.
        worded = lone > 1 and not any(
            is_numeric(_cells(x, split.separator)[0]) for x in split.lines
        )
        if worded and split.separator == " ":
            return True
        return lone > len(split.lines) and not (split.heading_agrees and split.separator != " ")
    # "Length, cm" and "Annual income" may each name one column.
    if split.heading_agrees and split.separator == "," and ", " not in str(split.heading):
        return False
    words = list(dict.fromkeys(split_unit(line)[1] for line in split.lines))
    if split.heading_agrees and split.separator == " " and len(words) > 1 and all(words):
        if "one_column" in options:
            return True
        raise AmbiguousError(
            f"Are {quoted(words[0])} and {quoted(words[1])} units, or a column of their own?",
            {"A column of their own": {"one_column": False}, "Units": {"one_column": True}},
        )
    firsts = [line.split(" ")[0] for line in split.lines[:3]]
    if split.heading_agrees and firsts == ["1", "2", "3"]:
        return False
    if (
        lone
        or not all(map(could_be_number, split.lines))
        or any(map(ZERO_PADDED_GROUP.search, split.lines))
    ):
        return True
    if "one_column" in options:
        return options["one_column"]
    if options.get("decimal"):
        return options["decimal"] == "," and all(is_number(line, ",") for line in split.lines)
    raise _one_column_or_several(split)


def _one_column_or_several(split: _Split) -> AmbiguousError:
    line = split.lines[0]
    readings: dict[str, Options] = {}
    commas = split.separator == ","
    if commas and all(is_number(line, ",") for line in split.lines):
        readings[f"Decimal commas: {line} is {line.replace(',', '.')}"] = {"decimal": ","}
    if not commas or all(is_number(line, ".") for line in split.lines):
        readings[f"Thousands: {line} is {line.replace(split.separator, '')}"] = {
            "one_column": True,
            "decimal": "." if commas else None,
        }
    cells = " and ".join(line.split(split.separator))
    count = "Two" if split.width == 2 else "Several"
    readings[f"{count} columns: {line} is {cells}"] = {"one_column": False}
    kinds = " or ".join(reading.partition(":")[0].lower() for reading in readings)
    return AmbiguousError(
        f"{quoted(line)} is ambiguous: it could be read as {kinds}. Which is meant?", readings
    )


def _is_list(split: _Split, lines: list[str], options: Options, labelled: bool) -> bool:
    """Whether the numbers simply run on, along one line or wrapped over several."""
    body = [line.strip() for line in lines[split.first :]]
    if labelled and not any(map(could_be_number, body)):
        return True
    if split.heading_agrees and split.separator != " ":
        return False
    if len(body) == 1:
        named = split.separator == "\t" and not is_numeric(_cells(body[0], "\t")[0])
        if named or options.get("one_column") is False:
            return False
        return not split.heading_agrees and not (split.heading and could_be_number(body[0]))
    if split.separator == ",":
        carried_on = all(line.endswith(",") for line in body[:-1])
        if carried_on and not body[-1].endswith(","):
            return split.width > 2 or not split.heading
        if ", " not in body[0]:
            return False
    elif split.separator != " ":
        return False
    rows = [_cells(line, split.separator) for line in body]
    return (
        not split.heading_agrees
        and max(split.widths) > 2
        and len({len(row) for row in rows}) > 1
        and all(is_numeric(cell) for row in rows for cell in row if cell)
        and not all(map(could_be_number, body))
    )


def _numbered_rows(text: str, grid: Grid) -> Iterator[tuple[int, list[str]]]:
    encoded = io.BytesIO(text.encode(errors="surrogatepass"))  # a StringIO is four times the size
    lines = io.TextIOWrapper(encoded, "utf-8", "surrogatepass", newline="\n")
    reader = _reader(lines, grid.separator, strict=True)
    place = 1
    try:
        if '"' not in text:  # then each line is a row, and counting them is much quicker
            yield from enumerate(reader, start=1)
        for cells in reader:
            if reader.line_num > place:
                grid.continued.extend(range(place + 1, reader.line_num + 1))
            yield place, cells
            place = reader.line_num + 1
    except csv.Error:
        place = place if '"' in text else reader.line_num
        raise DataError(
            f"Line {place:,} has a quotation mark out of place, or a cell too long to read. "
            "Correct it, or save the table again as a CSV file."
        ) from None
    if grid.continued:
        grid.notes.append(
            f"Line {grid.continued[0]:,} is read as part of the row above it, "
            "because a quoted cell runs on to it."
        )


def _from_list(text: str, options: Options, above: list[str], label: str = "") -> Grid:
    text, below = without_closing_labels(text)
    grid = list_grid(split_list(text, options.get("decimal")))
    grid.outside = [line.strip() for line in above]
    if label or (above and not any(map(is_numeric, above[-1].split()))):
        grid.names = (label or grid.outside.pop(),)
    grid.outside += below
    return grid


def _judged(lines: list[str]) -> list[int]:
    """The lines that show how the table is cut. Comments and settings go their own way."""
    kept = [at for at, line in enumerate(lines) if not is_aside(line)]
    return kept if any(has_digit(lines[at]) for at in kept) else list(range(len(lines)))


def split_text(text: str, options: Options) -> Grid:
    """The cells of pasted text or of a CSV, TSV or TXT file."""
    check_shape(max(map(text.count, ",;|\t")) - MAX_VALUES, 1)
    text = plain_text(text)
    if (inside := unwrap(text)) != text.strip():
        return _from_list(inside, options, [])
    if _BRACKETED_CLASS.search(text, 0, _CHARACTERS_TO_JUDGE_BY):
        text = _BRACKETED_CLASS.sub(r'"\1"', text)
    top, newline, rest = text.partition("\n")
    if "(" in top and len(top) < _CHARACTERS_TO_JUDGE_BY and not set(top) & set('";\t|'):
        text = _NAME_WITH_COMMA.sub(r'"\1"', top) + newline + rest
    if grid := labelled_rows(text, options):
        return grid
    text, label = without_first_label(text, options)
    matches = list(islice(LINE.finditer(text), OPENING_ROWS))
    opening = [match[0][:_CHARACTERS_TO_JUDGE_BY] for match in matches]
    judged = _judged(opening)
    lines = [opening[at] for at in judged]
    split = _best_split(lines)
    if split and _is_list(split, lines, options, bool(label)):
        first = judged[split.first]
        grid = _from_list(text[matches[first].start() :], options, opening[:first], label)
        if len(lines) > split.first + 1 and not label:
            grid.notes.append("The lines differ in length, so they are read as one list.")
        return grid
    separator = "" if not split or _is_one_column(split, lines, options) else split.separator
    if separator.strip():
        check_shape(text.count(separator), 1)
    grid = Grid("Line", separator=separator, names=(label,) if label else ())
    grid.fill(_numbered_rows(text, grid))
    if separator == " ":
        rejoin_phrases(grid)
    return grid

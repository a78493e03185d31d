"""Words on the same line as numbers: `Mass: 1.5`, or `Std dev 0.85` between spaced columns."""

import re
from itertools import islice, takewhile
from statistics import mode

from mle_core.reading.bounds import bounds_of, open_end
from mle_core.reading.cells import LABELLED, has_digit, is_comment, is_label, is_numeric
from mle_core.reading.grid import OPENING_ROWS, Grid, Row
from mle_core.reading.notation import either_way, quoted
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.statistics import MATCH, Statistics, likelihood_ratio
from mle_core.reading.typed import split_list

LINE = re.compile(r"^[^\S\n]*+\S.*", re.MULTILINE)
_BETWEEN_ENTRIES = re.compile(r",?[\s;]+|,$")
_DECIMAL_COMMAS = re.compile(r"\d,\d\d? ?; ?[-−]?\d+,\d\d?(?!\d)")
_CHARACTERS_TO_JUDGE_BY = 400
_FAR = 5.0


def _entries(text: str) -> list[str]:
    """Roughly, and only the first few."""
    entries = _BETWEEN_ENTRIES.split(text[:_CHARACTERS_TO_JUDGE_BY].strip())
    return [entry for entry in entries if entry]


def _opens_with_numbers(text: str) -> bool:
    entries = _entries(text)
    return bool(entries) and all(map(is_numeric, entries[0].split(",")))


def _has_a_number(line: str) -> bool:
    return any(map(is_numeric, re.split(r"[\s,;|]+", line[:_CHARACTERS_TO_JUDGE_BY])))


def _label_of(line: str) -> re.Match[str] | None:
    """A heading such as `Status (1=failed)` is no label before numbers."""
    match = LABELLED.fullmatch(line)
    balanced = match and match[1].count("(") == match[1].count(")")
    return match if match and balanced and _opens_with_numbers(match[2]) else None


def is_aside(line: str) -> bool:
    """Whether a line is a comment or a setting, which need not be cut as the table is."""
    return (is_comment(line.lstrip()) and has_digit(line)) or _label_of(line) is not None


def labelled_rows(text: str, options: Options) -> Grid | None:
    """The rows of a text whose numbers all follow labels: `Ann: 5.1`, or `x: 0 1 2`."""
    if ":" not in text and "=" not in text:
        return None
    lines = [line[0] for line in islice(LINE.finditer(text), OPENING_ROWS)]
    labelled = [at for at, line in enumerate(lines) if _label_of(line)]
    if len(labelled) < 2 or any(map(_has_a_number, (x for x in lines[1:] if not _label_of(x)))):
        return None

    decimal = options.get("decimal") or ("," if _DECIMAL_COMMAS.search("\n".join(lines)) else None)

    def cells(line: str) -> list[str]:
        match = _label_of(line)
        return [match[1], *split_list(match[2], decimal)] if match else [line]

    rows = (cells(line[0]) for line in re.finditer(r"^.*", text, re.MULTILINE))
    return Grid("Line", separator="\t").fill(enumerate(rows, start=1))


def _is_one_of(entry: str, below: list[str]) -> bool:
    """Whether a number is like those below it, and not their mean, say, or how many they are."""
    value = either_way(entry)
    others = Statistics.of_cells(below)
    if value is None or others is None:
        return True
    whole_over_decimals = entry.isdecimal() and bool((others.values % 1).all())
    return not (
        value == len(others.values)
        or whole_over_decimals
        or others.distance(value) > _FAR
        or likelihood_ratio([value], [others]) >= MATCH
    )


def without_first_label(text: str, options: Options) -> tuple[str, str]:
    """`Mass: 1.5` above more numbers is their name and the first of them, or else a setting."""
    if ":" not in text and "=" not in text and "<-" not in text:
        return text, ""
    lines = list(islice(LINE.finditer(text), OPENING_ROWS))
    above = list(takewhile(lambda line: not _opens_with_numbers(line[0]), lines))
    below = [line[0].strip() for line in lines[len(above) :]]
    if not below:  # the last label opens a list, and any before it are settings
        while above and not has_digit(above[-1][0]):
            above.pop()
    if not above or not (match := _label_of(above[-1][0])):
        return text, ""
    line, entries = above[-1], _entries(match[2])
    several = len(entries) > 1 or either_way(entries[0]) is None
    if not all(map(_opens_with_numbers, entries[:2])):
        several = False  # a unit follows the number
    wide = bool(below) and either_way(_entries(below[0])[0]) is None
    wide |= bool(below) and sum(map(_opens_with_numbers, _entries(below[0]))) > 1
    if wide and not several and not match[2].rstrip().endswith(","):
        return text, ""
    if "preamble" in options:
        is_setting = options["preamble"]
    elif not below or (several and wide):
        is_setting = False
    elif (
        several
        or any(_label_of(each[0]) for each in above[:-1])
        or lines[len(above)].start() > line.end() + 1
        or not _is_one_of(entries[0], below)
    ):
        raise AmbiguousError(
            f"{quoted(line[0].strip())} could be the start of the data, or a note about them. "
            "Which is it?",
            {
                f"Data: {entries[0]} is the first value": {"preamble": False, "header": False},
                "A note: leave it out": {"preamble": True},
            },
        )
    else:
        is_setting = False
    if is_setting:
        return text, ""
    return text[: line.start()] + text[line.start() + match.start(2) :], match[1]


def without_closing_labels(text: str) -> tuple[str, list[str]]:
    """A list, and the lines such as `Mean = 5.3` that end it."""
    closing: list[str] = []
    while len(closing) < OPENING_ROWS:
        rest, _, line = text.rstrip().rpartition("\n")
        match = _label_of(line)
        if not rest or not match or sum(map(is_numeric, _entries(match[2])[:2])) > 1:
            break
        text, closing = rest, [line.strip(), *closing]
    return text, closing


def _leading_words(row: Row) -> int:
    return len(list(takewhile(is_label, row)))


def _with_class_joined(row: Row) -> Row:
    """`0 - 100 29` and `4 or more 13` each have two cells."""
    phrase = " ".join(row[:-1])
    is_class = len(row) > 2 and (bounds_of(phrase) or open_end(phrase))
    return (phrase, row[-1]) if is_class and is_numeric(row[-1]) else row


def _with_brackets_joined(row: Row) -> Row:
    """`Time (s) Mass (g)` names two columns."""
    cells: list[str] = []
    for cell in row:
        if cells and (cell.startswith(("(", "[")) or cells[-1].count("(") > cells[-1].count(")")):
            cells[-1] += " " + cell
        else:
            cells.append(cell)
    return tuple(cells)


def rejoin_phrases(grid: Grid) -> None:
    """Spaces separate the columns, but they also stand between the words of a label."""
    opening = [row for row in grid.rows[:OPENING_ROWS] if not is_comment(row[0])]
    numbered = [row for row in opening if any(map(is_numeric, row))]
    if not numbered:
        return
    first = opening.index(numbered[0])
    heading = _with_brackets_joined(opening[first - 1]) if first else ()
    width = mode(map(len, numbered))
    classes = sum(is_numeric(_with_class_joined(row)[0]) for row in numbered if len(row) > 2)
    if 2 * classes > len(numbered) and all(len(_with_class_joined(r)) == 2 for r in numbered[:2]):
        width = 2
    elif len(heading) != width and len(set(map(_leading_words, numbered))) > 1:
        width = mode(len(row) - max(_leading_words(row) - 1, 0) for row in numbered)
    counts_classes = width == 2 and any(is_numeric(_with_class_joined(r)[0]) for r in numbered[:2])
    for index, row in enumerate(grid.rows):
        if len(row) <= width or is_comment(row[0]):
            continue
        words, joined = _leading_words(row), len(row) - width + 1
        if words == len(row):
            grid.rows[index] = _with_brackets_joined(row)
        elif is_numeric(row[-1]) and (words >= joined or (words and is_label(row[joined - 1]))):
            grid.rows[index] = (" ".join(row[:joined]), *row[joined:])
        elif counts_classes:
            grid.rows[index] = _with_class_joined(row)

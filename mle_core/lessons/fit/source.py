"""Where the data come from: a classic set, a text box or an upload."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from mle_core import jobs, uploads
from mle_core.datasets import CLASSICS, Dataset
from mle_core.errors import DataError
from mle_core.lessons.common.choosing import TRUNCATION
from mle_core.lessons.common.doubts import settle
from mle_core.lessons.controls import Edit, FilePicker
from mle_core.lessons.fit import dragging
from mle_core.lessons.fit.analysis import OpenedTable, frozen, open_table
from mle_core.lessons.settings import Form, Waiting
from mle_core.reading import AmbiguousError
from mle_core.reading.limits import MAX_MEGABYTES
from mle_core.reading.options import Options
from mle_core.reading.workbook import is_workbook, sheets_with_numbers

T = TypeVar("T")

_KINDS = {"classic": "Classic data", "paste": "Paste", "upload": "Upload"}
_DOUBTS = "doubt*"
_ROW_KEYS = ("keep", "drop")
_REGRESSION_KEYS = ("covariates", "trials", "exposure", "test")
_ROLE_KEYS = (
    "x",
    "columns",
    "upper",
    "freq",
    "cens",
    "means",
    "side",
    "shared",
    "gaps",
    "running",
    "open*",
    "groups*",
    *_REGRESSION_KEYS,
)
_LATER_KEYS = (*_ROW_KEYS, *_ROLE_KEYS, *dragging.KEYS)
_READING_KEYS = ("header", _DOUBTS, *_LATER_KEYS)
#: The link's values that refer to one table, and those that refer to one model.
TABLE_KEYS = (*_READING_KEYS, "sheet", "compare")
MODEL_KEYS = ("fixed", "across", "up")
_ALL_KEYS = (*TABLE_KEYS, *MODEL_KEYS, "model", "link", "n", *TRUNCATION)

_EXAMPLE = "15, 21, 14, 23, 29, 17, 15, 18"
_LONGEST_PASTE = 1_000_000  # a text box's contents travel with every click; a file's do not
_PLACES = re.compile(r"[0-9]{1,7}(?:\.[0-9]{1,7}){0,1000}")
_SHORT_TEXT = 20_000
_SECONDS_A_JOB = 120


@dataclass(frozen=True)
class Source:
    data: bytes | str
    name: str | None = None
    dataset: Dataset | None = None

    def once(self, label: str, job: Callable[..., T], *args: Hashable, quick: bool = False) -> T:
        """`job(*args)`, from a worker unless it is `quick`. Only a classic set's are shared."""
        if quick and not self.dataset:
            return jobs.private.call(job, *args)
        memory = jobs.shared if self.dataset else jobs.private
        return memory.run(label, job, *args, timeout=_SECONDS_A_JOB)


def choose_kind(form: Form) -> str:
    form.keep("data")
    return form.choice("source", "Data", _KINDS, clears=(*_ALL_KEYS, "set"))


def classic(form: Form) -> Source:
    titles = {name: dataset.title for name, dataset in CLASSICS.items()}
    name = form.choice("set", "Data set", titles, style="list", clears=_ALL_KEYS)
    return Source(CLASSICS[name].text, dataset=CLASSICS[name])


def pasted(form: Form) -> Source:
    text = form.text(
        "data",
        "A list of numbers, or columns from a spreadsheet. Write 6+ for a censored 6.",
        _EXAMPLE,
        holds_data=True,
        lines=6,
        longest=_LONGEST_PASTE,
        clears=_READING_KEYS,  # what was said of the last text may be false of this one
    )
    form.check()
    return Source(text)


def uploaded(form: Form) -> Source:
    token = form.get(uploads.UPLOAD)
    file = uploads.held(token) if token else None
    label = f"A CSV, TSV, TXT or XLSX file of up to {MAX_MEGABYTES} MB"
    picker = uploads.UPLOAD, label, file.name if file else "", None, Edit(clears=TABLE_KEYS)
    form.add(FilePicker(*picker, endings=(".csv", ".tsv", ".txt", ".xlsx", ".xls")))
    form.caption(
        "Your file is held in this server's memory, for you alone. It is never written to disk "
        "or put in a link, so reloading the page forgets it."
    )
    if file is None:
        raise Waiting
    return Source(file.content, file.name)


@dataclass(frozen=True)
class RowChoices:
    """The places of the rows that the visitor has put in, and of those left out."""

    keep: tuple[int, ...]
    drop: tuple[int, ...]

    def switched(self, place: int, is_in: bool) -> dict[str, str | None]:
        """The link's values once this row has been clicked."""
        keep, drop = set(self.keep) - {place}, set(self.drop) - {place}
        if place not in (*self.keep, *self.drop):
            (drop if is_in else keep).add(place)
        return {
            key: ".".join(map(str, sorted(places))) or None
            for key, places in zip(_ROW_KEYS, (keep, drop), strict=True)
        }


def _places(form: Form, key: str) -> tuple[int, ...]:
    if (text := form.get(key)) is None:
        return ()
    if not _PLACES.fullmatch(text):
        form.refuse(key, "row numbers with full stops between")
        return ()
    return tuple(map(int, text.split(".")))


def row_choices(form: Form) -> RowChoices:
    choices = RowChoices(*(_places(form, key) for key in _ROW_KEYS))
    if choices.keep or choices.drop:
        with form.within(form.group("row")):
            form.button("rows", "Undo my choice of rows", dict.fromkeys(_ROW_KEYS))
    return choices


def _read(source: Source, options: Options) -> OpenedTable:
    # A small workbook can unpack to a large one.
    quick = isinstance(source.data, str) and len(source.data) < _SHORT_TEXT
    arguments = source.data, source.name, frozen(options)
    return source.once("Reading…", open_table, *arguments, quick=quick)


def _read_with(
    source: Source, options: Options, answers: tuple[int, ...]
) -> tuple[OpenedTable, Options, list[str]]:
    """The table, the options that these answers add up to, and a sentence for each answer."""
    said = []
    for answer in answers:
        try:
            _read(source, options)
        except AmbiguousError as doubt:
            words, chosen = list(doubt.readings.items())[answer]
            said.append(f"{doubt} {words}.")
            options = options | chosen
    return _read(source, options), options, said


def _choose_sheet(form: Form, source: Source) -> Options:
    if not is_workbook(source.data):
        return {}
    sheets = source.once("Opening the workbook…", sheets_with_numbers, source.data)
    if len(sheets) < 2:
        return {}
    names = {str(place): name for place, name in enumerate(sheets)}
    others = [key for key in TABLE_KEYS if key != "sheet"]
    return {"sheet": names[form.choice("sheet", "Sheet", names, style="list", clears=others)]}


def read(form: Form, source: Source, rows: RowChoices) -> tuple[OpenedTable, list[str]]:
    """The source's table, after asking about whatever it leaves in doubt, and what was answered."""
    options = _choose_sheet(form, source)
    answered = [f"The sheet is “{options['sheet']}”."] if options else []
    options |= {"keep": rows.keep, "drop": rows.drop}
    if header := form.get("header") == "1":
        options["header"] = True

    def next_doubt(answers: tuple[int, ...]) -> AmbiguousError | None:
        try:
            _read_with(source, options, answers)
        except AmbiguousError as doubt:
            return doubt
        return None

    try:
        answers, settled = settle(form, "doubt", next_doubt, _LATER_KEYS)
    except DataError:
        if header:
            _offer_header(form)
        raise
    if not settled:
        raise Waiting
    table, options, said = _read_with(source, options, answers)
    reading = table.reading
    could_have_one = not reading.has_header and reading.unit in ("Line", "Row")
    if header or (could_have_one and len(reading.places) > 1 and "header" not in options):
        _offer_header(form)
    return table, [*answered, *said]


def _offer_header(form: Form) -> None:
    form.toggle(
        "header",
        "The first row holds the column names",
        clears=(_DOUBTS, *_ROW_KEYS, *dragging.KEYS),
    )

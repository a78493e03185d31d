"""Where the data come from: a classic set, a text box or an upload."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

from mle_core import jobs, uploads
from mle_core.datasets import DATASETS, Dataset
from mle_core.lessons.controls import Edit, FilePicker
from mle_core.lessons.fit.analysis import Table, open_table
from mle_core.lessons.settings import Form, Waiting
from mle_core.reading import AmbiguousError
from mle_core.reading.limits import MAX_MEGABYTES
from mle_core.reading.options import Options
from mle_core.reading.workbook import is_workbook, sheets_with_numbers

T = TypeVar("T")

_KINDS = {"classic": "Classic data", "paste": "Paste", "upload": "Upload"}
_DOUBTS = ("doubt1", "doubt2", "doubt3", "doubt4")
#: The link's values that refer to one table, and those that refer to one model.
TABLE_KEYS = ("x", "columns", "freq", "cens", "means", "sheet", "header", "compare", *_DOUBTS)
MODEL_KEYS = ("fixed", "across", "up")
_ALL_KEYS = (*TABLE_KEYS, *MODEL_KEYS, "model")

_EXAMPLE = "15, 21, 14, 23, 29, 17, 15, 18"
_LONGEST_PASTE = 1_000_000  # a text box's contents travel with every click; a file's do not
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
    titles = {name: dataset.title for name, dataset in DATASETS.items()}
    name = form.choice("set", "Data set", titles, style="list", clears=_ALL_KEYS)
    return Source(DATASETS[name].text, dataset=DATASETS[name])


def pasted(form: Form) -> Source:
    text = form.text(
        "data",
        "A list of numbers, or columns from a spreadsheet. Write 6+ for a censored 6.",
        _EXAMPLE,
        holds_data=True,
        lines=6,
        longest=_LONGEST_PASTE,
        clears=(*_DOUBTS, "header"),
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


def _read(source: Source, options: Options) -> Table | AmbiguousError:
    # A small workbook can unpack to a large one.
    quick = isinstance(source.data, str) and len(source.data) < _SHORT_TEXT
    arguments = source.data, source.name, *options.items()
    return source.once("Reading…", open_table, *arguments, quick=quick)


def _choose_sheet(form: Form, source: Source) -> Options:
    if not is_workbook(source.data):
        return {}
    sheets = source.once("Opening the workbook…", sheets_with_numbers, source.data)
    if len(sheets) < 2:
        return {}
    names = {str(place): name for place, name in enumerate(sheets)}
    others = [key for key in TABLE_KEYS if key != "sheet"]
    return {"sheet": names[form.choice("sheet", "Sheet", names, style="list", clears=others)]}


def read(form: Form, source: Source) -> Table:
    """The source's table, after asking about whatever it leaves in doubt."""
    options = _choose_sheet(form, source)
    header = form.get("header") == "1"
    if header:
        options["header"] = True
    for place, key in enumerate(_DOUBTS, 1):
        if isinstance(outcome := _read(source, options), Table):
            break
        answer = form.ask(key, str(outcome), list(outcome.readings), _DOUBTS[place:])
        if answer is None:
            raise Waiting
        options |= list(outcome.readings.values())[answer]
    else:
        raise AssertionError("Data can leave only three doubts.")
    reading = outcome.reading
    if header or not (reading.has_header or reading.unit == "Entry" or len(reading.places) < 2):
        form.toggle("header", "The first row holds the column names")
    return outcome

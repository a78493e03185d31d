"""Where the data come from: a classic set, a text box or an upload."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st
from starlette.formparsers import MultiPartParser

from mle_core.datasets import DATASETS, Dataset
from mle_core.lessons.fit.analysis import Table, open_table
from mle_core.reading import AmbiguousError
from mle_core.reading.limits import MAX_BYTES, MAX_MEGABYTES
from mle_core.reading.options import Options
from mle_core.reading.workbook import is_workbook, sheets_with_numbers
from pages.parts import controls, lesson, link, sharing
from pages.parts.working import remembered, working

T = TypeVar("T")

# Starlette would otherwise move any upload over 1 MB to a temporary file.
MultiPartParser.spool_max_size = 2 * MAX_BYTES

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
_OWN_RESULTS = "own-results"


@dataclass(frozen=True)
class Source:
    data: bytes | str
    name: str | None = None
    dataset: Dataset | None = None

    def once(self, label: str, job: Callable[..., T], *args: Hashable, quick: bool = False) -> T:
        """`job(*args)`, from a worker unless it is `quick`, and not again until `args` change.

        Results for the classic sets are shared. A visitor's own stay in their session, which
        keeps the latest under each label.
        """
        # One placeholder, busy or not, keeps everything below it in its place.
        placeholder = st.empty()
        try:
            with placeholder.container():
                if self.dataset:
                    return remembered(label, job, *args, timeout=_SECONDS_A_JOB)
                return _in_session(label, job, args, quick)
        finally:
            placeholder.empty()


def _in_session(label: str, job: Callable[..., T], args: tuple[Hashable, ...], quick: bool) -> T:
    own = st.session_state.setdefault(_OWN_RESULTS, {})
    if label not in own or own[label][0] != args:
        found = job(*args) if quick else working(label, job, *args, timeout=_SECONDS_A_JOB)
        own[label] = args, found
    return own[label][1]


def choose_kind() -> str:
    return controls.choice("source", "Data", _KINDS, clears=(*_ALL_KEYS, "set", "data"))


def classic() -> Source:
    titles = {name: dataset.title for name, dataset in DATASETS.items()}
    name = controls.choice("set", "Data set", titles, style="list", clears=_ALL_KEYS, width=200)
    return Source(DATASETS[name].text, dataset=DATASETS[name])


def pasted() -> Source:
    text = controls.text(
        "data",
        "A list of numbers, or columns from a spreadsheet. Write 6+ for a censored 6.",
        _EXAMPLE,
        lines=6,
        longest=_LONGEST_PASTE,
        clears=(*_DOUBTS, "header"),
    )
    return Source(text)


def uploaded() -> Source:
    """Ends the page until there is a file."""
    file = st.file_uploader(
        "A CSV, TSV, TXT or XLSX file",
        ["csv", "tsv", "txt", "xlsx"],
        key="upload",
        max_upload_size=MAX_MEGABYTES,
        on_change=_forget_table,
    )
    st.caption(
        "Your file is held in this server's memory, for you alone. It is never written to disk "
        "or put in a link, so reloading the page forgets it."
    )
    if file is None:
        lesson.finish()
    st.session_state[sharing.PRIVATE_DATA] = True
    return Source(file.getvalue(), file.name)


def _forget_table() -> None:
    st.session_state.pop(_OWN_RESULTS, None)
    link.update(dict.fromkeys(TABLE_KEYS))


def _read(source: Source, options: Options, label: str) -> Table | AmbiguousError:
    # A small workbook can unpack to a large one.
    quick = isinstance(source.data, str) and len(source.data) < _SHORT_TEXT
    arguments = source.data, source.name, *options.items()
    return source.once(label, open_table, *arguments, quick=quick)


def _ask(key: str, doubt: AmbiguousError) -> Options:
    """Offer each reading, and end the page until one is chosen."""
    readings = list(doubt.readings)
    labels = {str(place): lesson.literal(words) for place, words in enumerate(readings)}
    answer = controls.optional_choice(key, lesson.literal(str(doubt)), labels)
    if answer is None:
        lesson.finish()
    return doubt.readings[readings[int(answer)]]


def _choose_sheet(source: Source) -> Options:
    if not is_workbook(source.data):
        return {}
    sheets = source.once("Opening the workbook…", sheets_with_numbers, source.data)
    if len(sheets) < 2:
        return {}
    names = {str(place): name for place, name in enumerate(sheets)}
    others = [key for key in TABLE_KEYS if key != "sheet"]
    return {"sheet": names[controls.choice("sheet", "Sheet", names, style="list", clears=others)]}


def read(source: Source) -> Table:
    """The source's table, after asking about whatever it leaves in doubt."""
    options = _choose_sheet(source)
    header = link.get("header") == "1"
    if header:
        options["header"] = True
    for attempt, key in enumerate(_DOUBTS):
        # Each attempt has a label of its own, so that none is made again on the next run.
        outcome = _read(source, options, "Reading…" + " " * attempt)
        if isinstance(outcome, Table):
            break
        options |= _ask(key, outcome)
    else:
        raise AssertionError("Data can leave only three doubts.")
    reading = outcome.reading
    if header or not (reading.has_header or reading.unit == "Entry" or len(reading.places) < 2):
        controls.toggle("header", "The first row holds the column names")
    return outcome

"""The set, the problem, and the progress that the student's browser keeps.

What a student does arrives as a key of the tab's own, such as `_did/WEEK3/bus-spread/hints`. It
stays there until the progress that comes back includes it, so a lost connection loses nothing.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from mle_core import jobs
from mle_core.errors import DataError
from mle_core.lessons.lesson import Files
from mle_core.lessons.settings import Form
from mle_core.practice import Code, Grade, Outcome, mark
from mle_core.practice.codes import LATEST_EDITION
from mle_core.practice.problem import Kind
from mle_core.practice.progress import Attempt, Progress, tidy
from mle_core.practice.worksheet import answer_key, worksheet

KindsFor = Callable[[Code], list[Kind]]

FIRST_CODE = Code("START", LATEST_EDITION)
#: The tab's own keys: what its local storage holds, that it refuses to, and its public address.
PROGRESS, BLOCKED, ADDRESS = "_progress", "_blocked", "_address"
_DID = "_did/"


def action(code: Code, kind: str, name: str) -> str:
    """The key for setting an attempt's `answer`, `hints` or `revealed`, or to `forget` a set."""
    return f"{_DID}{code}/{kind}/{name}"


@dataclass(frozen=True)
class Settings:
    code: Code
    kinds: list[Kind]
    number: int
    progress: Progress
    sheet: str
    """The name of the lesson whose problems are printed, or `all`."""
    address: str

    @property
    def kind(self) -> Kind:
        return self.kinds[self.number - 1]

    @property
    def attempt(self) -> Attempt:
        return self.progress.attempt(self.code, self.kind.name)


def marked(code: Code, kind: Kind, answer: str) -> Grade:
    return mark(kind.problem(code).key, answer, partial(jobs.shared.run, "Marking…"))


def _apply(progress: Progress, kinds: dict[str, Kind], key: str, value: str) -> None:
    match key.split("/")[1:]:
        case [code, _, "forget"]:
            progress.sets.pop(Code.read(code), None)
        case [code, kind, name] if kind in kinds:
            attempt = progress.attempt(Code.read(code), kind)
            if name == "answer":
                attempt = replace(attempt, answer=tidy(value))
            elif name == "hints" and value in list("123456789"):
                attempt = replace(attempt, hints=int(value))
            elif name == "revealed":
                attempt = replace(attempt, revealed=True)
            progress.record(Code.read(code), kind, attempt)


def _progress(form: Form, kinds: dict[str, Kind]) -> Progress:
    progress = Progress.loads(form.get(PROGRESS) or "", kinds)
    # An empty answer is not recorded. It stays in the tab, and the card asks for one.
    done = {key: text for key, text in form.values.items() if key.startswith(_DID) and text.strip()}
    for key, value in done.items():
        with suppress(DataError):
            _apply(progress, kinds, key, value)
    if done:
        form.amendments |= {**dict.fromkeys(done), PROGRESS: progress.dumps()}
    return progress


def _credit_a_right_answer(form: Form, settings: Settings) -> None:
    code, kind, attempt = settings.code, settings.kind, settings.attempt
    with suppress(DataError):  # the card says why it cannot be read
        unmarked = attempt.answer and not attempt.solved
        if unmarked and marked(code, kind, attempt.answer).outcome is Outcome.RIGHT:
            settings.progress.record(code, kind.name, replace(attempt, solved=True))
            form.amendments[PROGRESS] = settings.progress.dumps()


def read(form: Form, course: dict[str, Kind], kinds_for: KindsFor) -> Settings:
    progress = _progress(form, course)
    latest, resumed = progress.latest() or (FIRST_CODE, "")
    help = "The same code always gives the same problems. Any word will do."
    typed = form.text(
        "code", "Practice code", "", shown=str(latest), clears=["problem"], width=22, help=help
    )
    form.button("new-code", "New numbers", {"code": str(Code.fresh()), "problem": None})
    code = Code.read(typed or str(latest))
    kinds = kinds_for(code)
    titles = {str(n): f"{n}. {kind.title}" for n, kind in enumerate(kinds, 1)}
    first = "1"
    if not form.get("code"):
        first = next((str(n) for n, kind in enumerate(kinds, 1) if kind.name == resumed), "1")
    number = form.choice("problem", "Problem", titles, first, style="list", pinned=True)
    if not form.get("code"):
        form.amendments |= {"code": str(code), "problem": number}
    sheet, address = form.get("sheet") or "all", form.get(ADDRESS) or ""
    settings = Settings(code, kinds, int(number), progress, sheet, address)
    _credit_a_right_answer(form, settings)
    return settings


def file_name(settings: Settings, label: str) -> str:
    return f"{label.lower().replace(' ', '-')}-{settings.code}-{settings.sheet}.html"


def files(settings: Settings) -> Files:
    code, numbered = settings.code, dict(enumerate(settings.kinds, 1))
    chosen = {
        n: k for n, k in numbered.items() if settings.sheet == (k.lesson or "start")
    } or numbered
    address = settings.address and f"{settings.address}?code={code}"
    return {
        file_name(settings, "Worksheet"): lambda: worksheet(code, chosen, address).encode(),
        file_name(settings, "Answer key"): lambda: answer_key(code, chosen).encode(),
    }

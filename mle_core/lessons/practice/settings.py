"""The set, the problem, and the progress that the student's browser keeps.

What a student does arrives as a key of the tab's own, such as `_did/WEEK3/bus-spread/hints`. It
stays there until the progress that comes back includes it, so a lost connection loses nothing.
"""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from mle_core import jobs
from mle_core.errors import DataError
from mle_core.lessons.lesson import Files
from mle_core.lessons.practice import homework
from mle_core.lessons.settings import Form, spell
from mle_core.practice import Code, Grade, Outcome, mark
from mle_core.practice.codes import LATEST_EDITION
from mle_core.practice.hand_in import HandIn, tidy_name
from mle_core.practice.problem import Kind, Problem
from mle_core.practice.progress import Attempt, Progress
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
    kinds: dict[int, Kind]
    """By their numbers under the code, which a homework set keeps."""
    number: int
    progress: Progress
    sheet: str
    """The name of the lesson whose problems are printed, or `all`."""
    address: str
    is_homework: bool
    solutions: bool
    name: str
    """The student's, for the file that they hand in."""

    @property
    def kind(self) -> Kind:
        return self.kinds[self.number]

    @property
    def attempt(self) -> Attempt:
        return self.progress.attempt(self.code, self.kind.name)


def marked(code: Code, kind: Kind, answer: str) -> Grade:
    return mark(kind.problem(code).key, answer, partial(jobs.shared.run, "Marking…"))


def explorer_link(problem: Problem) -> dict[str, str]:
    return {key: spell(value) for key, value in (problem.link or problem.given).items()}


def _apply(progress: Progress, kinds: dict[str, Kind], key: str, value: str) -> None:
    match key.split("/")[1:]:
        case [code, _, "forget"]:
            progress.sets.pop(Code.read(code), None)
        case [code, kind, name] if kind in kinds:
            attempt = progress.attempt(Code.read(code), kind)
            if name == "answer":
                attempt = attempt.answered(value)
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


def _credit_right_answers(form: Form, settings: Settings) -> None:
    """Homework is marked on its last answers, so there a tick goes when a right one is replaced."""
    code, progress = settings.code, settings.progress
    for kind in settings.kinds.values() if settings.is_homework else [settings.kind]:
        attempt = progress.attempt(code, kind.name)
        if not attempt.answer or (attempt.solved and not settings.is_homework):
            continue
        right = False
        with suppress(DataError):  # the card says why it cannot be read
            right = marked(code, kind, attempt.answer).outcome is Outcome.RIGHT
        if right != attempt.solved:
            progress.record(code, kind.name, replace(attempt, solved=right))
            form.amendments[PROGRESS] = progress.dumps()


def read(form: Form, course: dict[str, Kind], kinds_for: KindsFor) -> Settings:
    progress = _progress(form, course)
    latest, resumed = progress.latest() or (FIRST_CODE, "")
    help = "The same code always gives the same problems. Any word will do."
    typed = form.text(
        "code", "Practice code", "", shown=str(latest), clears=["problem"], width=22, help=help
    )
    if not (ticked := homework.ticked(form, course)):
        form.button("new-code", "New numbers", {"code": str(Code.fresh()), "problem": None})
    code = Code.read(typed or str(latest))
    # A student number in place of the code must still reach every problem of the set.
    code = replace(code, edition=max([code.edition, *(kind.edition for kind in ticked)]))
    every = kinds_for(code)
    if not ticked and (newer := len(course) - len(every)):
        sets = {"code": str(Code(code.word, LATEST_EDITION)), "problem": None}
        form.button("latest-edition", f"Add {newer} newer problems", sets)
    kinds = {n: kind for n, kind in enumerate(every, 1) if kind in (ticked or every)}
    titles = {str(n): f"{n}. {kind.title}" for n, kind in kinds.items()}
    first = None
    if not form.get("code"):
        first = next((str(n) for n, kind in kinds.items() if kind.name == resumed), None)
    number = form.choice("problem", "Problem", titles, first, style="list", pinned=True)
    if not form.get("code"):
        form.amendments |= {"code": str(code), "problem": number}
    settings = Settings(
        code,
        kinds,
        int(number),
        progress,
        sheet=form.get("sheet") or "all",
        address=form.get(ADDRESS) or "",
        is_homework=bool(ticked),
        solutions=homework.offer_setting(form, every, ticked),
        name=tidy_name(form.get(homework.NAME) or ""),
    )
    _credit_right_answers(form, settings)
    return settings


def file_name(settings: Settings, label: str) -> str:
    return f"{label.lower().replace(' ', '-')}-{settings.code}-{settings.sheet}.html"


def hand_in_name(settings: Settings) -> str:
    return re.sub(r"\W+", "-", f"{settings.code} {settings.name}").strip("-") + ".json"


def _hand_in(settings: Settings) -> bytes:
    names = (kind.name for kind in settings.kinds.values())
    attempts = {name: settings.progress.attempt(settings.code, name) for name in names}
    return HandIn(settings.name, settings.code, attempts).dumps().encode()


def files(settings: Settings) -> Files:
    code, numbered = settings.code, settings.kinds
    chosen = {
        n: k for n, k in numbered.items() if settings.sheet == (k.lesson or "start")
    } or numbered
    query = f"code={code}"
    if settings.is_homework:
        query += f"&{homework.SET}=" + ".".join(kind.name for kind in numbered.values())
    query += f"&{homework.SOLUTIONS}=0" * (not settings.solutions)
    address = settings.address and f"{settings.address}?{query}"
    offered = {file_name(settings, "Worksheet"): lambda: worksheet(code, chosen, address).encode()}
    if settings.solutions:
        offered[file_name(settings, "Answer key")] = lambda: answer_key(code, chosen).encode()
    if settings.name:
        offered[hand_in_name(settings)] = lambda: _hand_in(settings)
    return offered

"""What a student has done, and the text that their browser keeps it as.

That text comes back from the visitor's machine, so nothing in it is trusted.
"""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace

from mle_core.errors import DataError
from mle_core.practice.codes import Code
from mle_core.reading.formula import MAX_CHARACTERS

VERSION = 1
#: Its name in local storage has the version too, so two releases never overwrite each other.
STORAGE_NAME = f"likelihood-lab.practice.v{VERSION}"
MAX_SETS = 20
MAX_STORED_CHARACTERS = 1_000_000  # room for every answer of every set at its longest


@dataclass(frozen=True)
class Attempt:
    answer: str = ""
    hints: int = 0
    solved: bool = False
    revealed: bool = False
    """Whether the solution was opened before the problem was solved."""
    first: str = ""
    """The first answer, once another has replaced it."""

    def answered(self, answer: str) -> "Attempt":
        answer = tidy(answer)
        return replace(
            self, answer=answer, first=self.first or self.answer * (answer != self.answer)
        )


@dataclass
class Progress:
    sets: dict[Code, dict[str, Attempt]] = field(default_factory=dict)
    """Attempts by the name of their kind. The latest set, and its latest attempt, come last."""

    def attempt(self, code: Code, kind: str) -> Attempt:
        return self.sets.get(code, {}).get(kind, Attempt())

    def record(self, code: Code, kind: str, attempt: Attempt) -> None:
        attempts = self.sets.pop(code, {})
        attempts.pop(kind, None)
        self.sets[code] = attempts | {kind: attempt}
        if len(self.sets) > MAX_SETS:
            del self.sets[next(iter(self.sets))]

    def latest(self) -> tuple[Code, str] | None:
        """The set and the kind of problem that were last worked on."""
        if not self.sets:
            return None
        code = next(reversed(self.sets))
        return code, next(reversed(self.sets[code]))

    def dumps(self) -> str:
        rows = [
            {"code": str(code), "kind": kind, **asdict(attempt)}
            for code, attempts in self.sets.items()
            for kind, attempt in attempts.items()
        ]
        rows = [{k: v for k, v in row.items() if k != "first" or v} for row in rows]
        stored = {"version": VERSION, "attempts": rows}
        return json.dumps(stored, ensure_ascii=False, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str, kinds: Collection[str]) -> "Progress":
        """Every sound attempt in `text`; a damaged one does not cost the others."""
        progress = cls()
        rows = _rows(text)[-MAX_SETS * len(kinds) :]
        for code, kind, attempt in filter(None, map(_stored, rows)):
            if kind in kinds:
                with suppress(DataError):
                    progress.record(Code.read(code), kind, attempt)
        return progress


def tidy(answer: str) -> str:
    """An answer as it is kept: printable, and cut where it is already too long to be marked."""
    kept = answer[: MAX_CHARACTERS + 1]
    return "".join(each if each.isprintable() else " " for each in kept)


def _rows(text: str) -> list[object]:
    if len(text) <= MAX_STORED_CHARACTERS:
        with suppress(ValueError, RecursionError):
            match json.loads(text):
                case {"version": version, "attempts": list(rows)} if version == VERSION:
                    return rows
    return []


def _stored(row: object) -> tuple[str, str, Attempt] | None:
    """A sound row's code, kind and attempt."""
    match {"first": ""} | row if isinstance(row, dict) else None:
        case {
            "code": str(code),
            "kind": str(kind),
            "answer": str(answer),
            "hints": int(hints),
            "solved": bool(solved),
            "revealed": bool(revealed),
            "first": str(first),
        } if (answer, first) == (tidy(answer), tidy(first)) and 0 <= hints < 10:
            return code, kind, Attempt(answer, hints, solved, revealed, first)
    return None

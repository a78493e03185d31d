"""The file that a student hands in. It is a stored format, which docs/practice.md describes."""

import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mle_core.errors import DataError
from mle_core.practice.codes import Code
from mle_core.practice.progress import Attempt, tidy
from mle_core.reading.notation import quoted

FORMAT, VERSION = "likelihood-lab hand-in", 1
LONGEST_NAME = 80
MOST_BYTES = 2**20


def tidy_name(name: str) -> str:
    return " ".join(tidy(name).split())[:LONGEST_NAME]


@dataclass(frozen=True)
class HandIn:
    """It holds no marks, since those are worked out again from the code."""

    name: str
    code: Code
    attempts: Mapping[str, Attempt]
    """For every problem of the set, by the name of its kind."""

    def dumps(self) -> str:
        problems = [
            {
                "problem": kind,
                "answer": attempt.answer,
                "first_answer": attempt.first or attempt.answer,
                "hints": attempt.hints,
                "solution_seen": attempt.revealed,
            }
            for kind, attempt in self.attempts.items()
        ]
        about = {"format": FORMAT, "version": VERSION, "name": self.name, "code": str(self.code)}
        return json.dumps(about | {"problems": problems}, ensure_ascii=False, indent=1) + "\n"

    @classmethod
    def loads(cls, content: bytes, kinds: Collection[str]) -> "HandIn":
        """Raises a DataError that says what is wrong with it."""
        try:
            stored = json.loads(content)
        except (ValueError, RecursionError):
            raise DataError("It is not a hand-in file, or only part of one.") from None
        if not isinstance(stored, dict) or stored.get("format") != FORMAT:
            raise DataError("It is not a hand-in file.")
        if stored.get("version") != VERSION:
            raise DataError(f"This release reads version {VERSION}, and the file is of another.")
        match stored:
            case {"name": str(name), "code": str(code), "problems": [_, *_] as problems}:
                attempts = dict(_attempt(each, kinds) for each in problems)
                if len(attempts) < len(problems):
                    raise DataError("It answers a problem twice.")
                return cls(tidy_name(name), Code.read(code), attempts)
        raise DataError("Its name, its code or its answers are missing.")


def _attempt(problem: object, kinds: Collection[str]) -> tuple[str, Attempt]:
    match problem:
        case {
            "problem": str(kind),
            "answer": str(answer),
            "first_answer": str(first),
            "hints": int(hints),
            "solution_seen": bool(seen),
        } if 0 <= hints < 10:
            if kind not in kinds:
                raise DataError(f"This release has no problem called {quoted(kind)}.")
            earlier = tidy(first) if first != answer else ""
            return kind, Attempt(tidy(answer), hints, revealed=seen, first=earlier)
    raise DataError("One of its answers is incomplete.")

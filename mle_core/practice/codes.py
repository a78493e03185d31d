"""A practice code, and the whole numbers that it draws.

A code is a stored format: it is printed on worksheets and kept in browsers. Nothing in this file
may change what an existing code draws.
"""

import hashlib
import re
import secrets
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from mle_core.draws import Draws
from mle_core.errors import DataError
from mle_core.reading.notation import quoted

T = TypeVar("T")

#: Kinds of problem added later go into a new edition, which leaves older codes' sets as they were.
LATEST_EDITION = 2
MAX_CODE_LENGTH = 20
_CODE = re.compile(rf"([A-Z0-9]{{1,{MAX_CODE_LENGTH}}})(?:@([1-9][0-9]?))?")
# No vowels, so no words; nothing that could be misread from the back of a room.
_CLEAR_CHARACTERS = "CDFHJKMNPRTVWX3479"


@dataclass(frozen=True)
class Code:
    word: str
    edition: int = 1

    @classmethod
    def read(cls, text: str) -> "Code":
        """Case, spaces and dashes do not count: `week 3` is `WEEK3`. `@2` names an edition."""
        match = _CODE.fullmatch(
            re.sub(r"[\s_‐-―-]", "", unicodedata.normalize("NFKC", text).upper())
        )
        if not match:
            raise DataError(
                f"{quoted(text)} is not a practice code. Use 1 to {MAX_CODE_LENGTH} digits and "
                "letters from A to Z, such as WEEK3."
            )
        code = cls(match[1], int(match[2] or 1))
        if code.edition > LATEST_EDITION:
            raise DataError(f"The code {code} needs a newer release of Likelihood Lab.")
        return code

    @classmethod
    def fresh(cls) -> "Code":
        return cls("".join(secrets.choice(_CLEAR_CHARACTERS) for _ in range(5)), LATEST_EDITION)

    def __str__(self) -> str:
        return self.word if self.edition == 1 else f"{self.word}@{self.edition}"


class Dice:
    """The stream of one kind of problem under one code, which no other kind can disturb."""

    def __init__(self, code: Code, kind: str) -> None:
        digest = hashlib.sha256(f"{code.word}/{kind}".encode()).digest()
        self._draws = Draws(int.from_bytes(digest[:16], "big"))

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        bits = int(self._draws.uniform(1)[0] * 2**52)
        return low + bits % (high - low + 1)

    def pick(self, *options: T) -> T:
        return options[self.whole(0, len(options) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        left = list(items)
        return [left.pop(self.whole(0, len(left) - 1)) for _ in items]

    def several(
        self, count: int, low: int, high: int, such_that: Callable[[list[int]], bool] = any
    ) -> list[int]:
        """Whole numbers, drawn again until they suit (by default, until they are not all zero).

        `such_that` may use arithmetic and square roots, which every machine rounds alike, but no
        logarithm or special function, and nothing from the marking rules.
        """
        while True:
            values = [self.whole(low, high) for _ in range(count)]
            if such_that(values):
                return values


def apart(key: float, *slips: float) -> bool:
    """Whether every slip differs from the key by more than a tenth of it."""
    return key != 0 and all(10 * abs(slip - key) > abs(key) for slip in slips)

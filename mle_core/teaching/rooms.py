"""Rooms, in which a class answers one question. They live in memory, and one thread uses them.

A browser is known only by a random token of its own, which no reply and no file repeats.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from cachetools import TTLCache

from mle_core.teaching.questions import Question, Vote

MOST_ROOMS = 100
MOST_ANSWERS = 2000
MOST_PAGE_BYTES = 500_000
LIFE_SECONDS = 3 * 3600
#: A room whose board has not been seen for this long gives way to a new one on a full server.
IDLE_SECONDS = 600

Clock = Callable[[], float]


class Refused(Exception):
    """With the HTTP status that says why. Only after 429 is it worth asking again."""

    def __init__(self, status: int, words: str) -> None:
        super().__init__(words)
        self.status = status


class Allowance:
    """A token bucket: `burst` at once, and `rate` a second in the long run."""

    def __init__(self, rate: float, burst: float, clock: Clock) -> None:
        self._rate, self._burst, self._clock = rate, burst, clock
        self._left, self._when = burst, clock()

    def spend(self) -> None:
        now = self._clock()
        self._left = min(self._burst, self._left + self._rate * (now - self._when))
        self._when = now
        if self._left < 1:
            raise Refused(429, "That is too many at once. Try again in a moment.")
        self._left -= 1


@dataclass
class _Seat:
    answer: Vote
    allowance: Allowance


@dataclass
class Room:
    question: Question
    page: bytes
    """What every phone loads, compressed."""
    host: str
    clock: Clock
    shown: bool = False
    closed: bool = False
    version: int = 0
    """Goes up with each answer."""
    _seats: dict[str, _Seat] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.seen = self.clock()
        self._allowance = Allowance(500, 2 * MOST_ANSWERS, self.clock)

    @property
    def answers(self) -> list[Vote]:
        return [seat.answer for seat in self._seats.values()]

    @property
    def accepting(self) -> bool:
        return not (self.shown or self.closed)

    def answer_of(self, browser: str) -> Vote | None:
        return seat.answer if (seat := self._seats.get(browser)) else None

    def admit(self, browser: str) -> None:
        """Count a request that costs work. One browser cannot use up the room's share."""
        if seat := self._seats.get(browser):
            seat.allowance.spend()
        self._allowance.spend()

    def check_open_to(self, browser: str) -> None:
        if not self.accepting:
            raise Refused(409, "This room takes no more answers.")
        if browser not in self._seats and len(self._seats) >= MOST_ANSWERS:
            raise Refused(409, f"This room is full, with {MOST_ANSWERS:,} answers.")

    def record(self, browser: str, answer: Vote) -> None:
        self.check_open_to(browser)
        seat = self._seats.setdefault(browser, _Seat(answer, Allowance(1, 5, self.clock)))
        seat.answer = answer
        self.version += 1

    def check_host(self, browser: str) -> None:
        if browser != self.host:
            raise Refused(403, "Only the browser that opened this room can do that.")
        self.seen = self.clock()


class Rooms:
    def __init__(self, clock: Clock = time.monotonic) -> None:
        self._clock = clock
        self._rooms: TTLCache[str, Room] = TTLCache(MOST_ROOMS, LIFE_SECONDS, clock)
        self.openings = Allowance(1, 20, clock)

    def __getitem__(self, code: str) -> Room:
        self._rooms.expire()
        if (room := self._rooms.get(code)) is None:
            raise Refused(404, f"There is no room {code}. Check the number: it may have ended.")
        return room

    def open(self, code: str, question: Question, page: bytes, host: str) -> None:
        """The browser picks the code, so that a proxy can send this to where the phones will go."""
        if code in self._rooms:
            raise Refused(409, "That room's number is taken. Try again.")
        if len(page) > MOST_PAGE_BYTES:
            raise Refused(413, "This picture is too large to send to a room. Use fewer data.")
        if len(self._rooms) >= MOST_ROOMS:
            idlest = min(self._rooms, key=lambda each: self._rooms[each].seen)
            if self._clock() - self._rooms[idlest].seen < IDLE_SECONDS:
                raise Refused(429, f"This server has {MOST_ROOMS} rooms in use. Try again later.")
            del self._rooms[idlest]
        self._rooms[code] = Room(question, page, host, self._clock)

"""Marks a folder of hand-in files again from their codes, and counts the class's slips."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mle_core import workers
from mle_core.errors import DataError
from mle_core.practice.codes import Code
from mle_core.practice.hand_in import MOST_BYTES, HandIn
from mle_core.practice.marking import Grade, Outcome, mark
from mle_core.practice.problem import Kind
from mle_core.spreadsheet import CellValue, as_text, csv_file

MARKS, SLIPS = "marks.csv", "slips.csv"


@dataclass(frozen=True)
class _Script:
    """One student's file."""

    file: str
    hand_in: HandIn

    @property
    def student(self) -> str:
        return self.hand_in.name.casefold()


@lru_cache(maxsize=4096)
def _graded(kind: Kind, code: Code, answer: str) -> Grade | None:
    """None for an answer that is blank or cannot be read."""
    try:
        return mark(kind.problem(code).key, answer) if answer.strip() else None
    except workers.Busy:
        raise
    except DataError:
        return None


def _files(folder: Path) -> Iterator[tuple[str, Path]]:
    """A course site's download may give each student a folder."""
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        hidden = any(part.startswith(".") for part in name.parts)
        if path.is_file() and not hidden and str(name) not in (MARKS, SLIPS):
            yield name.as_posix(), path


def _read(folder: Path, kinds: Mapping[str, Kind]) -> tuple[list[_Script], list[str]]:
    """The files to mark, and a line on each that is damaged or repeated."""
    scripts: list[_Script] = []
    remarks = []
    for name, path in _files(folder):
        try:
            with path.open("rb") as file:
                script = _Script(name, HandIn.loads(file.read(MOST_BYTES), kinds))
        except (DataError, OSError) as fault:
            remarks.append(f"Damaged, so not marked: {name}. {fault}")
            continue
        namesakes = [each for each in scripts if each.student == script.student]
        if copy := next((each for each in namesakes if each.hand_in == script.hand_in), None):
            remarks.append(f"Repeated, so marked once: {name} is a copy of {copy.file}.")
            continue
        if namesakes:
            remarks.append(f"Repeated name, both marked: {name} and {namesakes[0].file} differ.")
        scripts.append(script)
    return sorted(scripts, key=lambda each: each.student), remarks


def _marks(scripts: Sequence[_Script], problems: Sequence[Kind]) -> Iterator[list[CellValue]]:
    titles, students = [kind.title for kind in problems], [each.student for each in scripts]
    yield ["name", "code", "mark", "out of", *titles, "hints", "solutions seen", "file", "notes"]
    for script in scripts:
        hand_in = script.hand_in
        notes = ["Another file has this name."] * (students.count(script.student) > 1)
        marks: dict[str, int] = {}
        for kind in problems:
            if attempt := hand_in.attempts.get(kind.name):
                grade = _graded(kind, hand_in.code, attempt.answer)
                right = grade is not None and grade.outcome is Outcome.RIGHT
                marks[kind.name] = int(right and not attempt.revealed)
                if grade is None and attempt.answer.strip():
                    notes.append(f"The answer to “{kind.title}” cannot be read.")
        attempts = hand_in.attempts.values()
        yield [
            *map(as_text, (hand_in.name, str(hand_in.code))),
            *(sum(marks.values()), len(marks)),
            *(marks.get(kind.name) for kind in problems),
            *(sum(each.hints for each in attempts), sum(each.revealed for each in attempts)),
            *(as_text(script.file), " ".join(notes)),
        ]


def _slips(scripts: Sequence[_Script], kinds: Mapping[str, Kind]) -> Iterator[list[CellValue]]:
    """A student who was told of a slip usually mends it, so first answers count too."""
    made: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    kept: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    asked: defaultdict[str, set[str]] = defaultdict(set)
    for script in scripts:
        for name, attempt in script.hand_in.attempts.items():
            asked[name].add(script.student)
            for answer, tally in (
                (attempt.first, made),
                (attempt.answer, made),
                (attempt.answer, kept),
            ):
                if (grade := _graded(kinds[name], script.hand_in.code, answer)) and grade.slip:
                    tally[name, grade.slip.name].add(script.student)
    yield ["problem", "slip", "students who made it", "who handed it in", "who had the problem"]
    for slip in sorted(made, key=lambda each: (-len(made[each]), each)):
        name, words = slip
        yield [kinds[name].title, words, len(made[slip]), len(kept[slip]), len(asked[name])]


def mark_folder(folder: Path, kinds: Mapping[str, Kind]) -> list[str]:
    """Write the two tables into `folder`, and return what its owner should be told."""
    if not folder.is_dir():
        raise DataError(f"{folder} is not a folder.")
    scripts, remarks = _read(folder, kinds)
    if not scripts:
        raise DataError("\n".join([*remarks, f"{folder} holds no hand-in file to mark."]))
    asked = {name for script in scripts for name in script.hand_in.attempts}
    problems = [kind for kind in kinds.values() if kind.name in asked]
    tables = {MARKS: csv_file(_marks(scripts, problems)), SLIPS: csv_file(_slips(scripts, kinds))}
    for name, content in tables.items():
        (folder / name).write_bytes(content)
    return [
        *remarks,
        f"Files marked: {len(scripts)}. See {folder / MARKS} and {folder / SLIPS}.",
        "This is no exam: anyone with a code can find its solutions, or edit their file.",
    ]

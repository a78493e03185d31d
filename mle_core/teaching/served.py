"""The lesson files that this server was started with. The command names them in the environment."""

import os
from collections.abc import Sequence
from pathlib import Path

from mle_core.course import LESSONS
from mle_core.errors import DataError
from mle_core.teaching.lesson_file import LessonFile

_VARIABLE = "LIKELIHOOD_LAB_LESSONS"
#: Streamlit's addresses and our own.
_TAKEN = {"_stcore", "media", "component", "static", "app", "api", "assets", "embed", "r"}


def serve(paths: Sequence[Path]) -> None:
    """Raises DataError unless each file is sound and has an address to itself."""
    taken = _TAKEN | {lesson.path for lesson in LESSONS}
    for lesson in map(LessonFile, paths):
        if lesson.name in taken:
            raise DataError(f"The address /{lesson.name} is taken. Rename {lesson.path.name}.")
        taken.add(lesson.name)
        lesson.html("./")
    os.environ[_VARIABLE] = os.pathsep.join(str(path.resolve()) for path in paths)


def served() -> list[LessonFile]:
    named = os.environ.get(_VARIABLE, "").split(os.pathsep)
    return [LessonFile(Path(each)) for each in named if each]

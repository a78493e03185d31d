"""A page's whole state, as the browser sends it."""

from dataclasses import dataclass

from mle_core.course import lesson_at
from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.settings import Form


@dataclass(frozen=True)
class Link:
    lesson: AnyLesson
    values: dict[str, str]

    @classmethod
    def sent(cls, message: object) -> "Link":
        """Raises ValueError for anything but a lesson's path and its values."""
        match message:
            case {"path": str(path), "values": dict(values)}:
                if all(isinstance(each, str) for each in values.values()):
                    return cls(lesson_at(path), values)
        raise ValueError("This is not a link.")

    def form(self) -> Form:
        return self.lesson.form(self.values)

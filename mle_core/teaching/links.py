"""A share link as the stage that it opens."""

from collections.abc import Iterator, Mapping
from urllib.parse import parse_qsl, urlencode, urlsplit

from mle_core.course import LESSONS, PRACTICE, lesson_at
from mle_core.errors import DataError
from mle_core.lessons.controls import Group, Note, Selector
from mle_core.lessons.lesson import AnyLesson
from mle_core.lessons.settings import PROJECTOR
from mle_core.lessons.stage import Stage, stage_of
from mle_core.reading.notation import quoted


class UnansweredError(DataError):
    """The link's page has a question about its data, perhaps one that is newer than the link."""

    def __init__(self, stage: Stage, question: str) -> None:
        super().__init__(
            f"This link's data raise a question. {question} Open the link in the app, answer, and "
            "share it again."
        )
        self.stage = stage


def _open_questions(group: Group) -> Iterator[str]:
    for item in group.items:
        if isinstance(item, Selector) and item.style == "question" and not item.value:
            yield item.label
        elif isinstance(item, Note) and group.style == "question":
            yield item.text
        elif isinstance(item, Group):
            yield from _open_questions(item)


def _origins(stage: Stage) -> Iterator[Stage]:
    """The page, if any, from which the link brings a model. Its questions are asked there."""
    for page in LESSONS:
        prefix, values = f"{page.path}.", stage.form.values
        own = {key.removeprefix(prefix): values[key] for key in values if key.startswith(prefix)}
        if page.fitting and own:
            yield stage_of(page, own)


def shared_stage(lesson: AnyLesson, values: Mapping[str, str]) -> Stage:
    """Exactly what the link names, or a DataError. Nobody is there to read a warning."""
    if "omitted" in values:
        raise DataError("This link was too long to carry its data.")
    shared = {key: text for key, text in values.items() if key[:1] != "_" and key != PROJECTOR}
    stage = stage_of(lesson, shared)
    if stage.scene is None:
        for each in (stage, *_origins(stage)):
            for question in _open_questions(each.form.above):
                raise UnansweredError(each, question)
    if stage.error:
        raise stage.error
    for refusal in stage.form.refused.values():
        raise DataError(refusal)
    if stage.scene is None and lesson is not PRACTICE:
        raise DataError("This link shows no explorer: its page waits for a file or an answer.")
    return stage


def open_link(address: str) -> Stage:
    """The host and any sub-path do not count, so a link from one server opens on another."""
    try:
        parts = urlsplit(address.strip())
    except ValueError:
        raise DataError(f"{quoted(address)} is not a link.") from None
    path = parts.path.rpartition("/")[2]
    if path not in (paths := [each.path for each in LESSONS]):
        named = ", ".join(f"/{each}" for each in paths)
        raise DataError(f"There is no lesson at {quoted(f'/{path}')}. There are {named}.")
    return shared_stage(lesson_at(path), dict(parse_qsl(parts.query, keep_blank_values=True)))


def address_of(stage: Stage, root: str) -> str:
    return f"{root}{stage.lesson.path}?{urlencode(stage.form.values)}".removesuffix("?")

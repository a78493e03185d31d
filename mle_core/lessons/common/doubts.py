"""The reader's questions. A link holds each answer under the name of the question it answers."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import TYPE_CHECKING

from mle_core.lessons.controls import Button, Edit, Note
from mle_core.reading import AmbiguousError

if TYPE_CHECKING:
    from mle_core.lessons.settings import Form

NextDoubt = Callable[[tuple[int, ...]], AmbiguousError | None]
"""What is still in doubt after these answers, each the index of a reading."""

#: Up to 0.2.1, links numbered their answers: `doubt1`, `doubt2`. The numbers skip each question
#: added since, which is listed here with the answer that reads a table as it was read then.
AS_BEFORE = {"strays": 1, "partly_folded": 1, "open_classes": 0, "unproved": 0, "groups": 1}


def _numbered_answers(form: "Form", prefix: str, next_doubt: NextDoubt) -> dict[str, str]:
    """An old link's answers by name, found by going through the questions that it was asked."""
    named: dict[str, str] = {}
    answers: tuple[int, ...] = ()
    for key in (f"{prefix}{place}" for place in count(1)):
        if form.get(key) is None:
            break
        while (doubt := next_doubt(answers)) and doubt.option in AS_BEFORE:
            answers += (AS_BEFORE[doubt.option],)
        if not doubt:
            break
        if not (answer := form.linked_option(key, list(map(str, range(len(doubt.readings)))))):
            break
        answers += (int(answer),)
        form.amendments[key] = None
        if (name := f"{prefix}-{doubt.name}") not in form.values:
            named[name] = form.amendments[name] = answer
    return named


def _ask(
    form: "Form", key: str, doubt: AmbiguousError, given: str | None, clears: Sequence[str]
) -> int | None:
    if doubt.option not in AS_BEFORE or form.get(key) is not None:
        return form.ask(key, str(doubt), list(doubt.readings), clears, given)
    # The link may be older than the question. Its other choices hold if the table stays as it was.
    with form.within(form.group("question")):
        form.add(Note(str(doubt)))
        for index, words in enumerate(doubt.readings):
            lost = () if index == AS_BEFORE[doubt.option] else clears
            form.add(Button(f"answer{index}", words, Edit({key: str(index)}, lost)))
    return None


def settle(
    form: "Form", prefix: str, next_doubt: NextDoubt, clears: Sequence[str] = ()
) -> tuple[tuple[int, ...], bool]:
    """Ask each question in turn. Gives the answers, and whether they leave nothing in doubt."""
    old = _numbered_answers(form, prefix, next_doubt)
    later = [key for key in (*form.values, *old) if key.startswith(f"{prefix}-")]
    answers: tuple[int, ...] = ()
    while doubt := next_doubt(answers):
        key = f"{prefix}-{doubt.name}"
        later = [each for each in later if each != key]
        if (answer := _ask(form, key, doubt, old.get(key), [*later, *clears])) is None:
            return answers, False
        answers += (answer,)
    return answers, True

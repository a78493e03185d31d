"""Uses a lesson without a browser, through the HTML that a browser gets and its own link.js."""

import json
from functools import cached_property
from pathlib import Path

from bs4 import BeautifulSoup
from streamlit.testing.v1 import AppTest

from mle_core.course import lesson_at
from mle_core.lessons.stage import stage_of
from pages.parts import stage
from pages.parts.link import Link
from tests.support.edits import edited

ROOT = Path(__file__).parents[2]


class View:
    """What one link shows. An edit gives the next view."""

    def __init__(self, path, values, arrived=True):
        self.lesson = lesson_at(path)
        self.sent = json.loads(stage.message(stage_of(self.lesson, values)))
        self.refused = self.sent["refused"] if arrived else {}
        dropped = {} if arrived else dict.fromkeys(self.sent["refused"])
        self.link = edited(values, [], {"sets": dropped | self.sent["amendments"]})
        self.stage = BeautifulSoup(self.sent["above"] + self.sent["below"], "html.parser")

    @cached_property
    def text(self):
        """The Streamlit page below the stage, which must have raised nothing."""
        app = AppTest.from_file(ROOT / "tests" / "support" / "entry.py", default_timeout=120)
        app.session_state["link"] = Link(self.lesson, self.link)
        app.run()
        assert not app.exception, (app.exception[0].message, app.exception[0].stack_trace)
        return app

    def placed(self, kind):
        messages = (json.loads(each.proto.bytes) for each in self.text.get("bidi_component"))
        return [each for each in messages if each["kind"] == kind]

    @cached_property
    def in_text(self):
        """The controls in the text."""
        markup = [each["html"] for each in self.placed("controls")]
        markup += [each.value for each in self.text.markdown if "data-edit" in each.value]
        return BeautifulSoup("".join(markup), "html.parser")

    @property
    def errors(self):
        shown = [each.text for each in self.stage.select(".lab-error")]
        return shown + [each.value for each in self.text.error]

    @property
    def warnings(self):
        return [*self.refused.values(), *(each.value for each in self.text.warning)]

    def control(self, key):
        wanted = {"data-key": key}
        return self.stage.find(attrs=wanted) or self.in_text.find(attrs=wanted)

    def value(self, key):
        """What the control called `key` shows."""
        control = self.control(key)
        if control.textarea:
            return control.textarea.text.removeprefix("\n")
        return (control.select_one("[selected], [checked]") or control.input)["value"]

    def options(self, key):
        return [each.text for each in self.control(key).select("option, label")]

    def set(self, key, value):
        """Type in a box, or choose an option by its value in the link."""
        control, value = self.control(key), str(value)
        if control is None:  # one of several answers, each a button
            edits = (json.loads(each["data-edit"]) for each in self.in_text.select(".lab-option"))
            return self._edited(next(each for each in edits if each["sets"] == {key: value}))
        offered = [each["value"] for each in control.select("option, [type=radio]")]
        assert value in offered or not offered
        edit = json.loads(control["data-edit"])
        edit["sets"][key] = None if value == control.get("data-default") else value
        return self._edited(edit)

    def reply(self, index, question=0):
        """Choose an answer to one of the reader's questions, counted down the page."""
        asked = self.stage.select(".lab-question, .lab-group-question")[question]
        if buttons := asked.select("button"):
            return self._edited(json.loads(buttons[index]["data-edit"]))
        return self.set(asked["data-key"], index)

    def press(self, key):
        """Press a button. A case's key is its label."""
        return self._edited(json.loads(self.control(key)["data-edit"]))

    def _edited(self, edit):
        return View(self.lesson.path, edited(self.link, self.sent["typed"], edit), arrived=False)


def open_lesson(path, values=None):
    return View(path, dict(values or {}))


def scenes(view):
    """What each explorer on the page was sent, with where its variables start."""
    sent = [view.sent] * bool(view.sent["scene"]) + view.placed("explorer")
    return [
        each | {"state": {one["name"]: one["start"] for one in each["scene"]["variables"]}}
        for each in sent
    ]


def cards(view):
    """The main explorer's findings, as {title: "headline detail"}."""
    return {
        card["title"]: " ".join(
            piece for piece in card["headline"] + card["detail"] if isinstance(piece, str)
        )
        for card in scenes(view)[0]["scene"]["cards"]
    }


def words(view):
    """All the page's text and messages. That below the stage is in Markdown."""
    app = view.text
    kinds = (app.markdown, app.caption, app.error, app.warning, app.info, app.success)
    below = [each.value for kind in kinds for each in kind]
    return "\n".join([view.stage.get_text(), *view.refused.values(), *below, view.in_text.text])

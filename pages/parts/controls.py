"""Controls as HTML. `data-edit` tells the browser how using one changes the link."""

import json
from collections.abc import Iterable, Sequence
from html import escape

from mle_core import markup
from mle_core.lessons.controls import (
    Button,
    Control,
    Download,
    Edit,
    Field,
    FilePicker,
    Group,
    Html,
    Note,
    NumberBox,
    Selector,
    TextBox,
    Toggle,
)
from mle_core.lessons.settings import spell

Attributes = dict[str, str | int | bool | None]


def tag(name: str, attributes: Attributes, content: str | None = "") -> str:
    """An element round `content`, which is HTML. With None it has no closing tag."""
    written = "".join(
        f" {key}" if value is True else f' {key}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None and value is not False
    )
    return f"<{name}{written}>" + ("" if content is None else f"{content}</{name}>")


def edit_attribute(edit: Edit) -> Attributes:
    return {"data-edit": json.dumps({"sets": edit.sets, "clears": edit.clears})}


def prediction_attribute(ask: str, answers: Sequence[str], right: int, why: str) -> Attributes:
    """Lets “Ask the room” put this question, whose words are Markdown."""
    question = {"ask": ask, "answers": answers, "right": right, "why": why}
    return {"data-prediction": json.dumps(question)}


def html_of(controls: Iterable[Control]) -> str:
    return "".join(map(_html, controls))


def _html(control: Control) -> str:
    match control:
        case Group():
            return _group(control)
        case Field():
            return _field(control)
        case Button(key, label, edit, style):
            pressed = {"pill": "false", "chosen": "true"}.get(style)
            look: Attributes = {"class": f"lab-button lab-{style}", "aria-pressed": pressed}
            return _button(label, {"data-key": key, **look, **edit_attribute(edit)})
        case Download(name, label):
            return _button(label, {"class": "lab-button", "data-file": name})
        case Note(text, tone):
            role = {"error": "alert", "warning": "status"}.get(tone)
            words = markup.inline(text) if tone == "credit" else escape(text)
            return tag("p", {"class": f"lab-note lab-{tone}", "role": role}, words)
        case Html(content):
            return content


def _button(label: str, attributes: Attributes) -> str:
    return tag("button", {"type": "button", **attributes}, escape(label))


def _is_changed(control: Control) -> bool:
    if isinstance(control, Group):
        return any(map(_is_changed, control.items))
    return isinstance(control, Field) and control.default not in (None, control.value)


def _group(group: Group) -> str:
    inner = html_of(group.items)
    if group.style != "fold":
        return tag("div", {"class": f"lab-group-{group.style}"}, inner)
    mark = "lab-button lab-changed" if _is_changed(group) else "lab-button"
    summary = tag("summary", {"class": mark, "role": "button"}, escape(group.label))
    menu = tag("div", {"class": "lab-menu lab-group-column"}, inner)
    return tag("details", {"class": "lab-fold", "data-key": group.label}, summary + menu)


def _field(field: Field) -> str:
    title = tag("span", {"class": "lab-label"}, escape(field.label))
    outer: Attributes = {
        "data-key": field.key,
        "data-default": field.default,
        "title": field.help or None,
        "style": field.width and f"--width: {field.width}ch",
        **edit_attribute(field.edit),
    }
    named: Attributes = {"aria-label": field.label, "autocomplete": "off"}
    match field:
        case TextBox():
            return _text_box(field, title, outer, named)
        case NumberBox():
            step = "any" if field.step is None else spell(field.step)
            limits: Attributes = {"min": spell(field.low), "max": spell(field.high), "step": step}
            box = tag("input", {"type": "number", "value": field.value, **named, **limits}, None)
            return tag("label", {"class": "lab-field", **outer}, title + box)
        case Toggle():
            state: Attributes = {
                "type": "checkbox",
                "role": "switch",
                "checked": field.value == "1",
            }
            return tag("label", {"class": "lab-toggle", **outer}, tag("input", state, None) + title)
        case FilePicker():
            kinds = ",".join(field.endings)
            box = tag("input", {"type": "file", "accept": kinds, **named}, None)
            face = tag("b", {}, escape(field.value or "Choose a file, or drop one here"))
            return tag("label", {"class": "lab-field lab-picker", **outer}, title + face + box)
        case Selector(style="list"):
            items = "".join(
                tag(
                    "option",
                    {"value": value, "selected": value == field.value},
                    escape(label) + " (advanced)" * (value in field.advanced),
                )
                for value, label in field.options.items()
            )
            return tag(
                "label", {"class": "lab-field", **outer}, title + tag("select", named, items)
            )
        case Selector():
            return _option_buttons(field, title, outer)
    raise TypeError(field)


def _text_box(box: TextBox, title: str, outer: Attributes, named: Attributes) -> str:
    outer = outer | {"data-typed": box.holds_data}
    named = named | {
        "placeholder": box.placeholder or None,
        "spellcheck": "false",
        "autocapitalize": "off",
    }
    if box.lines > 1:
        # A parser drops the first line break after the tag.
        area = tag("textarea", {"rows": box.lines, **named}, "\n" + escape(box.value))
        apply = _button("Apply", {"class": "lab-button lab-primary lab-apply"})
        return tag("div", {"class": "lab-field lab-lines", **outer}, title + area + apply)
    # One line would otherwise show 1⏎2 as 12.
    line = tag("input", {"type": "text", "value": " ".join(box.value.splitlines()), **named}, None)
    kind = "lab-field" if box.width else "lab-field lab-wide"
    if not box.submit:
        return tag("label", {"class": kind, **outer}, title + line)
    send = tag("button", {"class": "lab-button lab-primary"}, escape(box.submit))
    return tag(
        "form", {"class": "lab-answer", **outer}, tag("label", {"class": kind}, title + line) + send
    )


def _option_buttons(field: Selector, title: str, outer: Attributes) -> str:
    several = field.style == "several"
    chosen = field.value.split(".") if several else [field.value]
    kind: Attributes = {"type": "checkbox" if several else "radio", "name": field.key}
    items = "".join(
        tag(
            "label",
            {"data-advanced": value in field.advanced},
            tag("input", {**kind, "value": value, "checked": value in chosen}, None)
            + escape(label),
        )
        for value, label in field.options.items()
    )
    group: Attributes = {"role": "group" if several else "radiogroup", "aria-label": field.label}
    look = "lab-question" if field.style == "question" else "lab-segments"
    return tag(
        "div", {"class": f"lab-field {look}", **group, **outer}, title + tag("div", {}, items)
    )

"""Controls as plain data. Each shows a setting, and says how an edit changes the link."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

#: As a key to remove, a name that ends in * stands for all that begin so.
EVERYTHING, DRAGGED = "*", "at.*"


@dataclass(frozen=True)
class Edit:
    """A change to the link. Projector mode and a hidden answer outlast every wildcard."""

    sets: Mapping[str, str | None] = field(default_factory=dict)
    """None removes a key. Where that loses typed data, the page offers them back."""
    clears: Sequence[str] = ()
    """Keys that the edit makes untrue. They are removed, unless they hold typed data."""


@dataclass(frozen=True)
class Field:
    key: str
    label: str
    """Plain text, like the labels of options, so it may hold a visitor's words."""
    value: str
    default: str | None
    """The value that needs no place in the link."""
    edit: Edit = Edit()
    """What else changes with it."""
    width: int | None = None
    """In characters."""
    help: str = ""


@dataclass(frozen=True)
class TextBox(Field):
    lines: int = 1
    placeholder: str = ""
    holds_data: bool = False
    submit: str = ""
    """The label of a button without which nothing is sent."""


@dataclass(frozen=True)
class NumberBox(Field):
    low: float = 0.0
    high: float = 1.0
    step: float | None = None


@dataclass(frozen=True)
class Selector(Field):
    options: Mapping[str, str] = field(default_factory=dict)
    style: Literal["buttons", "list", "question", "several"] = "buttons"
    """The value of `several` has full stops between its options."""
    advanced: Sequence[str] = ()
    """The options that a first reading can skip."""


@dataclass(frozen=True)
class Toggle(Field):
    pass


@dataclass(frozen=True)
class FilePicker(Field):
    endings: Sequence[str] = ()


@dataclass(frozen=True)
class Button:
    key: str
    label: str
    edit: Edit
    style: Literal["plain", "primary", "pill", "chosen"] = "plain"


@dataclass(frozen=True)
class Download:
    """Saves the file that the lesson offers under `name`."""

    name: str
    label: str


@dataclass(frozen=True)
class Note:
    text: str
    """Plain text, unless the tone is `credit`, which is our own Markdown."""
    tone: Literal["plain", "credit", "warning", "error"] = "plain"


@dataclass(frozen=True)
class Html:
    """Markup in which whoever built it has escaped every visitor's word."""

    markup: str


@dataclass
class Group:
    style: Literal["row", "column", "columns", "fold", "question"]
    label: str = ""
    """What the button that opens a fold says."""
    items: list["Control"] = field(default_factory=list)


Control = Field | Button | Download | Note | Html | Group

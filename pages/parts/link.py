"""The page's state, which is its link."""

import math
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from mle_core.formatting import plain

MAX_LENGTH = 2000
#: Names the values that were too long to carry, so that whoever opens the link is told.
OMITTED = "omitted"
PROJECTOR = "projector"
#: As a key to remove, this stands for everything set in the main explorer.
DRAGGED = "at.*"
#: An answer that the instructor has hidden stays hidden, whatever else is reset.
_HIDDEN_ANSWER = ("at.answer", "0")


@dataclass
class Link:
    page: str
    values: dict[str, str] = field(default_factory=dict)
    epoch: int = 0
    """Counts the times the whole state was replaced, which the explorer must then obey."""
    arrived: bool = False
    """Whether the values came from the address bar and no control has been used since."""
    changed: bool = False
    written: dict[str, str] | None = None
    refusals: dict[str, str] = field(default_factory=dict)
    omitted: list[str] = field(default_factory=list)
    overwritten: deque[int] = field(default_factory=lambda: deque(maxlen=64))
    """Hashes of (widget, value) from either side of each time that the page set a widget itself."""
    doubtful: list[Callable[[], None]] = field(default_factory=list)


def current() -> Link:
    return st.session_state["link"]


def open_page(page: str) -> None:
    """Start a run: take the address bar's values, unless a control has just changed them."""
    link: Link = st.session_state.setdefault("link", Link(page))
    if link.doubtful and not link.changed:
        link.doubtful[-1]()
    incoming = st.query_params.to_dict()
    if link.page != page or (not link.changed and incoming != link.written):
        if link.page != page and PROJECTOR in link.values:
            incoming.setdefault(PROJECTOR, link.values[PROJECTOR])
        link = st.session_state["link"] = Link(page, incoming, link.epoch + 1, arrived=True)
        if lost := incoming.pop(OMITTED, None):
            link.refusals[OMITTED] = (
                f"The sender's {quoted(lost)} was too long for a link, so this page shows its "
                "own example instead. Ask for the values and paste them in."
            )
    publish()


def _fingerprint(key: str, value: Hashable | list[str]) -> int:
    return hash((key, tuple(value) if isinstance(value, list) else value))


def bind(key: str, value: Hashable | list[str], act: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments for a widget that shows `value`, and calls `act` with what the visitor sets.

    A browser reports every widget with each click. If it has not yet heard that the page set this
    one, it reports an older value, which looks like an edit. So such a value counts only when
    nothing else has changed.
    """
    link = current()
    if (before := st.session_state.setdefault(key, value)) != value:
        link.overwritten.extend(_fingerprint(key, each) for each in (before, value))
        st.session_state[key] = value

    def on_change() -> None:
        chosen = st.session_state[key]
        if _fingerprint(key, chosen) in link.overwritten:
            link.doubtful.append(partial(act, chosen))
        else:
            act(chosen)

    return {"key": key, "on_change": on_change}


def publish() -> None:
    """Write the state to the address bar, leaving out the longest values until it fits."""
    link = current()
    carried = dict(link.values)
    link.omitted = []
    # Cut first, or a long paste would be encoded in full on every run.
    while len(urlencode({key: text[:MAX_LENGTH] for key, text in carried.items()})) > MAX_LENGTH:
        link.omitted.append(max(carried, key=lambda key: len(key) + len(carried[key])))
        del carried[link.omitted[-1]]
    if link.omitted:
        carried[OMITTED] = ",".join(link.omitted)[:100]
    link.doubtful.clear()
    if carried != st.query_params.to_dict():
        st.query_params.from_dict(carried)
    link.written, link.changed = carried, False


def get(key: str) -> str | None:
    return current().values.get(key)


def _removal(keys: Iterable[str]) -> dict[str, str | None]:
    return {key: None for key in keys if (key, get(key)) != _HIDDEN_ANSWER}


def update(changes: Mapping[str, str | None]) -> None:
    """Set values from a callback; None removes one."""
    link = current()
    dragged = (key for key in link.values if DRAGGED in changes and key.startswith("at."))
    merged = {**link.values, **_removal(dragged), **changes}
    link.values = {key: value for key, value in merged.items() if value is not None}
    link.changed, link.arrived, link.refusals = True, False, {}


def replace(values: Mapping[str, str]) -> None:
    """From a callback, make `values` the whole state, projector mode apart."""
    link = current()
    update(_removal(link.values.keys() - {PROJECTOR}) | dict(values))
    link.epoch += 1


def quoted(words: str) -> str:
    """A visitor's words as a Markdown code span, in which nothing is markup."""
    return "`" + " ".join(words[:80].replace("`", "'").split()) + "`"


def refuse(key: str, requirement: str) -> None:
    """Drop a value that cannot be used, naming it if it came in a link.

    Otherwise another control has just moved its limits, in plain sight.
    """
    link = current()
    value = link.values.pop(key)
    if link.arrived:
        link.refusals[key] = (
            f"The link's {quoted(f'{key}={value}')} cannot be used: it must be {requirement}. "
            "The page's own value is shown instead."
        )


def number(
    key: str, low: float, high: float, whole: bool = False, clamp: bool = False
) -> float | None:
    """The link's number for `key`, or None if it has none that can be used.

    With `clamp`, a number whose limits another control has just moved follows them.
    """
    text = get(key)
    if text is None:
        return None
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if math.isfinite(value) and low <= value <= high and (value.is_integer() or not whole):
        return value
    if clamp and not current().arrived and math.isfinite(value):
        current().values[key] = spell(value := min(max(value, low), high))
        return value
    kind = "a whole number" if whole else "a number"
    refuse(key, f"{kind} from {plain(low, 6)} to {plain(high, 6)}")
    return None


def spell(value: object) -> str:
    """A value as a link holds it: the shortest text that reads back exactly."""
    if isinstance(value, list):
        return ", ".join(map(spell, value))
    return str(int(value)) if isinstance(value, bool) else str(value).removesuffix(".0")

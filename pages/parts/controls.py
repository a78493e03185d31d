"""Input widgets whose values live in the link. `key` is the name in the address bar."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import streamlit as st

from mle_core.errors import DataError
from pages.parts import link

Number = TypeVar("Number", int, float)

MAX_SEED = 999_999
MAX_SIMULATED = 1000
#: Lessons compute in the server's own process, so their typed data must stay small.
LONGEST_TEXT = 50_000


def _bind(key: str, value: Any, default: Any, clears: Sequence[str] = ()) -> dict[str, Any]:
    """Show `value` in the widget called `key`, and send what the visitor sets to the link."""

    def store(chosen: Any) -> None:
        spelled = None if chosen in (default, None) else link.spell(chosen)
        link.update({**dict.fromkeys(clears), key: spelled})

    return link.bind(key, value, store)


def text(
    key: str,
    label: str,
    default: str,
    *,
    lines: int = 1,
    shown: str | None = None,
    clears: Sequence[str] = (),
    longest: int = LONGEST_TEXT,
    **options: Any,
) -> str:
    """A text box. `shown` stands in while the link has no text, as simulated data do.

    `clears` names the link's values that an edit makes untrue, such as that sample's seed.
    """
    value = link.get(key)
    if value is None:
        value = default if shown is None else shown
    bound = _bind(key, value, default, clears)
    if lines == 1:
        st.text_input(label, **bound, **options)
    else:
        st.text_area(label, height=max(68, 24 * lines), **bound, **options)
    if len(value) > longest:
        raise DataError(
            f"That is {len(value):,} characters, and this box takes {longest:,}. "
            "For larger data, upload a file on the page that fits your own data."
        )
    return value


def number(
    key: str,
    label: str,
    default: Number,
    low: Number,
    high: Number,
    *,
    step: Number | None = None,
    style: Literal["box", "slider"] = "box",
    clears: Sequence[str] = (),
    **options: Any,
) -> Number:
    """A number from `low` to `high`; whole if `default` is an int."""
    whole = isinstance(default, int)
    linked = link.number(key, low, high, whole, clamp=True)
    value = type(default)(min(max(default, low), high) if linked is None else linked)
    widget: Callable[..., Any] = st.slider if style == "slider" else st.number_input
    options = {"format": "%d" if whole else "%g", **options}
    widget(label, low, high, step=step, **_bind(key, value, default, clears), **options)
    return value


def choice(
    key: str,
    label: str,
    options: Mapping[str, str],
    default: str | None = None,
    *,
    style: Literal["buttons", "list"] = "buttons",
    clears: Sequence[str] = (),
    **extras: Any,
) -> str:
    """One of `options`, which maps link values to labels. The default is the first."""
    default = default or next(iter(options))
    value = _linked_option(key, options) or default
    bound = _bind(key, value, default, clears)
    bound["format_func"] = options.get
    if style == "list":
        st.selectbox(label, list(options), **bound, **extras)
    else:
        st.segmented_control(label, list(options), required=True, **bound, **extras)
    return value


def optional_choice(key: str, label: str, options: Mapping[str, str]) -> str | None:
    """Radio buttons with none chosen at first."""
    value = _linked_option(key, options)
    labels = options.__getitem__
    st.radio(label, list(options), None, format_func=labels, **_bind(key, value, None))
    return value


def toggle(key: str, label: str, default: bool = False, **options: Any) -> bool:
    linked = link.number(key, 0, 1, whole=True)
    value = default if linked is None else bool(linked)
    st.toggle(label, **_bind(key, value, default), **options)
    return value


def seed() -> int | None:
    """The link's seed, or None while the data are not simulated."""
    linked = link.number("seed", 0, MAX_SEED, whole=True)
    return None if linked is None else int(linked)


def simulation(size: int) -> tuple[int | None, int]:
    """The link's seed, and its sample size or else `size`."""
    return seed(), int(link.number("size", 1, MAX_SIMULATED, whole=True) or size)


def simulate_button(replaces: Sequence[str], label: str = "Simulate a sample") -> None:
    """Move on to the next seed, dropping the link's values that the new sample `replaces`."""
    changes = {**dict.fromkeys(replaces), "seed": str((seed() or 0) % MAX_SEED + 1)}
    st.button(label, key="simulate", on_click=link.update, args=(changes,))


def row() -> Any:
    """A container that sets controls side by side, and wraps them on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def _linked_option(key: str, options: Mapping[str, str]) -> str | None:
    value = link.get(key)
    if value is None or value in options:
        return value
    link.refuse(key, "one of " + ", ".join(map(link.quoted, options)))
    return None

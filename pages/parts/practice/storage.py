"""Keeps the session's progress in step with the browser's local storage."""

import uuid
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import streamlit as st

from mle_core.course import KINDS
from mle_core.practice import Code
from mle_core.practice.progress import MAX_STORED_CHARACTERS, VERSION, Progress

#: The version is in the name too, so that two releases never overwrite each other's format.
NAME = f"likelihood-lab.practice.v{VERSION}"
_component = st.components.v2.component(
    "practice_storage", js=Path(__file__).with_suffix(".js").read_text("utf-8")
)


@dataclass
class Store:
    progress: Progress = field(default_factory=Progress)
    loaded: bool = False
    """Whether the browser has said what it holds. Until then, saving could overwrite that."""
    blocked: bool = False
    stamp: str | None = None
    """Names the latest change made here, which the browser then writes once."""

    def change(self, code: Code, kind: str, **changes: Any) -> None:
        before = self.progress.attempt(code, kind)
        if (after := replace(before, **changes)) != before:
            self.progress.record(code, kind, after)
            self.stamp = uuid.uuid4().hex

    def forget(self, code: Code) -> None:
        self.progress.sets.pop(code, None)
        self.stamp = uuid.uuid4().hex

    def receive(self, text: object) -> None:
        """Take what the browser holds, keeping whatever was done before it first answered."""
        self.blocked = not isinstance(text, str)
        if isinstance(text, str):
            early = {} if self.loaded else self.progress.sets
            self.progress = Progress.loads(text, KINDS)
            self.stamp = None
            for code, attempts in early.items():
                for kind, attempt in attempts.items():
                    self.change(code, kind, **vars(attempt))
        self.loaded = True


def current() -> Store:
    return st.session_state.setdefault("practice-store", Store())


def synchronise() -> None:
    """Call after the run's last change to the store."""
    store = current()

    def receive() -> None:
        found = st.session_state["practice-storage"]["found"]
        # A second reply to the opening question may be older than a change made since the first.
        if isinstance(found, dict) and not (store.loaded and found.get("asked")):
            store.receive(found.get("text"))

    stamp = store.stamp if store.loaded else None
    data = {
        "name": NAME,
        "longest": MAX_STORED_CHARACTERS,
        "loaded": store.loaded,
        "stamp": stamp,
        "text": store.progress.dumps() if stamp else "",
    }
    _component(key="practice-storage", data=data, on_found_change=receive)

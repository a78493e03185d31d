"""The confidence level: one choice of three, under one name in the link."""

from typing import Any

from pages.parts import controls, link

_LEVELS = {"90": "90%", "95": "95%", "99": "99%"}
_USUAL = "95"


def choose_level(**options: Any) -> float:
    return int(controls.choice("level", "Confidence level", _LEVELS, _USUAL, **options)) / 100


def chosen_level() -> float:
    """For work that must be done before the control is drawn."""
    level = link.get("level") or ""
    return int(level if level in _LEVELS else _USUAL) / 100

"""What each colour means. The hues are Okabe and Ito's, darkened or lightened for contrast."""

from typing import Literal

Role = Literal[
    "data",
    "probe",
    "likelihood",
    "maximum",
    "curvature",
    "truth",
    "impossible",
    "guide",
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
]

_BLUE = ("#0067a3", "#62bbf0")
_VERMILION = ("#bd4b00", "#ff9d57")
_GREEN = ("#00785a", "#3ad6a6")
_PURPLE = ("#a23f7c", "#eba3d0")
_GOLD = ("#806600", "#ecdf52")
_GREY = ("#626b78", "#9aa4b2")

#: Role -> (on a light page, on a dark page). "first" to "fifth" tell rivals in one plot apart.
COLOURS: dict[Role, tuple[str, str]] = {
    "data": ("#1d2733", "#e8ecf1"),
    "probe": _VERMILION,
    "likelihood": _BLUE,
    "maximum": _GREEN,
    "curvature": _PURPLE,
    "truth": _GOLD,
    "impossible": _GREY,
    "guide": _GREY,
    "first": _BLUE,
    "second": _PURPLE,
    "third": _GOLD,
    "fourth": _GREEN,
    "fifth": _VERMILION,
}

#: A 3-D surface of ℓ, from its floor to its top.
SURFACE_SHADES = [[0, "#b9d3e4"], [0.6, "#4d9fd1"], [1, "#00517f"]]

#: What would give the maximum away while a class is still guessing.
ANSWER_ROLES: tuple[Role, ...] = ("likelihood", "maximum", "curvature", "truth")


def paint(role: Role, opacity: float = 1.0) -> str:
    """A colour to be settled once the theme is known: the role, then two hex digits of alpha."""
    return f"@{role}:{round(255 * opacity):02x}"

"""With three or more free parameters: which two to draw, and what to do with the rest."""

from collections.abc import Sequence

from mle_core.inference.surfaces import Mode
from mle_core.models import Parameter
from pages.parts import controls

_MODES = {"slice": "Slice", "profile": "Profile"}
_MODES_HELP = (
    "A slice holds the other parameters at their estimates. A profile re-fits them at every point."
)


def choose_section(free: Sequence[Parameter]) -> tuple[tuple[str, ...], Mode]:
    symbols = {parameter.name: parameter.symbol for parameter in free}
    if len(symbols) < 3:
        return tuple(symbols), "slice"
    across = controls.choice("across", "Across", symbols, style="list", width=76)
    rest = {name: symbol for name, symbol in symbols.items() if name != across}
    up = controls.choice("up", "Up", rest, style="list", width=76)
    mode = controls.choice("others", "The others", _MODES, help=_MODES_HELP)
    return (across, up), "profile" if mode == "profile" else "slice"

"""What the pictures of ℓ in one and in two parameters have in common."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from mle_core.figures.live import UntraceableError
from mle_core.figures.marks import Choice, Text
from mle_core.figures.scene import Axis, Readout
from mle_core.formatting import plain
from mle_core.inference.surfaces import Section

#: Past this many observations the browser reads ℓ from a table instead of adding it up.
MOST_TRACED = 150
#: The lowest ℓ − ℓmax that a curve, a slice or a 3-D surface shows.
FLOOR = -10.0
#: The probe starts about this far below the maximum, so that there is something to climb.
STARTING_DROP = 2.4


def height_name(section: Section, top: float) -> str:
    """What the picture's heights are measured from."""
    if section.has_peak:
        return "ℓ − ℓmax"
    if np.isfinite(section.top):
        return "ℓ − sup ℓ"
    return f"ℓ {'−' if top > 0 else '+'} {plain(abs(top), 12)}" if top else "ℓ"


def finding(section: Section) -> str:
    """Where the peak is, for a reader who cannot see the plot."""
    if not section.peak:
        return "It has no peak."
    where = ", ".join(map("{} = {}".format, section.symbols, map(plain, section.peak)))
    return f"{'It is highest' if section.unique else 'One of its highest points is'} at {where}."


def title(section: Section) -> str:
    return {None: "Log-likelihood", "slice": "Slice", "profile": "Profile"}[section.mode]


def axes_for(section: Section) -> list[Axis]:
    titles = (each.label for each in section.parameters)
    return [Axis(name, *window) for name, window in zip(titles, section.windows(), strict=True)]


def round_within(value: float, axis: Axis) -> float:
    return round(float(value), -int(np.floor(np.log10(axis.span / 50))))


def number_format(axis: Axis) -> str:
    """Enough figures to see a one-pixel move along `axis`."""
    decimals = -int(np.floor(np.log10(axis.span / 200)))
    if decimals <= 6 and axis.span < 1e11:
        return f".{max(decimals, 0)}f"
    return f".{4 + int(np.log10(max(abs(axis.low), abs(axis.high), axis.span) / axis.span))}g"


def traced(section: Section, probes: Sequence[Any]) -> Any:
    """ℓ at the probes by the model's own code, or None where a table has to serve."""
    if section.cost > MOST_TRACED:
        return None
    try:
        return section.loglik(*probes)
    except UntraceableError:
        return None


def position_readout(
    symbols: Sequence[str], probes: Sequence[Any], axes: Sequence[Axis]
) -> Readout:
    template = ", ".join(f"{{}} = {{:{number_format(axis)}}}" for axis in axes)
    values = (each for pair in zip(symbols, probes, strict=True) for each in pair)
    return Readout(Text(template, *values), "probe")


def height_readouts(loglik: Any, section: Section, exact: bool) -> list[Readout]:
    """ℓ at the probe, and how it compares with the maximum."""
    sign = "=" if exact else "≈"
    impossible = Choice(loglik == -np.inf, ["", " (the likelihood is 0)"])
    # Three decimals would show ℓ at a supremum of 0, which it never reaches.
    digits = ".4g" if not section.has_peak and section.top == 0 else ".3f"
    readouts = [Readout(Text(f"ℓ {{}} {{:{digits}}}{{}}", sign, loglik, impossible))]
    if section.peak is not None:
        gap = loglik - section.top
        text = Text("ℓ − ℓmax {} {:.3f}, so L / Lmax {} {:.3g}", sign, gap, sign, np.exp(gap))
        readouts.append(Readout(text, "likelihood", when=np.isfinite(loglik)))
    return readouts

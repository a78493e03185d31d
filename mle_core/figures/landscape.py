"""What the pictures of ℓ in one and in two parameters have in common."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Live, UntraceableError, Value, at_rest, evaluate
from mle_core.figures.marks import Choice, Mark, Spoiler, Text
from mle_core.figures.scene import Axis, Readout
from mle_core.formatting import plain
from mle_core.inference.surfaces import Section

#: Past this many observations the browser reads ℓ from a table instead of adding it up.
MOST_TRACED = 150
#: The lowest ℓ − ℓmax that a curve, a slice or a 3-D surface shows.
FLOOR = -10.0
#: The probe starts about this far below the maximum, so that there is something to climb.
STARTING_DROP = 2.4
#: The name of a plotted ℓ while the answer is hidden.
RELATIVE = "relative ℓ"


def loglik_title(section: Section, top: float, template: str = "{}") -> str:
    """What the picture's ℓ is measured from, which tells whether there is a maximum."""
    if section.has_peak:
        name = "ℓ − ℓmax"
    elif np.isfinite(section.top):
        name = "ℓ − sup ℓ"
    else:
        name = f"ℓ {'−' if top > 0 else '+'} {plain(abs(top), 12)}" if top else "ℓ"
    return Spoiler(template.format(name), template.format(RELATIVE))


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


def off_centre(axis: Axis, peak: float, at: Value) -> Axis:
    """`axis`, to be cut short on the side away from the probe `at` while its peak is hidden.

    How short comes from the peak's own later digits, so it cannot be learned.
    """
    if abs(peak - axis.at(0.5)) > 0.2 * axis.span:
        return axis
    share = 0.1 + 0.2 * (abs(peak) / axis.span * 9973 % 1)
    far = axis.high if evaluate(at) > peak else axis.low
    near = peak - (far - peak) * share / (1 - share)
    return replace(axis, veiled=(float(min(near, far)), float(max(near, far))))


def rising(axis: Axis, height: float, rightwards: bool, words: str = "ℓ") -> list[Mark]:
    """An arrow towards the supremum of a curve that has no peak."""
    tail, tip = (axis.at(0.5 + (share if rightwards else -share)) for share in (0.25, 0.48))
    side: marks.Side = "left" if rightwards else "right"
    return [
        marks.arrow(tail, height, tip, height, "maximum", width=2.5),
        marks.label(tail, height, f"{words} keeps rising", "maximum", side),
    ]


def round_within(value: float, axis: Axis) -> float:
    return round(float(value), -int(np.floor(np.log10(axis.span / 50))))


def number_format(axis: Axis) -> str:
    """Enough figures to see a one-pixel move along `axis`."""
    decimals = -int(np.floor(np.log10(axis.span / 200)))
    if decimals <= 6 and axis.span < 1e11:
        return f".{max(decimals, 0)}f"
    return f".{4 + int(np.log10(max(abs(axis.low), abs(axis.high), axis.span) / axis.span))}g"


def traced(section: Section, probes: Sequence[Live]) -> Value | None:
    """ℓ at the probes by the model's own code, or None where a table has to serve."""
    if section.cost > MOST_TRACED:
        return None
    try:
        return section.loglik(*probes)
    except UntraceableError:
        return None


def position_readout(
    symbols: Sequence[str], probes: Sequence[Value], axes: Sequence[Axis]
) -> Readout:
    template = ", ".join(f"{{}} = {{:{number_format(axis)}}}" for axis in axes)
    values = (each for pair in zip(symbols, probes, strict=True) for each in pair)
    return Readout(Text(template, *values), "probe")


def probe_readout(section: Section, probes: Sequence[Live], axes: Sequence[Axis]) -> Readout:
    """Where ℓ is being read: for a discrete parameter, at its value nearest to the probe."""
    template = []
    values: list[Value | str] = []
    for parameter, at, axis in zip(section.parameters, probes, axes, strict=True):
        digits = ".0f" if parameter.whole else ".4g" if parameter.values else number_format(axis)
        template.append(f"{{}} = {{:{digits}}}")
        values += [parameter.symbol, cast(Value, parameter.nearest(at))]
    return Readout(Text(", ".join(template), *values), "probe")


def loglik_readouts(loglik: Value, section: Section, when: Value = True) -> list[Readout]:
    """The exact ℓ at the probe, and how it compares with the maximum."""
    impossible = Choice(loglik == -np.inf, ["", " (the likelihood is 0)"])
    # Three decimals would show ℓ at a supremum of 0, which it never reaches.
    digits = ".4g" if not section.has_peak and section.top == 0 else ".3f"
    readouts = [Readout(Text(f"ℓ = {{:{digits}}}{{}}", loglik, impossible), when=when)]
    if section.peak is not None:
        gap = loglik - section.top
        text = Text("ℓ − ℓmax = {:.3f}, so L / Lmax = {:.3g}", gap, np.exp(gap))
        readouts.append(Readout(text, "likelihood", when=np.isfinite(loglik) & when))
    return readouts


def supported(name: str, value: Value, error: Value) -> Text:
    """An approximate value, with only the digits that an error of that size leaves."""
    decimals = np.clip(np.floor(-np.log10(2 * error)), -1, 2)
    rounded = [Text(f"{{}} ≈ {{:.{places}f}}", name, value) for places in range(3)]
    return Text("{}", Choice(decimals + 1, [f"{name}: shown on release", *rounded]))


def tabulated_readouts(
    loglik: Value, error: Value, section: Section, probes: Sequence[Live]
) -> list[Readout]:
    """ℓ from a table during a drag, and exactly once the probe is let go."""
    exact = at_rest(section.loglik, *probes)
    dragging = np.isnan(exact)
    readouts = [
        *loglik_readouts(exact, section, ~dragging),
        Readout(supported("ℓ", loglik, error), when=dragging),
    ]
    if section.peak is not None:
        gap = supported("ℓ − ℓmax", loglik - section.top, error)
        readouts.append(Readout(gap, "likelihood", when=dragging & np.isfinite(loglik)))
    return readouts

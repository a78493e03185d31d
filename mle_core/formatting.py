"""Numbers and formulas as a reader sees them, in plain text and in LaTeX."""

import math
import re
from collections.abc import Iterable, Sequence

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def _split(value: float, digits: int) -> tuple[str, str]:
    """Mantissa and power of ten; the power is empty where plain digits read better."""
    mantissa, _, power = f"{value + 0.0:.{digits}g}".partition("e")
    if power and 0 < int(power) < 12:
        return f"{value:.0f}", ""
    return mantissa, str(int(power)) if power else ""


def plain(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant figures in Unicode: −0.5221, 2.5×10⁻⁷, ∞."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    mantissa, power = _split(value, digits)
    return mantissa.replace("-", "−") + (f"×10{power.translate(_SUPERSCRIPTS)}" if power else "")


def plain_span(ends: Iterable[float], digits: int = 4) -> str:
    return " to ".join(plain(end, digits) for end in ends)


def plain_stretch(low: float, high: float) -> str:
    """A span that a search found, in which an end that is rounding away from 0 is 0."""
    width = high - low if math.isfinite(high - low) else 0
    digits = max(7, digits_for(max(abs(low), abs(high)), width))
    return plain_span((end if abs(end) > 1e-9 * width else 0 for end in (low, high)), digits)


def digits_for(value: float, error: float | None) -> int:
    """Four figures, or as many as it takes to reach the standard error."""
    if not value or not error:
        return 4
    return min(15, max(4, math.floor(math.log10(abs(value) / error)) + 3))


def in_words(names: Sequence[str], last: str = " and ", most: int = 4) -> str:
    """Such as “a, b and c”. Past `most` names, the rest are counted."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} more"]
    return last.join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def tex(value: float, digits: int = 4) -> str:
    """`value` to `digits` significant figures, for use inside a LaTeX formula."""
    if math.isnan(value):
        return r"\text{undefined}"
    if math.isinf(value):
        return r"\infty" if value > 0 else r"-\infty"
    mantissa, power = _split(value, digits)
    return mantissa + (rf"\times 10^{{{power}}}" if power else "")


def tex_matrix(rows: Iterable[Iterable[float]], digits: int = 4) -> str:
    body = r"\\".join(" & ".join(tex(entry, digits) for entry in row) for row in rows)
    return rf"\begin{{pmatrix}}{body}\end{{pmatrix}}"


def as_equations(formulas: Iterable[str]) -> str:
    return "".join(f"$${formula}$$" for formula in formulas)


def displayed(markdown: str) -> str:
    """Set each $$formula$$ on lines of its own, without which Markdown runs it inline."""
    return re.sub(r"\$\$(.+?)\$\$[ ]*", r"\n\n$$\n\1\n$$\n\n", markdown, flags=re.DOTALL)

"""Pieces of source code, each in Python and in R."""

import json
import re
import textwrap
from collections.abc import Iterable
from typing import NamedTuple

_PER_LINE = 10
_LOCAL = re.compile(r"\0(\w+)\0")  # nothing that a visitor types can hold this character
_NAME = re.compile(r"#.*|(?<![.\w])([A-Za-z]\w*)")  # not in a comment, nor after a dot


class Scripts(NamedTuple):
    python: str
    r: str

    def filled(self, **values: "Piece") -> "Scripts":
        """With each <name> replaced. What is put in is not searched for more."""

        def fill(side: int) -> str:
            return re.sub(r"<([a-z_]+)>", lambda name: both(values[name[1]])[side], self[side])

        return Scripts(fill(0), fill(1))


#: Anything but a pair reads the same in both languages.
Piece = tuple[str, str] | str | float
INFINITY = Scripts("inf = np.inf", "inf <- Inf")


def both(piece: Piece) -> Scripts:
    if isinstance(piece, tuple):
        return Scripts(*piece)
    text = piece if isinstance(piece, str) else literal(piece)
    return Scripts(text, text)


def joined(*pieces: Piece, by: str = "\n") -> Scripts:
    """Empty pieces are left out."""
    python, r = ([each[side] for each in map(both, pieces) if each[side]] for side in (0, 1))
    return Scripts(by.join(python), by.join(r))


def indented(*lines: Piece) -> Scripts:
    python, r = joined(*lines)
    return Scripts(textwrap.indent(python, "    "), textwrap.indent(r, "  "))


def literal(value: float) -> str:
    """The shortest spelling that reads back exactly, in Python and in R."""
    return repr(float(value)).removesuffix(".0")


def listed(values: Iterable[float]) -> str:
    """Numbers between commas, in short lines: R's console cuts a line off at 4,095 bytes."""
    words = [literal(value) for value in values]
    lines = (", ".join(words[at : at + _PER_LINE]) for at in range(0, len(words), _PER_LINE))
    return ",\n    ".join(lines)


def vector(values: Iterable[float]) -> Scripts:
    text = listed(values)
    text = f"\n    {text}\n" if "\n" in text else text
    whole = not re.search("[.ef]", text)
    return Scripts(f"np.array([{text}]{', dtype=float' * whole})", f"c({text})")


def row(*items: Piece) -> Scripts:
    return Scripts("[<items>]", "c(<items>)").filled(items=joined(*items, by=", "))


def array(*items: Piece) -> Scripts:
    return Scripts("np.array(<row>)", "<row>").filled(row=row(*items))


def entry(name: str, place: int) -> Scripts:
    return Scripts(f"{name}[{place}]", f"{name}[{place + 1}]")


def _printable(words: str) -> str:
    return "".join(each if each.isprintable() else " " for each in words)


def comment(words: str) -> str:
    """This and `quoted` are the only ways in which a visitor's words may enter a script."""
    return textwrap.fill(_printable(words), 88, initial_indent="# ", subsequent_indent="# ")


def quoted(words: str) -> str:
    return json.dumps(_printable(words), ensure_ascii=False)


def assign(name: str, value: Piece, note: str = "") -> Scripts:
    python, r = both(value)
    note = note and f"  # {note}"
    return Scripts(f"{name} = {python}{note}", f"{name} <- {r}{note}")


def local(name: str) -> str:
    """A variable that the `define` around it will keep apart from every other name it uses."""
    return f"\0{name}\0"


def _with_locals_named(code: Scripts) -> Scripts:
    text = "\n".join(code)
    taken, names = set(_NAME.findall(_LOCAL.sub("", text))), {}
    for wanted in dict.fromkeys(_LOCAL.findall(text)):
        name = wanted
        while name in taken:
            name += "_"
        taken.add(name)
        names[wanted] = name
    return Scripts(*(_LOCAL.sub(lambda found: names[found[1]], side) for side in code))


def define(name: str, arguments: str, *lines: Piece, gives: Piece, note: str = "") -> Scripts:
    last = Scripts("return <value>", "<value>").filled(value=gives)
    python, r = indented(note and comment(note), *lines, last)
    code = f"def {name}({arguments}):\n{python}", f"{name} <- function({arguments}) {{\n{r}\n}}"
    return _with_locals_named(Scripts(*code))


def function(arguments: str, value: Piece) -> Scripts:
    """One with no name."""
    return joined((f"lambda {arguments}:", f"function({arguments})"), value, by=" ")


def call(name: str, *arguments: Piece) -> Scripts:
    return joined(f"{name}(", joined(*arguments, by=", "), ")", by="")


def loop(name: str, over: Piece, *lines: Piece) -> Scripts:
    form = Scripts("for <name> in <over>:\n<body>", "for (<name> in <over>) {\n<body>\n}")
    return form.filled(name=name, over=over, body=indented(*lines))


def show(*items: Piece) -> Scripts:
    return Scripts("print(<items>)", 'cat(<items>, "\\n")').filled(items=joined(*items, by=", "))


def each_of(values: Piece) -> Scripts:
    """A vector's entries, as items to `show`."""
    return Scripts("*<values>", "<values>").filled(values=values)


def script(heading: str, *parts: Piece) -> Scripts:
    """A whole program: the `parts`, after whatever they need to import."""
    body = joined(*parts, by="\n\n")
    code = re.sub(r'"(?:[^"\\\n]|\\.)*"|#.*', "", body.python)
    used = [name for name in ("integrate", "optimize", "special", "stats") if f"{name}." in code]
    python = joined(
        "import numpy as np",
        f"from scipy import {', '.join(used)}" if used else "",
        '\nnp.seterr(all="ignore")  # a search may try impossible values',
    ).python
    r = "options(digits = 15, warn = -1)  # a search may try impossible values"
    infinity = INFINITY if re.search(r"(?<![.\w])inf\b", code) else ""
    return joined(joined(comment(heading), (python, r), infinity), body, by="\n\n")


def extended(first: Scripts, *more: Scripts) -> Scripts:
    """One script after another, without repeating a paragraph that defines a function alike."""

    def side(texts: Iterable[str]) -> str:
        kept: list[str] = []
        latest: dict[str, str] = {}
        for paragraph in "\n\n".join(texts).split("\n\n"):
            name = re.match(r"def \w+|\w+ <- function|np\.seterr", paragraph)
            if name is None or latest.get(name[0]) != paragraph:
                kept.append(paragraph)
            if name:
                latest[name[0]] = paragraph
        return "\n\n".join(kept)

    return Scripts(*map(side, zip(first, *more, strict=True)))

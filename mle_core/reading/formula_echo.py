"""A typed formula in LaTeX, as it was read and in the order typed: SymPy would rearrange it."""

from collections.abc import Mapping

from lark import Token, Tree

from mle_core.reading.formula import Divisor, parse

_TOKENS = {
    "≤": r"\le",
    "≥": r"\ge",
    "≠": r"\ne",
    "...": r"\ldots",
    "{": r"\{",
    "}": r"\}",
}
_KINDS = {
    "MINUS": "-",
    "IF": r"\text{ if }",
    "OTHERWISE": r"\text{ otherwise}",
    "COMMA": r",\ ",
    "SEMICOLON": r";\quad",
}
_CALLS = {
    "sqrt": r"\sqrt{%s}",
    "abs": r"\left|%s\right|",
    "choose": r"\binom{%s}{%s}",
    "factorial": r"\left(%s\right)!",
}
_FUNCTIONS = {"Beta": "B", "erf": r"\operatorname{erf}", "sech": r"\operatorname{sech}"}
_JOINERS = {"both": r" \text{ and } ", "either": r" \text{ or } "}

Node = Tree | Token
Names = Mapping[str, str]


def echo(text: str, names: Names, divisor: Divisor = None) -> str:
    r"""`names` gives the LaTeX for each name's one spelling. `text` must be readable.

    >>> echo("1/√(2π) e^(-x²/2)", {"x": "x"})
    '\\frac{1}{\\sqrt{2 \\pi}} e^{-\\frac{x^{2}}{2}}'
    """
    return _bare(parse(text, names, divisor), {"e": "e", "pi": r"\pi", **names})


def _bare(node: Node, names: Names) -> str:
    """Without the brackets that a fraction bar or a raised position makes needless."""
    while isinstance(node, Tree) and node.data == "group":
        node = node.children[0]
    return _shown(node, names)


def _shown(node: Node, names: Names) -> str:
    if isinstance(node, Token):
        return _KINDS.get(node.type) or _TOKENS.get(node, str(node))
    first, *rest = children = node.children
    match node.data:
        case "number":
            digits, _, power = str(first).lower().partition("e")
            return rf"{{{digits} \times 10^{{{power}}}}}" if power else digits
        case "name":
            return names[str(first)]
        case "infinity":
            return "-" * (str(first)[0] in "-−") + r"\infty"
        case "group":
            inside = _bare(node, names)
            return inside if _is_fraction(node) else rf"\left({inside}\right)"
        case "indicator":
            return rf"I\left({_bare(first, names)}\right)"
        case "negative":
            return "-" + _shown(rest[0], names)
        case "power":
            return f"{_enclosed(first, names)}^{{{_bare(rest[0], names)}}}"
        case "factorial":
            return f"{_enclosed(first, names)}!"
        case "abs":
            return _CALLS["abs"] % _bare(first, names)
        case "call" | "prefix":
            name = str(first)
            arguments = tuple(_bare(each, names) for each in rest if isinstance(each, Tree))
            if name in _CALLS:
                return _CALLS[name] % arguments
            command = _FUNCTIONS.get(name, "\\" + name)
            return rf"{command}\left({', '.join(arguments)}\right)"
        case "product" | "run":
            return _product(children, names)
        case "sum":
            pairs = zip(children, rest, strict=False)
            signs = ["", *(" + " * (isinstance(a, Tree) and isinstance(b, Tree)) for a, b in pairs)]
            return "".join(s + _shown(c, names) for s, c in zip(signs, children, strict=True))
        case "member":
            return " ".join([_shown(first, names), r"\in", *(_shown(c, names) for c in rest)])
        case _:
            return _JOINERS.get(node.data, " ").join(_shown(each, names) for each in children)


def _is_fraction(node: Node) -> bool:
    while isinstance(node, Tree) and node.data == "group":
        node = node.children[0]
    parts = node.children if isinstance(node, Tree) and node.data == "product" else []
    return len(parts) == 3 and isinstance(parts[1], Token)


def _enclosed(node: Node, names: Names) -> str:
    return rf"\left({_bare(node, names)}\right)" if _is_fraction(node) else _shown(node, names)


def _product(children: list[Node], names: Names) -> str:
    """A bar goes under the one factor before it, so that 1/θ e^x looks as it was meant."""
    factors: list[tuple[str, str]] = []  # each with its brackets, and without
    for before, child in zip([None, *children], children, strict=False):
        if isinstance(before, Token):
            shown, bare = factors.pop()
            sign, above = ("-", bare[1:]) if shown.startswith("-") else ("", bare)
            fraction = rf"{sign}\frac{{{above}}}{{{_bare(child, names)}}}"
            factors.append((fraction, fraction))
        elif isinstance(child, Tree):
            factors.append((_shown(child, names), _bare(child, names)))
    text = factors[0][0]
    for shown, _ in factors[1:]:
        # Side by side, 2 and 3 would be 23, 2 and ½ a mixed number, and 2 and −x a difference.
        misleads = shown[0] in "-.0123456789" or (text[-1].isdigit() and shown.startswith(r"\frac"))
        text += (r" \cdot " if misleads else " ") + shown
    return text

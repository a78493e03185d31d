"""The words of a typed formula: which names exist, and how text splits into tokens."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator

import sympy
from lark import Token

from mle_core.errors import DataError

GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψω",
        re.findall(
            r"\w+",
            "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
            "sigma tau upsilon phi chi psi omega",
        ),
        strict=True,
    )
)
CONSTANTS = {"e": sympy.E, "pi": sympy.pi}


def _normal_cdf(z: sympy.Expr) -> sympy.Expr:
    return sympy.erfc(-z / sympy.sqrt(2)) / 2


def _choose(n: sympy.Expr, k: sympy.Expr) -> sympy.Expr:
    return sympy.factorial(n) / (sympy.factorial(k) * sympy.factorial(n - k))


def in_factorials(value: sympy.Expr) -> sympy.Expr:
    return value.replace(sympy.binomial, _choose)


def _beta(a: sympy.Expr, b: sympy.Expr) -> sympy.Expr:
    return sympy.gamma(a) * sympy.gamma(b) / sympy.gamma(a + b)


# Name -> how to build it, and from how many arguments.
FUNCTIONS: dict[str, tuple[Callable[..., sympy.Expr], int]] = {
    "exp": (sympy.exp, 1),
    "ln": (sympy.log, 1),
    "sqrt": (sympy.sqrt, 1),
    "abs": (sympy.Abs, 1),
    "sin": (sympy.sin, 1),
    "cos": (sympy.cos, 1),
    "tan": (sympy.tan, 1),
    "arctan": (sympy.atan, 1),
    "sinh": (sympy.sinh, 1),
    "cosh": (sympy.cosh, 1),
    "tanh": (sympy.tanh, 1),
    "sech": (lambda z: 1 / sympy.cosh(z), 1),
    "erf": (sympy.erf, 1),
    "phi": (lambda z: sympy.exp(-(z**2) / 2) / sympy.sqrt(2 * sympy.pi), 1),
    "Phi": (_normal_cdf, 1),  # after phi, so that it wins where capitals are ignored
    "Gamma": (sympy.gamma, 1),
    "factorial": (sympy.factorial, 1),
    "Beta": (_beta, 2),
    "choose": (_choose, 2),
    "min": (sympy.Min, 2),
    "max": (sympy.Max, 2),
}
SQUARED = re.compile(r"(.+?)(?:²|\^\{?2\}?)")  # a name such as σ²
_OTHER_SPELLINGS = {
    "log": "ln",
    "atan": "arctan",
    "gamma": "Gamma",
    "beta": "Beta",
    "B": "Beta",
    "C": "choose",
    "binomial": "choose",
    "binom": "choose",
}
_IN_LETTERS = str.maketrans(GREEK | {"Γ": "Gamma", "Φ": "Phi", "\u0304": "bar", "\u0305": "bar"})
_SIGNS = {
    **dict.fromkeys("+", "_PLUS"),
    **dict.fromkeys("-−–‐‑", "MINUS"),
    **dict.fromkeys("*×·⋅∗", "_TIMES"),
    **dict.fromkeys("/÷⁄∕", "OVER"),
    **dict.fromkeys(["^", "**", "ˆ"], "_RAISED"),
    **dict.fromkeys("([{", "_OPEN"),
    **dict.fromkeys(")]}", "_CLOSE"),
    "!": "_FACTORIAL",
    **dict.fromkeys("<>≤≥=≠", "RELATION"),
    ",": "COMMA",
    ";": "SEMICOLON",
    "∈": "_IN",
    "...": "DOTS",
}
_KEYWORDS = {
    **dict.fromkeys(["if", "for", "when", "where"], "IF"),
    **dict.fromkeys(["otherwise", "elsewhere", "else"], "OTHERWISE"),
    "and": "_AND",
    "or": "_OR",
}
_INDICATOR = "I"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱˣʸᵃᵇᶜᵏᵐᵖʳᵗᵝᵞᶿ"
_PIECES = re.compile(
    r"(?P<infinity>(?:[-−+]\s*)?∞)|\.\.\."
    r"|(?P<number>(?:[0-9]+(?:\.(?!\.))?[0-9]*|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)"
    r"|(?P<word>\\?[^\W\d_](?:_\{\w+\}|[\w\u0304\u0305])*)"
    r"|(?P<space>\s+)|\*\*|.",
    re.DOTALL,
)
_ENDS_A_VALUE = {"NUMBER", "NAME", "_CLOSE", "_CLOSE_BAR", "_FACTORIAL"}
_STARTS_A_VALUE = {"NUMBER", "NAME", "_OPEN", "_OPEN_BAR", "CALL", "PREFIX", "_INDICATOR"}


def spell(name: str) -> str:
    """The one spelling of a name: θ₁, theta_1 and \\theta_{1} are all theta1; x̄ is xbar."""
    return re.sub(r"[\\_{}]", "", unicodedata.normalize("NFKD", name).translate(_IN_LETTERS))


def letter_latex(letter: str) -> str:
    name = spell(letter)
    return "\\" * (name in GREEK.values()) + name


def tokens(text: str, symbols: Collection[str]) -> Iterator[Token]:
    """The grammar's tokens, with the multiplication signs that a textbook leaves out put in."""
    previous, spaced = Token("START", ""), False
    bars_open = [0]  # one count for each level of brackets
    sets_open = [False]  # whether each level is an interval or a set, whose brackets have meaning
    for token in _pieces(plain_characters(text), symbols):
        if token.type == "SPACE":
            spaced = True
            continue
        if token.type == "_OPEN":
            bars_open.append(0)
            sets_open.append(previous.type == "_IN")
            token = Token("OPEN_SET", token) if sets_open[-1] else token
        elif token.type == "_CLOSE" and len(bars_open) > 1:
            bars_open.pop()
            token = Token("CLOSE_SET", token) if sets_open.pop() else token
        elif token == "|":
            closes = bars_open[-1] > 0 and previous.type in _ENDS_A_VALUE
            bars_open[-1] += -1 if closes else 1
            token = Token("_CLOSE_BAR" if closes else "_OPEN_BAR", "|")
        if previous.type == token.type == "NUMBER":
            raise DataError(f"“{previous}” is followed by “{token}”. Put a sign between them.")
        if previous.type in _ENDS_A_VALUE and token.type in _STARTS_A_VALUE:
            yield Token("_TIMES" if spaced else "_TOUCHING", "")
        yield token
        previous, spaced = token, False


def plain_characters(text: str) -> str:
    """x² as x^(2), ½ as (1/2), and the italic letters of a PDF as ordinary ones."""
    text = re.sub(f"[{_RAISED}]+", r"^(\g<0>)", text)
    if mixed := re.search("[0-9][¼-¾⅐-⅞]", text):
        raise DataError(f"“{mixed[0]}” could be a sum or a product. Write it with + or *.")
    text = re.sub("[¼-¾⅐-⅞]", r"(\g<0>)", text)
    for character in text:
        if unicodedata.decomposition(character).startswith("<super>") and character not in _RAISED:
            raise DataError(f"Write the raised “{character}” with ^, as in x^(a - 1).")
    return unicodedata.normalize("NFKC", text)


def _pieces(text: str, symbols: Collection[str]) -> Iterator[Token]:
    for match in _PIECES.finditer(text):
        piece = match[0]
        if match.lastgroup == "number":
            yield Token("NUMBER", piece.replace("−", "-"))
        elif match.lastgroup == "infinity":
            yield Token("INFINITY", piece)
        elif piece in _KEYWORDS and piece not in symbols:
            yield Token(_KEYWORDS[piece], piece)
        elif match.lastgroup == "space":
            yield Token("SPACE", piece)
        elif match.lastgroup == "word" or piece == "√":
            names = ["sqrt"] if piece == "√" else _split_word(piece, symbols)
            bracket_next = text[match.end() :].lstrip().startswith(("(", "[", "{"))
            for place, name in enumerate(names, start=1):
                if name in symbols or name in CONSTANTS:
                    yield Token("NAME", name)
                elif bracket_next and place == len(names) and name == _INDICATOR:
                    yield Token("_INDICATOR", name)
                elif bracket_next and place == len(names):
                    yield Token("CALL", _OTHER_SPELLINGS.get(name, name))
                elif name in ("ln", "log", "sqrt", "exp", "sin", "cos", "tan"):
                    yield Token("PREFIX", _OTHER_SPELLINGS.get(name, name))
                else:
                    raise _unknown(piece, symbols)
        elif piece in _SIGNS or piece == "|":
            yield Token(_SIGNS.get(piece, "BAR"), piece)
        else:
            shown = piece if piece.isprintable() else f"U+{ord(piece):04X}"
            raise DataError(f"“{shown}” has no meaning in a formula. Use + - * / ^ ! and brackets.")


def _split_word(word: str, symbols: Collection[str]) -> list[str]:
    """Names written with nothing between them, such as λx, taken longest first."""
    names = {*symbols, *CONSTANTS, *FUNCTIONS, *_OTHER_SPELLINGS, _INDICATOR}
    known = sorted(names, key=len, reverse=True)
    letters = spell(word)
    splits: dict[int, list[str]] = {len(letters): []}
    for start in reversed(range(len(letters))):
        for name in known:
            if letters.startswith(name, start) and start + len(name) in splits:
                splits[start] = [name, *splits[start + len(name)]]
                break
    if 0 not in splits:
        raise _unknown(word, symbols)
    return splits[0]


class UnknownWordError(DataError):
    """A word that is neither a function nor one of the names given."""


def _unknown(word: str, symbols: Collection[str]) -> DataError:
    return UnknownWordError(
        f"“{word}” is not known here. You can use {', '.join([*symbols, *CONSTANTS])} and, with "
        f"brackets after them, the functions {', '.join(FUNCTIONS)}."
    )

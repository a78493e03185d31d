"""Pasted LaTeX, and the signs that books print in several ways, in the grammar's one spelling."""

import re

from mle_core.errors import DataError

_COMMANDS = {
    spelling: meaning
    for meaning, spellings in {
        "": "left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr "
        "displaystyle textstyle limits rm ! ( ) [ ]",
        " ": ", : ; > quad qquad",
        "*": "cdot times ast",
        "/": "div",
        "≤": "le leq leqslant",
        "≥": "ge geq geqslant",
        "<": "lt",
        ">": "gt",
        "≠": "ne neq",
        "∈": "in",
        "∝": "propto",
        "±": "pm",
        "∞": "infty",
        "...": "dots ldots cdots dotsc",
        "|": "vert lvert rvert mid",
        "{": "{ lbrace",
        "}": "} rbrace",
        ";": "\\",
        r"\theta": "vartheta",
        r"\phi": "varphi",
        r"\epsilon": "varepsilon",
    }.items()
    for spelling in spellings.split()
} | {" ": " "}
_FONTS = ["mathrm", "mathit", "mathbf", "mathbb", "mathbbm", "mathds", "boldsymbol", "operatorname"]
#: What stands for each command that takes arguments.
_TEMPLATES = {
    **dict.fromkeys(["frac", "dfrac", "tfrac", "cfrac"], "(({})/({}))"),
    **dict.fromkeys(["binom", "dbinom", "tbinom"], " choose({}, {})"),
    **dict.fromkeys(["text", "textrm", "textit", "mbox"], " {} "),
    **dict.fromkeys(_FONTS, "{}"),
    **dict.fromkeys(["begin", "end"], ""),
    "sqrt": r"\sqrt({})",
}
_COMMAND = re.compile(r"\\([A-Za-z]+|.)", re.DOTALL)
_SET = r"[(\[{][^()\[\]{}]*[)\]}]"
_ONE = r"(?:I|(?<![\w.])1)"
_REALS = r"(∈|[×*](?=\s*ℝ))\s*[Rℝ]"
_REWRITES = [
    (r"\$|(?<![.\s])\s*[.,]\s*$", ""),
    ("~", " "),
    ("[𝟙𝟏𝕀]", "I"),
    ("<=|[⩽≦]", "≤"),
    (">=|[⩾≧]", "≥"),
    ("==", "="),
    (r"\.(?: ?\.)+|[…⋯]|···", "..."),
    (r"(?i)(?<![^\W\d])(?:infinity|inf|oo)\b", "∞"),
    (r"\bin\b(?=\s*(?:[(\[{ℝℕℤ]|[RNZ]\b))", "∈"),
    (r"∈\s*(?:[A-ZΑ-Ω]|\\[A-Z][a-z]+)\s*=", "∈"),  # the name of the parameter space
    (rf"{_REALS}(?:[_^]?(?:[+⁺₊]|\{{(?:\+|>\s*0)\}}))", r"\1 (0, ∞)"),
    (_REALS, r"\1 (-∞, ∞)"),
    (r"∈\s*[Nℕ](?:_?\{?[0₀]\}?)", "∈ {0, 1, ...}"),
    (r"∈\s*(?:[ZℤNℕ][_^]?\{?[+⁺₊]\}?|[Nℕ])", "∈ {1, 2, ...}"),
    (r"∈\s*[Zℤ]|=\s*0\s*,\s*±\s*1\s*,(?:\s*±\s*\d\s*,)*\s*\.\.\.", "∈ {..., 0, ...}"),
    (r"\{([^{}]*)\\choose\b([^{}]*)\}", r" choose(\1, \2)"),
    (rf"{_ONE}_(?:\{{\s*({_SET})\s*\}}|({_SET}))\s*\((\w+)\)", r"I(\3 ∈ \1\2)"),
    (rf"{_ONE}_(?=[(\[{{])", "I"),
    (r"[,;]?\s*(?:and\s+)?(?<![\w.^/*+-])(?:zero|0)[\s,&]+(?:otherwise|elsewhere)(?=\s*$)", ""),
    (r",?\s*&", ","),
    (r"(?<=\d)\s+or\s+(?=-?\d+\s*(?:$|[,;)]))", ", "),
    (r",?\s+and\s+(?=0\s+(?:if|for|when)\b)", "; "),
]


def plain_notation(text: str) -> str:
    r"""Names keep their backslashes, which the grammar ignores.

    >>> plain_notation(r"$\frac{1}{\theta} \cdot I_{[0, \theta]}(x)$")
    '((1)/(\\theta)) * I(x ∈ [0, \\theta])'
    """
    text = re.sub(r"\\begin\{(?:d?cases|array\}\{\w+)\}", "(", text)
    text = re.sub(r"(?:\\\\|[,.])?\s*\\end\{(?:d?cases|array)\}", ")", text)
    text = re.sub(r"\\mathbb\s*(?:R|\{R\})", "ℝ", text)
    text = _expanded(re.sub(r"\\left\s*\\\{(?=.*\\right\s*\.)|\\(?:left|right)\s*\.", "", text))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text.strip()


def _expanded(text: str) -> str:
    done = ""
    while command := _COMMAND.search(text):
        name, done, text = command[1], done + text[: command.start()], text[command.end() :]
        if name not in _TEMPLATES or (name != "text" and re.match(r"\s*\(", text)):
            done += _COMMANDS.get(name, command[0])
            continue
        template, arguments = _TEMPLATES[name], []
        if name == "sqrt" and (order := re.match(r"\[(\w+)\]", text)):
            template, text = f"(({{}})^(1/{order[1]}))", text[order.end() :]
        for _ in range(template.count("{}") or 1):
            argument, text = _argument(text.lstrip(), name)
            arguments.append(_expanded(argument))
        done += template.format(*arguments)
    return done + text


def _argument(text: str, name: str) -> tuple[str, str]:
    """A group in braces, or else one character or command; and the text after it."""
    if single := re.match(r"\\[A-Za-z]+|\w", text):
        return single[0], text[single.end() :]
    depth = 0
    for brace in re.finditer(r"\\.|[{}]", text if text.startswith("{") else ""):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return text[1 : brace.start()], text[brace.end() :]
    raise DataError(f"“\\{name}” lacks a part, or one of its braces is never closed.")

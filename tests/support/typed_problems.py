"""Random typed problems, and all that the formula page does with one.

Few random formulas are densities, so most of these put random parts into a form that always is one.
"""

import random

from mle_core.lessons.common.enquiries import report_of, scripts_of
from mle_core.lessons.formula.scenes import study
from mle_core.lessons.formula.typed_problem import TypedProblem, closed_form_of, fitted
from mle_core.models.formula import estimated
from mle_core.reading.formula_words import FUNCTIONS

_NUMBERS = ["1", "2", "3", "0", "0.5", "1/2", "10", "e", "pi", "1e-3", "250", "1e40"]
_RANGES = ["#", *["# > 0"] * 4, "# >= 0", "# >= 1", "# < 0", "0 < # < 1", "0 <= # <= 1/2",
           "-1 <= # < 3", "# <= 5", "2 < # <= 1e6", "1e-200 < # < 1e200",
           "# ∈ (0, 1]", "# = 1, 2, ...", "# ∈ {1/2, 1, 3}", r"# \in \mathbb{Z}"]  # fmt: skip
_SUPPORTS = ["all x", "x > 0", "0 < x < 1", "x = 0, 1, ...", "x = 0, 1", "x > G", "x < G",
             "G < x < H", "x = 1, ..., G", "x = G, ...", "x = ..., 0", "|x| < G",
             "x ∈ [0, G)", "x ∈ {0, 1, 5}", ""]  # fmt: skip
#: A formula and its support in G and H, and the kind of data that it can give.
_FORMS = [
    ("1/G", "0 < x < G", "sizes"),
    ("2x/G^2", "0 < x < G", "sizes"),
    ("2(G - x)/G^2", "0 < x < G", "sizes"),
    ("1/(H - G)", "G < x < H", "reals"),
    ("1", "G < x < G + 1", "shares"),
    ("1/(2G)", "|x| < G", "reals"),
    ("e^(-(x - G)/H)/H", "x > G", "reals"),
    ("H G^H / x^(H + 1)", "x > G", "sizes"),
    ("G e^(-G x)", "x > 0", "sizes"),
    ("G x^(G - 1)", "0 < x < 1", "shares"),
    ("G e^(G x)/(e^G - 1)", "0 < x < 1", "shares"),
    ("(1 + G x)/2", "-1 < x < 1", "shares"),
    ("x^(G - 1) e^(-x/H) / (Γ(G) H^G)", "x > 0", "sizes"),
    ("exp(-(x - G)²/(2H)) / sqrt(2π H)", "all x", "reals"),
    ("exp(-|x - G|/H) / (2H)", "all x", "reals"),
    ("H / (π (H² + (x - G)²))", "all x", "reals"),
    ("e^(-G) G^x / x!", "x = 0, 1, ...", "counts"),
    ("G^x (1 - G)^(1 - x)", "x = 0, 1", "flags"),
    ("G (1 - G)^x", "x = 0, 1, ...", "counts"),
    ("1/(G + 1)", "x = 0, ..., G", "counts"),
    ("C(G, x) H^x (1 - H)^(G - x)", "x = 0, ..., G", "counts"),
    (r"\frac{1}{G} I_{[0, G]}(x)", "all x", "sizes"),
    ("e^(G - x), x > G; 0 otherwise", "x > 0", "sizes"),
    ("2x/G if x <= G; 2(1 - x)/(1 - G) otherwise", "0 < x < 1", "shares"),
    ("G I(x = 0) + (1 - G) e^(-H) H^x / x!", "x = 0, 1, ...", "counts"),
    ("C(G, x) / 2^G", "x = 0, ..., G", "counts"),
]


def expression(rng, names, depth):
    """A sentence of the formula grammar."""
    if depth <= 0:
        return rng.choice(names if rng.random() < 0.7 else _NUMBERS)
    a, b = expression(rng, names, depth - 1), expression(rng, names, rng.randrange(depth))
    a, b = rng.sample([a, b], 2)
    if rng.random() < 0.35:
        name = rng.choice(list(FUNCTIONS))
        return f"{name}({', '.join([a, b][: FUNCTIONS[name][1]])})"
    shapes = ["({} + {})", "({} - {})", "({} {})", "({}/{})", "({}^{})", "(-{})", "|{}|", "({}!)"]
    shapes += [r"\frac{{{}}}{{{}}}", "({0} if {0} > {1}; {1} otherwise)", "(1 + I({} ≤ {}))"]
    return rng.choice(shapes).format(a, b)


def random_problem(seed):
    rng = random.Random(seed)
    names = ["a", "θ", "b"][: rng.choice([1, 1, 1, 1, 2, 2, 2, 3])]
    f, support, kind = rng.choice(_FORMS)
    if rng.random() < 0.2:
        f = expression(rng, ["x", *names], rng.randint(1, 4))
    if rng.random() < 0.15:
        support = rng.choice(_SUPPORTS)
    for slot, own in (("G", names[::2]), ("H", names[1:] or ["2", "a"])):
        part = ""
        while own[0] not in _without_functions(part):
            part = expression(rng, own, rng.choice([0, 1, 1, 1, 2]))
        f, support = (_filled(text, slot, part) for text in (f, support))
    used = [name for name in names if name in _without_functions(f + " " + support)] or names
    parameters = "; ".join(rng.choice(_RANGES).replace("#", name) for name in used)
    texts = [f, support, parameters]
    if rng.random() < 0.1:
        place = rng.randrange(3)
        at = rng.randrange(len(texts[place]))
        typo = rng.choice(["", *"()|^-!,;<=.²x0 "])
        texts[place] = texts[place][:at] + typo + texts[place][at + rng.randrange(2) :]
    cut = rng.choice([0, 0, 0, 0, 0, 0.3])
    values = [f"{value}{'+' * (rng.random() < cut)}" for value in random_data(rng, kind)]
    return TypedProblem(*texts, " ".join(values) * (rng.random() > 0.05))


def _filled(text, slot, part):
    return "Gamma".join(piece.replace(slot, f"({part})") for piece in text.split("Gamma"))


def _without_functions(text):
    for name in sorted([*FUNCTIONS, "all", "frac"], key=len, reverse=True):
        text = text.replace(name, "")
    return text


def random_data(rng, kind):
    unit = rng.choice([1, 1, 1, 1, 0.1, 30, 1e-6, 1e9])
    draw = {
        "sizes": lambda: float(f"{unit * rng.expovariate(0.5):.3g}"),
        "reals": lambda: float(f"{unit * rng.gauss(1, 2):.3g}"),
        "shares": lambda: round(rng.random(), 2),
        "counts": lambda: int(rng.expovariate(0.4) * min(unit, 30)),
        "flags": lambda: rng.randrange(2),
    }[kind]
    return [draw() for _ in range(rng.choice([1, 2, 5, 5, 12]))] * rng.choice([1, 1, 1, 3])


def work_through(problem):
    """The page's jobs, in its order."""
    names = tuple(parameter.name for parameter in estimated(problem.parameters))
    found = study(problem, names[:2], "slice")
    if len(names) > 1:
        study(problem, names[-1:], "profile")
    closed_form_of(problem)
    if problem.has_data:
        report_of(0.95, fitted, problem)
        scripts_of(0.95, fitted, problem)
    return found

"""A SymPy formula as code. Only known functions, numbers and checked names are written."""

import keyword
import re
import unicodedata
from collections.abc import Callable, Sequence

import sympy as sp
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from mle_core.errors import DataError
from mle_core.models.special import in_textbook_form
from mle_core.reading.formula_words import GREEK, SQUARED
from mle_core.scripts.writing import Scripts, literal

_FUNCTIONS = {
    **{
        name: (f"np.{name}({{}})", f"{name}({{}})")
        for name in ("exp", "log", "log1p", "expm1", "sin", "cos", "tan", "sinh", "cosh", "tanh",
                     "floor", "sign")
    },
    "real": ("({})", "({})"),
    "Abs": ("abs({})", "abs({})"),
    "ceiling": ("np.ceil({})", "ceiling({})"),
    "atan": ("np.arctan({})", "atan({})"),
    "erf": ("special.erf({})", "(2 * pnorm(sqrt(2) * ({})) - 1)"),
    "erfc": ("special.erfc({})", "(2 * pnorm(-sqrt(2) * ({})))"),
    "gamma": ("special.gamma({})", "gamma({})"),
    "loggamma": ("special.gammaln({})", "lgamma({})"),
    "factorial": ("special.factorial({})", "factorial({})"),
    "xlogy": ("special.xlogy({0}, {1})", "(({0}) * log(({1})^({0} != 0)))"),
    "xlog1py": ("special.xlog1py({0}, {1})", "(({0}) * log1p(({1}) * ({0} != 0)))"),
    "Max": ("np.maximum({}, {})", "pmax({}, {})"),
    "Min": ("np.minimum({}, {})", "pmin({}, {})"),
}  # fmt: skip
_KEYWORDS = {  # Python's, then R's
    *keyword.kwlist,
    *("function", "repeat", "next", "TRUE", "FALSE", "NULL", "NA", "NaN", "Inf"),
}


def identifier(name: str) -> str:
    """A parameter's name as a variable in both languages."""
    plain = unicodedata.normalize("NFKD", SQUARED.sub(r"\1_squared", name))
    plain = re.sub(
        r"\W", lambda found: GREEK.get(found[0], f"u{ord(found[0]):x}"), plain, flags=re.A
    )
    plain = plain if plain[:1].isalpha() else f"p{plain}"
    return plain + "_" * (plain in _KEYWORDS)


class _Printer(StrPrinter):
    def __init__(self, side: int, variable: Callable[[str], str]) -> None:
        super().__init__()
        self.side, self.variable = side, variable

    def _call(self, forms: tuple[str, str], arguments: Sequence[sp.Basic]) -> str:
        return forms[self.side].format(*map(self._print, arguments))

    def _print_Symbol(self, symbol: sp.Symbol) -> str:
        return "x" if symbol.name == "x" else self.variable(symbol.name)

    def _print_Float(self, number: sp.Float) -> str:
        return literal(float(number))

    def _print_Integer(self, number: sp.Integer) -> str:
        return literal(float(number))  # NumPy takes no integer beyond 64 bits

    def _print_Pi(self, _: sp.Expr) -> str:
        return ("np.pi", "pi")[self.side]

    def _print_Exp1(self, _: sp.Expr) -> str:
        return ("np.e", "exp(1)")[self.side]

    def _print_Infinity(self, _: sp.Expr) -> str:
        return "inf"

    def _print_NegativeInfinity(self, _: sp.Expr) -> str:
        return "-inf"

    def _print_ComplexInfinity(self, _: sp.Expr) -> str:
        return "-inf"  # SymPy's logarithm of zero

    def _print_BooleanTrue(self, _: sp.Basic) -> str:
        return ("True", "TRUE")[self.side]

    def _print_Pow(self, power: sp.Pow, rational: bool = False) -> str:
        if power.exp == sp.S.Half:
            return self._call(("np.sqrt({})", "sqrt({})"), [power.base])
        parts = (self.parenthesize(each, PRECEDENCE["Pow"]) for each in power.args)
        return str(("**", "^")[self.side].join(parts))

    def _print_Relational(self, relation: sp.Rel) -> str:
        return f"({self._print(relation.lhs)} {relation.rel_op} {self._print(relation.rhs)})"

    def _print_And(self, tests: sp.And) -> str:
        return f"({' & '.join(map(self._print, tests.args))})"

    def _print_Or(self, tests: sp.Or) -> str:
        return f"({' | '.join(map(self._print, tests.args))})"

    def _print_Piecewise(self, cases: sp.Piecewise) -> str:
        (value, test), *rest = cases.args
        if test is sp.true:
            return str(self._print(value))
        otherwise = sp.Piecewise(*rest) if rest else -sp.oo
        # R's ifelse is only as long as its test.
        tests = ("np.where({0}, {1}, {2})", "ifelse({0}, {1}, {2})")
        if not test.has(*(each for each in cases.free_symbols if each.name == "x")):
            tests = (tests[0], "(if {0} {1} else {2})")
        return self._call(tests, [test, value, otherwise])

    def _print_Function(self, call: sp.Function) -> str:
        name = type(call).__name__
        if name in ("Max", "Min") and len(call.args) > 2:
            return self._call(_FUNCTIONS[name], [call.args[0], call.func(*call.args[1:])])
        if name in _FUNCTIONS:
            return self._call(_FUNCTIONS[name], call.args)
        raise DataError(f"No script can be written for this model: it needs {name}.")

    _print_LatticeOp = _print_Function


def written(formula: sp.Expr | float, variable: Callable[[str], str] = identifier) -> Scripts:
    exact = formula if isinstance(formula, sp.Basic) else sp.Number(formula)
    ordinary = in_textbook_form(exact, kept=_FUNCTIONS)  # xlogy keeps 0 × ln 0 at 0
    return Scripts(*(_Printer(side, variable).doprint(ordinary) for side in (0, 1)))

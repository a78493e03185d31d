"""A SymPy expression in LaTeX, in a statistics textbook's notation."""

from collections.abc import Mapping

import sympy as sp
from sympy.printing.latex import LatexPrinter

from mle_core.models.compiled import X, largest_integer


class mean(sp.Function):
    """The average of a function of x over the data."""

    is_real = True

    def _latex(self, printer: LatexPrinter, exp: str = "") -> str:
        return rf"\overline{{{printer._print(self.args[0])}}}" + f"^{{{exp}}}" * bool(exp)


def latex(expression: sp.Expr, names: Mapping[sp.Symbol, str] | None = None) -> str:
    """`names` gives the LaTeX for any symbol that has its own."""
    expression = expression.replace(sp.polygamma, _psi).replace(sp.loggamma, _log_gamma)
    short = {r: sp.Float(r, 15) for r in expression.atoms(sp.Rational) if largest_integer(r) > 1e15}
    expression = expression.xreplace(
        short | {f: sp.Float(f, 6) for f in expression.atoms(sp.Float)}
    )
    return _TextbookPrinter({"symbol_names": names or {}, "ln_notation": True}).doprint(expression)


class _TextbookPrinter(LatexPrinter):
    def _as_ordered_terms(self, expr: sp.Add, order: str | None = None) -> list[sp.Expr]:
        """x − μ, not −μ + x."""
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


def _psi(order: sp.Integer, z: sp.Expr) -> sp.Expr:
    return sp.Function(r"\psi" + "'" * int(order))(z)


def _log_gamma(z: sp.Expr) -> sp.Expr:
    return sp.log(sp.factorial(X) if z == X + 1 else sp.gamma(z), evaluate=False)

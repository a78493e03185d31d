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
    def _print_Piecewise(self, expr: sp.Piecewise) -> str:
        if [case.expr for case in expr.args] == [1, 0]:
            return rf"I\left({self._print(expr.args[0].cond)}\right)"
        return super()._print_Piecewise(expr)

    def _print_Abs(self, expr: sp.Abs, exp: str | None = None) -> str:
        """|x − μ|, not |μ − x|."""
        if expr.args[0].coeff(X).is_negative:
            expr = sp.Abs(-expr.args[0], evaluate=False)
        return super()._print_Abs(expr, exp)

    def _print_Relational(self, expr: sp.Rel) -> str:
        return super()._print_Relational(expr.reversed if expr.rhs == X else expr)

    def _print_Pow(self, expr: sp.Pow) -> str:
        """For a symbol that stands for σ², whose own square would have two superscripts."""
        name = self._settings["symbol_names"].get(expr.base, "")
        if not (name.endswith("^{2}") and expr.exp.is_Rational) or expr.exp == -1:
            return super()._print_Pow(expr)
        root = sp.Dummy()
        self._settings["symbol_names"] = self._settings["symbol_names"] | {root: name[:-4]}
        return self._print(root ** (2 * expr.exp))

    def _as_ordered_terms(self, expr: sp.Add, order: str | None = None) -> list[sp.Expr]:
        """x − μ, not −μ + x."""
        terms = super()._as_ordered_terms(expr, order)
        return sorted(terms, key=lambda term: term.could_extract_minus_sign())


def _psi(order: sp.Integer, z: sp.Expr) -> sp.Expr:
    return sp.Function(r"\psi" + "'" * int(order))(z)


def _log_gamma(z: sp.Expr) -> sp.Expr:
    return sp.log(sp.factorial(X) if z == X + 1 else sp.gamma(z), evaluate=False)

"""A SymPy expression in LaTeX, in a statistics textbook's notation."""

from collections.abc import Mapping

import sympy as sp

from mle_core.models.compiled import X


def latex(expression: sp.Expr, names: Mapping[sp.Symbol, str] | None = None) -> str:
    """`names` gives the LaTeX for any symbol that has its own."""
    expression = expression.replace(sp.polygamma, _psi).replace(sp.loggamma, _log_gamma)
    expression = expression.xreplace({f: sp.Float(f, 6) for f in expression.atoms(sp.Float)})
    return sp.latex(expression, symbol_names=names or {}, ln_notation=True)


def _psi(order: sp.Integer, z: sp.Expr) -> sp.Expr:
    return sp.Function(r"\psi" + "'" * int(order))(z)


def _log_gamma(z: sp.Expr) -> sp.Expr:
    return sp.log(sp.factorial(X) if z == X + 1 else sp.gamma(z), evaluate=False)

"""Python and R that reproduce the fit of a typed formula."""

import math

import numpy as np
import sympy as sp

from mle_core.fitting import FitResult
from mle_core.inference.grids import possible_interval
from mle_core.inference.surfaces import section
from mle_core.lessons.formula.typed_problem import TypedProblem, solve
from mle_core.models.compiled import X
from mle_core.models.formula.model import FormulaModel
from mle_core.models.formula.proofs import symbol
from mle_core.scripts.writing import Scripts, listed, literal


def formula_scripts(problem: TypedProblem) -> Scripts:
    model, result = solve(problem)
    values = listed(result.sample.values)
    python = f"""from mle_core import fit, from_formula

x = [{values}]
model = from_formula({problem.f!r}, {problem.support!r}, {problem.parameters!r})
result = fit(model, x)
print(result.status, result.reason)
print(result.estimate, result.loglik)
"""
    return Scripts(python, f"x <- c({values})\n{_r_loglik(model)}\n{_r_search(model, result)}\n")


def _r_loglik(model: FormulaModel) -> str:
    places = {symbol(name): sp.Symbol(f"p[{i}]") for i, name in enumerate(model.names, 1)}

    def code(expression: sp.Expr) -> str:
        in_normal_terms = expression.replace(sp.erf, lambda z: 1 - sp.erfc(z)).replace(
            sp.erfc, lambda z: 2 * sp.Function("pnorm")(-z * sp.sqrt(2))
        )
        ready = in_normal_terms.xreplace(places)
        return sp.rcode(ready, user_functions={"pnorm": "pnorm", "loggamma": "lgamma"})

    outside = [
        f"p[{i}] {sign}{'' if end in p.closed_ends else '='} {literal(end)}"
        for i, p in enumerate(model.parameters, 1)
        for sign, end in (("<", p.lower), (">", p.upper))
        if math.isfinite(end)
    ]
    tests = zip(("min(x) <", "max(x) >"), model.ends, strict=True)
    outside += [f"{test} {code(end)}" for test, end in tests if end.free_symbols]
    guard = f"  if ({' || '.join(outside)}) return(-Inf)\n" if outside else ""
    each = code(model.expression)
    total = f"sum({each})" if model.expression.has(X) else f"length(x) * ({each})"
    names = ", ".join(parameter.symbol for parameter in model.parameters)
    return f"loglik <- function(p) {{  # p holds {names}\n{guard}  {total}\n}}"


def _r_search(model: FormulaModel, result: FitResult) -> str:
    if result.theta is None:
        return "# There is no estimate to find: wherever an optimiser stops means nothing."
    lines = [section(result, [name]) for name in model.names]
    near = [possible_interval(line.possible, line.windows()[0], line.centre[0]) for line in lines]
    low, high = near[0]
    if model.parameters[0].whole:
        return (
            f"tried <- seq({math.ceil(low)}, {math.floor(high)})\n"
            "print(tried[which.max(sapply(tried, loglik))])"
        )
    if len(near) == 1 and low < high:
        options = f"maximum = TRUE, tol = {1e-9 * (high - low):.1g}"
        return f"print(optimize(loglik, c({listed([low, high])}), {options}))"
    # The average of points at which the data are possible is one too, and is off any edge.
    start = result.theta + (np.mean(near, axis=1) - result.theta) / len(near)
    scales = ", ".join(f"{(high - low) / 10 or 1:.2g}" for low, high in near)
    return (
        f"start <- c({listed(start)})\n"
        f"control <- list(fnscale = -1, parscale = c({scales}), reltol = 1e-14, maxit = 5000)\n"
        'print(optim(start, loglik, control = control)[c("par", "value")])'
    )

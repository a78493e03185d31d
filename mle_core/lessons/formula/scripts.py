"""Python and R that reproduce the fit of a typed formula."""

from mle_core.lessons.formula.typed_problem import TypedProblem, fitted
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import Scripts


def formula_scripts(problem: TypedProblem, level: float = 0.95) -> Scripts:
    return write_scripts(fitted(problem), level=level, files=False)

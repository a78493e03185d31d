"""Python and R for the race between optimisers, by the rules that the page follows."""

import numpy as np

from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.optimisers.racecourse import Course
from mle_core.scripts import tools
from mle_core.scripts.em import em_step
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    call,
    comment,
    define,
    function,
    joined,
    quoted,
    script,
    vector,
)
from mle_core.search.optimisers import STEPS, Optimiser

_BY_HAND = Scripts(
    """\
def solved(matrix, score):
    sizes = np.sqrt(abs(matrix.diagonal()))
    values = abs(np.linalg.eigvalsh(np.nan_to_num(matrix / np.outer(sizes, sizes))))
    usable = np.isfinite(matrix).all() and values.min() > 1e-9
    return np.linalg.solve(matrix, score) if usable else np.nan * score

def by_hand(par, direction, careful=True):
    # Halve each move until it gains a tenth of what its slope promised, or if not `careful`
    # until it is possible at all.
    rate = 1 / n
    for _ in range(<steps>):
        score = slopes(loglik, par)
        move = direction(par, score, rate)
        if abs(score @ solved(hessian(par), score)) < 1e-10 or not np.isfinite(move).all():
            break
        promise = 0.1 * score @ move if careful else -np.inf
        gains = lambda share: loglik(par + share * move) - loglik(par) > share * promise
        share = next(filter(gains, 0.5 ** np.arange(50)), 0)
        if (abs(share * move) <= 1e-9 * abs(par)).all():
            break
        par, rate = par + share * move, 2 * share * rate
    return par""",
    """\
solved <- function(matrix, score) {
  sizes <- sqrt(abs(diag(matrix)))
  scaled <- matrix / outer(sizes, sizes)
  tryCatch(solve(scaled, score / sizes, tol = 1e-9) / sizes, error = function(fault) NaN * score)
}

by_hand <- function(par, direction, careful = TRUE) {
  # Halve each move until it gains a tenth of what its slope promised, or if not `careful`
  # until it is possible at all.
  rate <- 1 / n
  for (taken in 1:<steps>) {
    score <- c(slopes(loglik, par))
    move <- direction(par, score, rate)
    if (isTRUE(abs(sum(score * solved(hessian(par), score))) < 1e-10)) break
    if (!all(is.finite(move))) break
    promise <- if (careful) 0.1 * sum(score * move) else -Inf
    gains <- function(share) loglik(par + share * move) - loglik(par) > share * promise
    share <- c(Find(gains, 0.5^(0:49)), 0)[1]
    if (all(abs(share * move) <= 1e-9 * abs(par))) break
    par <- par + share * move; rate <- 2 * share * rate
  }
  par
}""",
)


def _stepping(move: str, careful: bool = True) -> Scripts:
    reckless = "" if careful else ("careful=False", "careful = FALSE")
    return call("by_hand", "start", function("par, score, rate", move), reckless)


_LIBRARY = Scripts(
    "optimize.minimize(\n"
    '    lambda par: -loglik(par), start, method="<method>",\n'
    '    options={"maxiter": <steps>},<slopes>\n).x',
    "optim(\n"
    "  start, function(par) -loglik(par),\n"
    "  function(par) { score <- slopes(loglik, par); -ifelse(is.finite(score), score, 0) },\n"
    '  method = "<method>", control = list(parscale = step, reltol = 1e-12)\n)$par',
)
_RUNS = {
    Optimiser.GRADIENT: _stepping("rate * score"),
    Optimiser.NEWTON: _stepping("solved(-hessian(par), score)", careful=False),
    Optimiser.SCORING: _stepping("solved(information(par), score)"),
    Optimiser.EM: _stepping("em_step(par) - par", careful=False),
    Optimiser.BFGS: _LIBRARY.filled(
        method="BFGS", steps=STEPS, slopes=" jac=lambda par: -slopes(loglik, par),"
    ),
    Optimiser.NELDER_MEAD: _LIBRARY.filled(method="Nelder-Mead", steps=STEPS + 1, slopes=""),
}  # fmt: skip
_REPORT = Scripts(
    """\
def report(title, run):
    par = run(start) if loglik(start) > -np.inf else start
    print(title, "ends at", *par, "loglik", loglik(par))
    if np.isfinite(hessian(par)).all():
        print("  |score|", np.linalg.norm(slopes(loglik, par)), end=" ")
        print("eigenvalues", *np.linalg.eigvalsh(hessian(par)))""",
    """\
report <- function(title, run) {
  par <- if (loglik(start) > -Inf) run(start) else start
  cat(title, "ends at", par, "loglik", loglik(par), "\\n")
  if (all(is.finite(hessian(par)))) {
    cat("  |score|", sqrt(sum(slopes(loglik, par)^2)), "")
    cat("eigenvalues", rev(eigen(hessian(par), symmetric = TRUE)$values), "\\n")
  }
}""",
)
_MAP = Scripts(
    """\
across, up = np.linspace(<across>), np.linspace(<up>)
starts = [np.array([a, b, *start[2:]]) for a in across for b in up]
logliks = np.array([loglik(<run>(each)) for each in starts if loglik(each) > -np.inf])
print("share of starts that reach the maximum", np.mean(logliks > <top>))""",
    """\
grid <- expand.grid(seq(<across>), seq(<up>))
starts <- Map(function(a, b) c(a, b, start[-(1:2)]), grid[[1]], grid[[2]])
starts <- Filter(function(each) loglik(each) > -Inf, starts)
logliks <- sapply(starts, function(each) loglik(<run>(each)))
cat("share of starts that reach the maximum", mean(logliks > <top>), "\\n")""",
)
_LINE = Scripts("<low>, <high>, <count>", "<low>, <high>, length.out = <count>")


def _map(course: Course, run: str, count: int, top: float) -> Scripts:
    cells = course.cells(count)
    across, up = (
        _LINE.filled(low=float(each.min()), high=float(each.max()), count=count) for each in cells.T
    )
    grid = _MAP.filled(across=across, up=up, run=run, top=round(top - 1e-5, 7))
    return joined(comment("Now from every start on the map, which takes some minutes."), grid)


@np.errstate(all="ignore")
def optimiser_scripts(
    problem: ModelAndData,
    optimisers: tuple[Optimiser, ...],
    start: tuple[float, ...],
    cells: int = 0,
) -> Scripts:
    """`cells` is the number of starts along each side of a map over two parameters."""
    result = problem.fit()
    likelihood, listing = result.likelihood, listing_of(result.likelihood)
    informed = likelihood.information(result.anchor) is not None
    parts: list[Piece] = []
    for optimiser in optimisers:
        name = optimiser.name.lower()
        if optimiser is Optimiser.SCORING and not informed:
            parts.append(comment("With no Fisher information, scoring cannot take a step."))
            continue
        needs = listing.expectation(result.anchor) if optimiser is Optimiser.SCORING else ""
        needs = em_step(listing) if optimiser is Optimiser.EM else needs
        run = define(name, "start", gives=_RUNS[optimiser])
        parts += [needs, run, f"report({quoted(str(optimiser))}, {name})"]
        if cells and result.top is not None:
            parts.append(_map(Course(problem), name, cells, result.top))
    notes = (
        "Slopes here are differences, where the page's are exact. So a run that wanders far, or "
        "meets a cliff or a corner, may end elsewhere."
    )
    in_r = comment("R's BFGS and Nelder-Mead take other paths than SciPy's, which the page uses.")
    by_hand = set(optimisers) - {Optimiser.BFGS, Optimiser.NELDER_MEAD}
    return script(
        f"Climb in {', '.join(result.free)} from the start, and judge each ending. {notes}",
        ("", in_r),
        listing.data(),
        listing.loglik(),
        joined(
            assign("start", vector(start)), assign("n", likelihood.size), tools.step_line(result)
        ),
        tools.SLOPES,
        tools.HESSIAN,
        _BY_HAND.filled(steps=STEPS) if by_hand else "",
        _REPORT,
        *parts,
    )

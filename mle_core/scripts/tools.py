"""What scripts do with any `loglik(par)`: differentiate it and invert its tests."""

import math
from collections.abc import Callable

import numpy as np

from mle_core.fitting import FitResult
from mle_core.inference.hypotheses import Interval
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    both,
    call,
    define,
    entry,
    function,
    joined,
    row,
    vector,
)

SLOPES = Scripts(
    """\
def slopes(f, par, share=1e-4):
    # The derivative of f in each parameter, by central differences.
    return np.array([(f(par + h) - f(par - h)) / (2 * h.sum()) for h in np.diag(share * step)])""",
    """\
slopes <- function(f, par, share = 1e-4) {
  # The derivative of f in each parameter, by central differences: a column each.
  nudges <- diag(share * step, length(step))
  rbind(apply(nudges, 1, function(h) (f(par + h) - f(par - h)) / (2 * sum(h))))
}""",
)
_SCORE = function("p", "slopes(loglik, p, 0.005)")
HESSIAN = define("hessian", "par", gives=call("slopes", _SCORE, "par, 0.005"))
VARIANCES = Scripts(
    """\
def variances(matrix):
    # The diagonal of an information matrix's inverse.
    usable = np.isfinite(matrix).all() and np.linalg.slogdet(matrix)[0] > 0
    return np.linalg.inv(matrix).diagonal() if usable else np.nan * step""",
    """\
variances <- function(matrix) {
  # The diagonal of an information matrix's inverse.
  tryCatch(diag(chol2inv(chol(matrix))), error = function(fault) NaN * step)
}""",
)
_MOST_CORRELATED = 1e3
_ALONG_A_RIDGE = Scripts(
    """\
def ridge_moves(par):
    # The peak is a narrow ridge, so turn and stretch the moves until each is one standard
    # error long.
    moves = np.diag(step)
    for _ in range(3):
        along = lambda z: loglik(par + z / step @ moves)
        hessian = slopes(lambda z: slopes(along, z, 0.005), 0 * step, 0.005)
        values, vectors = np.linalg.eigh(hessian * np.outer(step, step))
        moves = (vectors / np.sqrt(abs(values))).T @ moves
    return moves

def covariance(par):
    # The inverse of minus the Hessian.
    moves = ridge_moves(par)
    return moves.T @ moves""",
    """\
ridge_moves <- function(par) {
  # The peak is a narrow ridge, so turn and stretch the moves until each is one standard
  # error long.
  moves <- diag(step)
  for (round in 1:3) {
    along <- function(z) loglik(par + c((z / step) %*% moves))
    hessian <- slopes(function(z) slopes(along, z, 0.005), 0 * step, 0.005)
    spectrum <- eigen(hessian * outer(step, step), symmetric = TRUE)
    moves <- (t(spectrum$vectors) / sqrt(abs(spectrum$values))) %*% moves
  }
  moves
}

covariance <- function(par) {
  # The inverse of minus the Hessian.
  crossprod(ridge_moves(par))
}""",
)
INTERVAL = Scripts(
    """\
def interval(statistic, cut, inside, stride):
    # Walk out from two accepted values until the test rejects, then solve for each end.
    excess = lambda value: min(np.nan_to_num(statistic(value)), 1e6) - cut
    def end(value, stride):
        for _ in range(28):
            if excess(value + stride) > 0:
                return optimize.brentq(excess, value, value + stride, xtol=1e-8 * abs(stride))
            value, stride = value + stride, 1.5 * stride
        return stride * np.inf
    return end(inside[0], -stride), end(inside[1], stride)""",
    """\
interval <- function(statistic, cut, inside, stride) {
  # Walk out from two accepted values until the test rejects, then solve for each end.
  excess <- function(value) min(max(statistic(value), 0, na.rm = TRUE), 1e6) - cut
  end <- function(value, stride) {
    for (walked in 1:28) {
      if (excess(value + stride) > 0) {
        return(uniroot(excess, c(value, value + stride), tol = 1e-8 * abs(stride))$root)
      }
      value <- value + stride; stride <- 1.5 * stride
    }
    stride * Inf
  }
  c(end(inside[1], -stride), end(inside[2], stride))
}""",
)


def chi_squared_cut(level: float, df: int = 1, times: float = 1.0) -> Scripts:
    cut = Scripts("stats.chi2.ppf(<level>, <df>)", "qchisq(<level>, <df>)")
    return joined("" if times == 1 else times, cut.filled(level=level, df=df), by=" * ")


def p_value(df: int = 1, times: float = 1.0) -> Scripts:
    tail = Scripts("stats.chi2.sf(<of>, <df>)", "pchisq(<of>, <df>, lower.tail = FALSE)")
    return tail.filled(of=joined("statistic", "" if times == 1 else times, by=" / "), df=df)


def eigenvalues(matrix: Piece) -> Scripts:
    """Ascending, as items to `show`."""
    return Scripts("*np.linalg.eigvalsh(<of>)", "rev(eigen(<of>, TRUE)$values)").filled(of=matrix)


def twice_drop(place: Piece, value: str = "value", near: Piece = "mle") -> Scripts:
    """The likelihood-ratio statistic for one parameter's value."""
    return both("2 * (loglik(mle) - loglik(<at>))").filled(at=call("refit", place, value, near))


def profile_ends(place: Piece, cut: Piece, inside: Piece, stride: str = "step") -> Scripts:
    own = both(f"{stride}[<i>]").filled(i=place)
    return call("interval", function("value", twice_drop(place)), cut, inside, own)


def is_a_ridge(result: FitResult) -> bool:
    if result.hessian is None or result.covariance is None:
        return False
    sizes = np.sqrt(-result.hessian.diagonal())
    return bool(np.linalg.cond(result.hessian / np.outer(sizes, sizes)) > _MOST_CORRELATED)


@np.errstate(all="ignore")
def hessian(result: FitResult) -> Scripts:
    """`hessian(par)`. On or beside an edge, differences must look inwards."""
    loglik, at = result.likelihood.loglik_at, np.array(result.anchor)[result.likelihood.free]
    nudges, inwards = 0.02 * np.diag(steps(result)), np.zeros(len(at))
    for _ in range(8):  # in a slanted corner, it takes a longer move to make room
        moves = [h for h in (*nudges, *-nudges) if not loglik(at + inwards + 0.6 * h) > -np.inf]
        if not moves:
            break
        inwards = 2 * inwards - np.sum(moves, axis=0)
    if not np.any(inwards):
        return HESSIAN
    shift = assign("inwards", vector(np.ravel(inwards)), "extrapolate from just inside the edge")
    inside = call("slopes", _SCORE, "par + times * inwards, 0.005")
    lines = shift, assign("inside", function("times", inside))
    return define("hessian", "par", *lines, gives="3 * inside(1) - 3 * inside(2) + inside(3)")


def covariance(result: FitResult) -> Scripts:
    """`covariance(par)`, the inverse of the observed information."""
    if is_a_ridge(result):
        return _ALONG_A_RIDGE
    inverse = "np.linalg.inv(-hessian(par))", "chol2inv(chol(-hessian(par)))"
    note = "The inverse of the observed information, which is minus the Hessian."
    return joined(hessian(result), define("covariance", "par", gives=inverse, note=note), by="\n\n")


def place_of(index: int) -> Piece:
    return str(index), str(index + 1)


def units(result: FitResult) -> list[float]:
    """A size for each free parameter: its own, or the likelihood's scale for a location."""
    likelihood = result.likelihood
    sizes = zip(likelihood.parameters, result.anchor, likelihood.step_scales, strict=True)
    return [
        float(scale if parameter.lower == -math.inf else abs(value)) or 1.0
        for parameter, value, scale in sizes
        if parameter.name in result.free
    ]


def steps(result: FitResult) -> list[float]:
    """For each free parameter, a power of ten over which ℓ changes a little."""
    sizes = 0.3 * np.array(units(result))
    if result.hessian is not None and result.covariance is not None:
        widths = (-result.hessian.diagonal()) ** -0.5
        sizes = np.where(widths > 0, widths, sizes)  # an infinite curvature gives no width
    ranges = [each.upper - each.lower for each in map(result.likelihood.parameter, result.free)]
    sizes = np.clip(np.minimum(sizes, ranges), np.finfo(float).tiny, np.finfo(float).max)
    return [float(f"1e{math.floor(math.log10(size))}") for size in sizes]


def step_line(result: FitResult) -> Scripts:
    return assign("step", vector(steps(result)), "a small change in each parameter")


def accepted(result: FitResult, name: str, ends: Callable[[], Interval]) -> Piece:
    """Two values from which to walk out to an interval's `ends`: the estimate, if that serves."""
    if result.covariance is not None and len(result.peaks) < 2:
        return row(*[entry("mle", result.free.index(name))] * 2)
    low, high = ends()
    inset = min(0.02 * (high - low), steps(result)[result.free.index(name)])
    inside = [end for end in (low + inset, high - inset) if math.isfinite(end)]
    inside = inside or [result.anchor[result.likelihood.names.index(name)]]
    digits = 1 - math.floor(math.log10(inset)) if inset else 300
    return row(round(inside[0], digits), round(inside[-1], digits))

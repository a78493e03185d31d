"""What scripts do with any `loglik(par)`: climb it, differentiate it and invert its tests."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from mle_core.draws import Draws
from mle_core.fitting import FitResult, Status
from mle_core.inference.hypotheses import Interval
from mle_core.models import Parameter
from mle_core.numerics.arrays import Array, Mask
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    both,
    call,
    comment,
    define,
    entry,
    function,
    joined,
    row,
    vector,
)
from mle_core.search.maximise import maximise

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
_ONE_AT_A_TIME = Scripts(
    "moves = np.delete(np.diag(step), held, axis=0)",
    "moved <- function(z) replace(par, free, par[free] + step[free] * z)",
)
_WITH_THE_RIDGE = Scripts(
    """\
# Turn the ridge's moves so that only the first few change what is held, and use the rest.
    order = [*held, *np.delete(np.arange(len(par)), held)]
    moves = np.linalg.qr(ridge[:, order], mode="r")[len(held):, np.argsort(order)]""",
    """\
# Turn the ridge's moves so that only the first few change what is held, and use the rest.
  moves <- qr.R(qr(ridge[, c(held, free)], tol = 0))[, order(c(held, free))]
  moved <- function(z) par + c(c(0 * held, z) %*% moves)""",
)
_CLIMB = Scripts(
    """\
def <name>(par, held=[]):
    # The nearest peak, moving every parameter whose place is not in `held`.
    <moves>
    k = len(moves)
    for _ in range(<rounds> if k and loglik(par) > -np.inf else 0):
        cost = lambda z: -loglik(par + z @ moves) if abs(z).max() < 1e5 else np.inf
        options = <options>
        par = par + optimize.minimize(cost, np.zeros(k), <method>, options=options).x @ moves
    return par""",
    """\
<name> <- function(par, held = c()) {
  # The nearest peak, moving every parameter whose place is not in `held`.
  free <- setdiff(seq_along(par), held)
  <moves>
  cost <- function(z) min(if (max(abs(z)) < 1e5) -loglik(moved(z)), 1e35)  # optim needs it finite
  control <- <options>
  if (length(free) && loglik(par) > -Inf) for (round in 1:<rounds>) {
    par <- moved(optim(0 * free, cost, <method>, control = control)$par)
  }
  par
}""",
)
_SIMPLEX = _CLIMB.filled(
    name="<name>",
    rounds="<rounds>",
    moves="<moves>",
    method='method="Nelder-Mead"',
    options=(
        "dict(initial_simplex=np.eye(k + 1, k), xatol=1e-6, maxfev=2000)",
        "list(parscale = 0 * free + 7.3, reltol = 1e-15, maxit = 2000)",
    ),
)
_BFGS = _CLIMB.filled(
    name="<name>",
    rounds="<rounds>",
    moves="<moves>",
    method=('method="BFGS", jac="3-point"', 'method = "BFGS"'),
    options=("dict(gtol=1e-6)", "list(reltol = 1e-15, maxit = 2000)"),
)
_IN_STEPS = Scripts(
    """\
def climb(par, held=[]):
    # Try each discrete parameter's neighbouring values, for as long as one of them is better.
    places, par = <places>, glide(par, [*<places>, *held])
    for _ in range(500):
        best = par
        for place, values in zip(places, [<values>]):
            for value in [] if place in held else values:
                tried = glide(np.where(np.arange(len(par)) == place, value, par), [*places, *held])
                best = tried if loglik(tried) > loglik(best) + 1e-10 else best
        if best is par:
            break
        par = best
    return par""",
    """\
climb <- function(par, held = c()) {
  # Try each discrete parameter's neighbouring values, for as long as one of them is better.
  places <- <places>; par <- glide(par, c(places, held))
  for (round in 1:500) {
    best <- par
    for (k in which(!places %in% held)) for (value in list(<values>)[[k]]) {
      tried <- glide(replace(par, places[k], value), c(places, held))
      if (loglik(tried) > loglik(best) + 1e-10) best <- tried
    }
    if (identical(best, par)) break
    par <- best
  }
  par
}""",
)
_MOST_FOR_A_SIMPLEX = 3
_UNLESS_BEATEN = Scripts(
    "mle = climb(mle) if loglik(climb(mle)) > loglik(mle) + 1e-9 else mle",
    "if (loglik(climb(mle)) > loglik(mle) + 1e-9) mle <- climb(mle)",
)
_REFIT = Scripts(
    """\
def refit(i, value, near, held=[]):
    # The best parameters with the i-th set to `value`.
    return <climb>np.where(np.arange(len(near)) == i, value, near), [i, *held])""",
    """\
refit <- function(i, value, near, held = c()) {
  # The best parameters with the i-th set to `value`.
  <climb>replace(near, i, value), c(i, held))
}""",
)
_REFIT_ON_A_RIDGE = Scripts(
    """\
def refit(i, value, near, held=[]):
    # The best parameters with the i-th set to `value`. The others start by following the ridge.
    start = np.where(np.arange(len(near)) == i, value, near)
    lean = ridge[:, i] @ ridge
    along = near + lean / lean[i] * (value - near[i])
    return <climb>start if held or loglik(start) > loglik(along) else along, [i, *held])""",
    """\
refit <- function(i, value, near, held = c()) {
  # The best parameters with the i-th set to `value`. The others start by following the ridge.
  start <- replace(near, i, value)
  lean <- c(ridge[, i] %*% ridge)
  along <- near + lean / lean[i] * (value - near[i])
  <climb>if (length(held) || loglik(start) > loglik(along)) start else along, c(i, held))
}""",
)
_FROM_INSIDE = Scripts(
    """\
def climb_from(near, goal, held):
    # The parameters limit each other, so `goal` may be impossible until the free ones make room.
    # Approach it from `near`, trying them in scattered places.
    par, places = np.array(near, float), np.arange(len(goal))
    for k in range(1000 if loglik(goal) == -np.inf else 0):
        share = 0.5 ** (k % 8)
        size = share * abs((goal - par) / step)[held].max()
        tried = par + size * step * np.tan(k**2 * (places + 1))
        tried[held] = (goal + (1 - share) * (par - goal))[held]
        if loglik(tried) > -np.inf:
            par = tried
            if share == 1:
                return climb(par, held)
    return climb(goal, held)""",
    """\
climb_from <- function(near, goal, held) {
  # The parameters limit each other, so `goal` may be impossible until the free ones make room.
  # Approach it from `near`, trying them in scattered places.
  par <- near
  if (loglik(goal) == -Inf) for (k in 0:999) {
    share <- 0.5^(k %% 8)
    size <- share * max(abs((goal - par) / step)[held])
    tried <- par + size * step * tan(k^2 * seq_along(goal))
    tried[held] <- (goal + (1 - share) * (par - goal))[held]
    if (loglik(tried) > -Inf) {
      par <- tried
      if (share == 1) return(climb(par, held))
    }
  }
  climb(goal, held)
}""",
)
_IN_STAGES = Scripts(
    """\
def climb_from(near, goal, held):
    # The parameters limit each other, and a climb would stall beside that edge. So head for
    # `goal` in stages that each lose little height, and climb after each.
    par, left, move = near, 1, goal - near
    for _ in range(30):
        share = left
        while share > 1e-9 and loglik(par + share * move) < loglik(par) - 4:
            share /= 2
        if share == left:
            break
        par, left = climb(par + share * move, held), left - share
    return climb(par + left * move, held)""",
    """\
climb_from <- function(near, goal, held) {
  # The parameters limit each other, and a climb would stall beside that edge. So head for
  # `goal` in stages that each lose little height, and climb after each.
  par <- near; left <- 1; move <- goal - near
  for (stage in 1:30) {
    share <- left
    while (share > 1e-9 && loglik(par + share * move) < loglik(par) - 4) share <- share / 2
    if (share == left) break
    par <- climb(par + share * move, held); left <- left - share
  }
  climb(par + left * move, held)
}""",
)
FROM_EACH_VALUE = Scripts(
    """\
def highest(par):
    # There may be several peaks, so climb from `par` or a value, whichever is the best start.
    return climb(max([par, *np.add.outer(x, 0 * par)], key=loglik))""",
    """\
highest <- function(par) {
  # There may be several peaks, so climb from `par` or a value, whichever is the best start.
  starts <- c(list(par), lapply(x, function(each) each + 0 * par))
  climb(starts[[which.max(sapply(starts, loglik))]])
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


def _is_a_ridge(result: FitResult) -> bool:
    if result.hessian is None or result.covariance is None:
        return False
    sizes = np.sqrt(-result.hessian.diagonal())
    return bool(np.linalg.cond(result.hessian / np.outer(sizes, sizes)) > _MOST_CORRELATED)


def _follows_slopes(result: FitResult) -> bool:
    return result.covariance is not None and len(result.free) > _MOST_FOR_A_SIMPLEX


def _turns_its_moves(result: FitResult) -> bool:
    """Along the axes, R's BFGS stops short even of a peak that is only mildly slanted."""
    return _is_a_ridge(result) or _follows_slopes(result)


@np.errstate(all="ignore")
def _limit_each_other(result: FitResult) -> bool:
    """Whether one parameter has values that are possible only if another moves too."""
    likelihood, count = result.likelihood, len(result.free)

    def possible(points: Array) -> Mask:
        if likelihood.has_cliffs:
            return likelihood.thinned(200).loglik_at(points) > -np.inf
        return np.logical_and(
            likelihood.contains(likelihood.theta_at(points)), [True] * len(points)
        )

    centre, shares = np.take(result.anchor, likelihood.free), Draws(0).uniform(2, 1000, count)
    moves = (2 * shares[0] - 1) * 10 ** (1 - 3 * shares[1])
    sizes = [
        units(result),
        *([list(errors.values())] if (errors := result.standard_errors) else []),
    ]
    points = centre + np.vstack([moves * each for each in sizes])
    points = points[possible(points)]
    alone = (np.where(own, points, centre) for own in np.eye(count, dtype=bool))
    return count > 1 and len(points) > 0 and not all(possible(each).all() for each in alone)


def meets_a_wall(result: FitResult, level: float) -> bool:
    """Whether a profile ends where two or more free parameters are pressed against an edge.

    A simplex cannot slide along a slanted edge, so it would stop short.
    """
    if len(result.free) < 3 or not _limit_each_other(result):
        return False
    return any(
        maximise(result.likelihood.holding({name: end})).status is Status.BOUNDARY
        for name in result.free
        for end in result.interval(name, level)
        if result.likelihood.parameter(name).contains(end)
    )


def refit(result: FitResult, at_summit: bool = True) -> Scripts:
    """`at_summit`, it may rely on what `summit` sets."""
    method = _REFIT_ON_A_RIDGE if at_summit and _turns_its_moves(result) else _REFIT
    if not _limit_each_other(result):
        return method.filled(climb="climb(")
    approach = _IN_STAGES if _follows_slopes(result) else _FROM_INSIDE
    return joined(approach, method.filled(climb="climb_from(near, "), by="\n\n")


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
    if _is_a_ridge(result):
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


def climb(result: FitResult, at_summit: bool = True) -> Scripts:
    """`at_summit`, it may rely on what `summit` sets."""
    method = _BFGS if _follows_slopes(result) else _SIMPLEX
    moves = _WITH_THE_RIDGE if at_summit and _turns_its_moves(result) else _ONE_AT_A_TIME
    # A simplex stalls at a corner, so there it is started afresh several times.
    rounds = 5 if len(result.free) > 1 and not result.likelihood.smooth else 1
    if not (discrete := discrete_in(result)):
        return method.filled(name="climb", moves=moves, rounds=rounds)
    places = [result.free.index(each.name) for each in discrete]
    values = (
        row(*each.values or (joined(entry("par", at), by, by=" ") for by in ("- 1", "+ 1")))
        for each, at in zip(discrete, places, strict=True)
    )
    stepping = _IN_STEPS.filled(places=row(*map(place_of, places)), values=joined(*values, by=", "))
    return joined(method.filled(name="glide", moves=moves, rounds=1), stepping, by="\n\n")


def discrete_in(result: FitResult) -> list[Parameter]:
    return result.likelihood.free_discrete(result.likelihood.fixed)


def rough(result: FitResult, theta: Sequence[float]) -> Scripts:
    """`theta`'s free values, rounded as far as leaves the data about as likely."""
    likelihood, sizes = result.likelihood, steps(result)
    exact = np.array(theta)[likelihood.free]
    near = np.array(
        [
            round(float(at), 1 - round(math.log10(size)))
            for at, size in zip(exact, sizes, strict=True)
        ]
    )
    fair = likelihood.smooth and likelihood.loglik_at(near) > likelihood.loglik_at(exact) - 1
    if result.status is Status.BOUNDARY and _limit_each_other(result):
        fair = False  # a simplex cannot slide along a slanted edge
    return vector(near if fair else exact)


def summit(result: FitResult) -> Scripts:
    """Lines that set `mle`, or with no maximum a point at which ℓ has levelled off."""
    note = "Climb from near the highest peak: other starts may find lower ones."
    if result.estimate is None:
        note = "There is no maximum: this climb ends where the log-likelihood has levelled off."
    found = call("climb", rough(result, result.anchor))
    if result.status is Status.NOT_UNIQUE:
        anchor = vector(np.array(result.anchor)[result.likelihood.free])
        return joined(assign("mle", anchor, "one of many maxima"), _UNLESS_BEATEN)
    lines = comment(note), assign("mle", found)
    if not _turns_its_moves(result):
        return joined(*lines)
    root = "np.linalg.cholesky(covariance(mle)).T", "chol(covariance(mle))"
    turned = "ridge_moves(mle)" if _is_a_ridge(result) else root
    unturned = assign("ridge", ("np.diag(step)", "diag(step)"), "until its direction is known")
    return joined(unturned, *lines, assign("ridge", turned, "moves one standard error long"))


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

"""How scripts find a peak of any `loglik(par)`, with some parameters held or none."""

import math
from collections.abc import Sequence

import numpy as np

from mle_core.draws import Draws
from mle_core.fitting import FitResult, Status
from mle_core.models import Parameter
from mle_core.numerics.arrays import Array, Mask
from mle_core.scripts.tools import is_a_ridge, place_of, steps, units
from mle_core.scripts.writing import (
    Scripts,
    assign,
    call,
    comment,
    entry,
    joined,
    row,
    vector,
)
from mle_core.search.maximise import maximise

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


def _follows_slopes(result: FitResult) -> bool:
    return result.covariance is not None and len(result.free) > _MOST_FOR_A_SIMPLEX


def _turns_its_moves(result: FitResult) -> bool:
    """Along the axes, R's BFGS stops short even of a peak that is only mildly slanted."""
    return is_a_ridge(result) or _follows_slopes(result)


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
    turned = "ridge_moves(mle)" if is_a_ridge(result) else root
    unturned = assign("ridge", ("np.diag(step)", "diag(step)"), "until its direction is known")
    return joined(unturned, *lines, assign("ridge", turned, "moves one standard error long"))

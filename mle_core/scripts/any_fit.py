"""Python and R that check any fit, using SciPy or base R alone."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np
import sympy as sp

from mle_core.fitting import FitResult, Status
from mle_core.inference.report import MOST_PROFILED
from mle_core.models.truncation import TruncatedLikelihood
from mle_core.numerics.arrays import Array
from mle_core.scripts import climbing, tools
from mle_core.scripts.formulas import identifier, written
from mle_core.scripts.goodness import goodness_lines
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.listing import is_too_long
from mle_core.scripts.tools import units
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    array,
    assign,
    call,
    comment,
    define,
    each_of,
    entry,
    joined,
    quoted,
    script,
    show,
    vector,
)
from mle_core.search.coordinates import Coordinates
from mle_core.search.newton import ascend
from mle_core.search.profile import profile

_LOST_IN_ROUNDING = 1e15  # a shape so large leaves ℓ no digits
_FAR = 10.0  # in a logarithm
_WALD = Scripts(
    "*(mle[<i>] + stats.norm.ppf(0.5 + <level> / 2) * errors[<i>] * np.array([-1, 1]))",
    "mle[<i>] + qnorm(0.5 + <level> / 2) * errors[<i>] * c(-1, 1)",
)
_EIGENVALUES = Scripts(
    'print("eigenvalues of the Hessian", *-1 / np.linalg.eigvalsh(covariance(mle)))',
    'cat("eigenvalues of the Hessian", -1 / rev(eigen(covariance(mle))$values), "\\n")',
)


def _paths_to_limit(result: FitResult) -> Iterator[Array]:
    """Rows of parameters: straight to the limit, along the ridge that leads there, or uphill."""
    likelihood, limit = result.likelihood, result.limit or {}
    shares = 4.0 ** -np.arange(4)
    path = np.tile(result.anchor, (len(shares), 1))
    escaping = {}
    for index, unit in zip(likelihood.free, units(result), strict=True):
        parameter, start = likelihood.parameters[index], result.anchor[index]
        end = limit.get(parameter.name, start)
        if parameter.contains(end):
            path[:, index] = end
        elif end == math.inf and parameter.lower == 0 and start > _LOST_IN_ROUNDING:
            path[:, index] = 1 / shares
        elif math.isinf(end):
            path[:, index] = start + math.copysign(unit, end) * (1 / shares - 1) / 4
        else:
            # An anchor within rounding of the limit leaves no way to go.
            gap = start - end if abs(start - end) > 1e-20 else math.copysign(0.5, start - end)
            path[:, index] = end + gap * shares
        if not parameter.contains(end):
            escaping[parameter.name] = path[:, index]
    if not (escaping and np.all(likelihood.contains(path.T))):  # the edge is a joint one
        ends = np.array(
            [limit.get(*pair) for pair in zip(likelihood.names, result.anchor, strict=True)]
        )
        path = ends + shares[:, None] * (result.anchor - ends)
    yield path
    for name, values in escaping.items():
        best = profile(result.likelihood, {name: values}, result.anchor).theta
        yield np.column_stack(np.broadcast_arrays(*best))
    if likelihood.smooth:
        start_at, space = np.array([result.anchor]), (likelihood.parameters, likelihood.free)
        climbs = (
            ascend(lambda at, _: likelihood.derivatives(at.T), start_at, *space, steps).theta
            for steps in (0, 2, 4, 6)
        )
        yield np.vstack([*climbs])


@np.errstate(all="ignore")
def _way_up(result: FitResult) -> list[list[float]]:
    """The free parameters at a few points, each with a higher ℓ than the one before."""
    longest = np.array([result.anchor])
    for path in _paths_to_limit(result):
        logliks = result.likelihood.loglik(path.T)
        rising = path[logliks > np.maximum.accumulate(np.append(-np.inf, logliks[:-1]))]
        longest = max(longest, rising, key=len)
        if len(longest) == len(path):
            break
    return longest[:, result.likelihood.free].tolist()


def _reported(names: Sequence[str], regular: bool = True) -> Scripts:
    errors = assign(
        "errors", ("np.sqrt(covariance(mle).diagonal())", "sqrt(diag(covariance(mle)))")
    )
    lines = (
        show(quoted(name), entry("mle", i), *('"standard error"', entry("errors", i)) * regular)
        for i, name in enumerate(names)
    )
    return joined(
        *[errors] * regular, *lines, show('"loglik"', "loglik(mle)"), *[_EIGENVALUES] * regular
    )


def _irregular_curvature(result: FitResult) -> list[Piece]:
    """The Hessian's eigenvalues on a ridge or an edge."""
    if result.eigenvalues is None:
        return []
    shown = show('"eigenvalues of the Hessian"', tools.eigenvalues("hessian(mle)"))
    return [tools.SLOPES, tools.hessian(result), shown]


def _estimates(result: FitResult) -> list[Piece]:
    regular = result.covariance is not None
    return [
        tools.step_line(result),
        climbing.climb(result),
        *([tools.SLOPES, tools.covariance(result)] if regular else []),
        joined(climbing.summit(result), _reported(result.free, regular)),
        *([] if regular else _irregular_curvature(result)),
    ]


def rewritten(
    new: Mapping[sp.Symbol, sp.Expr], old: Mapping[sp.Symbol, sp.Expr], errors: Array
) -> Scripts:
    """A regular fit again in `new` parameters, each a formula in the `old`, and the other way.

    `errors` are their rough sizes. From here on, `loglik`, `mle` and `step` are theirs.
    """

    def conversion(name: str, given: Iterable[sp.Symbol], wanted: Iterable[sp.Expr]) -> Scripts:
        lines = (assign(identifier(each.name), entry("par", at)) for at, each in enumerate(given))
        return define(name, "par", *lines, gives=array(*map(written, wanted)))

    return joined(
        comment(f"The same likelihood, in {', '.join(map(str, new))}."),
        conversion("to_new", old, new.values()),
        conversion("to_old", new, old.values()),
        assign("old_loglik", "loglik"),
        define("loglik", "par", gives="old_loglik(to_old(par))"),
        joined(
            assign("mle", "to_new(mle)"),
            assign("step", vector(float(f"{each / 3:.0e}") for each in errors)),
            _reported([*map(str, new)]),
        ),
        by="\n\n",
    )


def is_profiled(result: FitResult) -> bool:
    """Whether one climb from the estimate can be trusted to find the profile."""
    likelihood = result.likelihood
    lone = result.status is not Status.LOCAL_ONLY and len(result.peaks) < 2
    lone &= result.status is not Status.NOT_UNIQUE or not likelihood.smooth
    few = len(result.free) <= MOST_PROFILED and not climbing.discrete_in(result)
    return few and (lone or len(result.free) == 1)


@np.errstate(all="ignore")
def _runs_off(result: FitResult, level: float) -> bool:
    """Whether truncation leaves a long, bent ridge, on which a script would stop at a false end."""
    likelihood = result.likelihood
    if not isinstance(likelihood, TruncatedLikelihood) or len(result.free) == 1:
        return False
    space = Coordinates([likelihood.parameter(name) for name in result.free])
    centre = np.take(result.anchor, likelihood.free)
    ends = np.transpose([result.interval(name, level) for name in result.free])
    reach = np.abs(space.distance(centre, ends))
    endless = ~np.isfinite(reach)  # a climb can follow one parameter alone to the end of its range
    return endless.any(axis=0).sum() > 1 or bool(((reach > _FAR) & space.bounded & ~endless).any())


def _intervals(result: FitResult, level: float) -> list[Piece]:
    lines, regular = [], result.covariance is not None
    profiled = is_profiled(result) and not (
        _runs_off(result, level) or climbing.meets_a_wall(result, level)
    )
    for index, name in enumerate(result.free):
        i = tools.place_of(index)
        if regular:
            lines.append(show('"Wald"', quoted(name), _WALD.filled(i=i, level=level)))
        if profiled:
            cut = tools.chi_squared_cut(level, *result.exact_law(name) or ())
            inside = tools.accepted(result, name, partial(result.interval, name, level))
            ends = tools.profile_ends(i, cut, inside, "errors" if regular else "step")
            lines.append(show('"profile"', quoted(name), each_of(ends)))
    if not profiled:
        return [joined(*lines, comment("The profile intervals are beyond so simple a climb."))]
    return [climbing.refit(result), tools.INTERVAL, joined(*lines)]


def _findings(result: FitResult, level: float | None = None) -> list[Piece]:
    """What follows `loglik`: the estimates with any intervals at `level`, or else the way up."""
    if not result.free:
        return [show('"loglik"', "loglik(0)")]
    if result.estimate is not None:
        return [*_estimates(result), *(_intervals(result, level) if level else ())]
    names = "There is no estimate to check. These values of " + ", ".join(result.free)
    lines = (show('"loglik"', call("loglik", vector(point))) for point in _way_up(result))
    parts: list[Piece] = [joined(comment(f"{names} lie on the way up."), *lines)]
    if level and len(result.free) == 1 and result.supremum not in (None, math.inf):
        parts += [tools.step_line(result), climbing.climb(result), climbing.summit(result)]
        parts += _intervals(result, level)
    return parts


def write_scripts(
    result: FitResult,
    *more: Piece,
    record: Sequence[str] = (),
    level: float | None = None,
    files: bool = False,
) -> Scripts:
    """`more` follows the fit, and may use `loglik` and any `mle`.

    `record` says how the data were read. With `files`, many data are read from `DATA_FILE`.
    """
    listing = listing_of(result.likelihood)
    return script(
        f"Maximum likelihood. {result.reason}",
        "\n".join(map(comment, record)),
        listing.data(files and is_too_long(listing.columns)),
        listing.loglik(),
        *_findings(result, level),
        goodness_lines(result, listing),
        *more,
    )

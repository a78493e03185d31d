"""Linear programmes that decide whether a regression's coefficients can run away.

A direction separates if it moves no row's predictor against that row's leaning, and moves some.
Rows that lean neither way must stay where they are (Albert and Anderson, 1984).
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg import null_space
from scipy.optimize import linprog

from mle_core.numerics.arrays import Array, Mask

TIE = 1e-10  # a row this near the dividing line, for its size, is on it
_AT_ONCE = 200


class Separation(NamedTuple):
    direction: Array
    """In the coefficients, using few of them."""
    rows: Mask
    """Every row that any direction moves. This direction moves them all."""


def lowest(
    cost: Array,
    rows: Array,
    floors: Array,
    bounds: Sequence[tuple[float | None, float | None]],
    level: Array | None = None,
) -> Array | None:
    """The v within `bounds` with the least cost·v, given rows·v ≥ floors and level·v = 0.

    Few rows ever bind, so those that the answer breaks are added in until none is left.
    """
    used = np.zeros(len(rows), dtype=bool)
    used[:: 1 + len(rows) // _AT_ONCE] = True
    zeros = None if level is None else np.zeros(len(level))
    options = {"primal_feasibility_tolerance": TIE, "dual_feasibility_tolerance": TIE}
    while True:
        found = linprog(cost, -rows[used], -floors[used], level, zeros, bounds, options=options).x
        if found is None:
            return None
        slack = np.where(used, 0.0, rows @ found - floors)
        broken = np.flatnonzero(slack < -TIE)
        if not len(broken):
            return found
        used[broken[np.argsort(slack[broken])[:_AT_ONCE]]] = True


def unmoved_by(rows: Array) -> Array:
    """As columns, the directions that move none of these rows."""
    few = rows[:: 1 + len(rows) // (20 * rows.shape[1])]
    directions = null_space(few, TIE) if len(few) else np.eye(rows.shape[1])
    if len(few) == len(rows) or not directions.size:
        return directions
    sizes, turns = np.linalg.svd(np.linalg.qr(rows @ directions, mode="r"))[1:]
    return directions @ turns[np.count_nonzero(sizes > TIE * np.sqrt(len(rows))) :].T


def _standardised(matrix: Array, has_intercept: bool) -> tuple[Array, Array, Array]:
    """Rows of length 1, from columns with a typical size of 1; and their centres and scales."""
    few = matrix[:, :: 1 + matrix.shape[1] // 1000]
    centres = np.sort(few)[:, few.shape[1] // 2] * has_intercept
    centres[0] = 0
    rows = matrix - centres[:, None]
    scales = np.array([np.median(np.abs(each[each != 0][:5000])) for each in rows])
    rows /= scales[:, None]
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->j", rows, rows)), 1e-300)
    return rows.T, centres, scales


def separation(matrix: Array, has_intercept: bool, leanings: Array) -> Separation | None:
    """`matrix` has an independent row for each coefficient, an intercept's first."""
    leaning = leanings != 0
    if not leaning.any() or not len(matrix):
        return None
    rows, centres, scales = _standardised(matrix, has_intercept)
    if not (open_to := unmoved_by(rows[~leaning])).size:
        return None
    rows *= np.where(leaning, leanings, 0.0)[:, None]
    moved, direction = _movable(rows @ open_to if not leaning.all() else rows)
    if not moved.any():
        return None
    level = null_space(open_to.T).T
    simplest = _simplest(rows, moved, level if len(level) else None, has_intercept)
    direction = (open_to @ direction if simplest is None else simplest) / scales
    intercept = direction[0] - direction @ centres
    direction[0] = intercept if abs(intercept) > TIE * np.abs(direction) @ np.abs(centres) else 0.0
    return Separation(direction, moved)


def _movable(rows: Array) -> tuple[Mask, Array]:
    """Every row that some direction raises while lowering none, and a direction that raises some.

    Rows once raised can be forgotten: enough of the direction that raised them outweighs any other.
    """
    moved, first = np.zeros(len(rows), dtype=bool), np.zeros(rows.shape[1])
    box = [(-1, 1)] * rows.shape[1]
    while not moved.all():
        rest = rows[~moved] if moved.any() else rows
        found = lowest(-rest.mean(axis=0), rest, np.zeros(len(rest)), box)
        if found is None or not (raised := rest @ found > 10 * TIE).any():
            break
        first = first if moved.any() else found
        moved[~moved] = raised
    return moved, first


def _simplest(rows: Array, moved: Mask, level: Array | None, has_intercept: bool) -> Array | None:
    """The shortest direction that raises every `moved` row by 1, without the columns it can spare.

    The direction is u − v with u and v not negative, so that its length is linear in them.
    """
    count, both = rows.shape[1], np.hstack([rows, -rows])
    level = None if level is None else np.hstack([level, -level])
    cost = np.tile(np.r_[1e-3 if has_intercept else 1.0, np.ones(count - 1)], 2)
    best, allowed = None, np.ones(count, dtype=bool)
    while True:
        bounds = [(0, None if each else 0) for each in allowed] * 2
        if (found := lowest(cost, both, moved.astype(float), bounds, level)) is None:
            return best
        best = found[:count] - found[count:]
        best[np.abs(best) < TIE * np.abs(best).max()] = 0
        allowed = best != 0
        slopes = np.flatnonzero(allowed[int(has_intercept) :]) + has_intercept
        if not len(slopes):
            return best
        allowed[0] |= has_intercept
        allowed[slopes[np.argmin(np.abs(best[slopes]))]] = False

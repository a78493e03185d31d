"""Maximise ℓ over a `Region`: inside it, then along each edge, then at each corner.

No climb can reach an edge, so each face is searched as a likelihood of its own. What is highest
decides the verdict, and whether that face belongs to the space decides if there is a maximum.
"""

import math
from abc import abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mle_core.formatting import plain
from mle_core.numerics.arrays import Array, Numbers, Truths, stack
from mle_core.numerics.hilltops import hilltops
from mle_core.numerics.tolerances import SEARCH_ERROR, STILL_RISING, rounding
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.maximise import IMPOSSIBLE, maximise
from mle_core.search.newton import climb
from mle_core.search.parameter import Theta
from mle_core.search.peaks import NOWHERE, Peak, local_only
from mle_core.search.region import Region, slice_of
from mle_core.search.runaway import FAILED, falls_away
from mle_core.search.verdict import Proof, Status, Verdict, impossible, no_maximum, unbounded

_MOST_STARTS = 8
_MODERATE = 2.5  # a logit
_JAMMED, _BESIDE = 1e-6, 1e-4  # distances from a wall
_APPROACH = np.array([[1e-7], [1e-9], [1e-11]])


class RegionLikelihood(Likelihood):
    """A likelihood given by a formula that makes sense on the edges of its `region` too."""

    region: Region
    landmarks: Sequence[float] = ()  # values near which a lone parameter may have a narrow peak

    @abstractmethod
    def formula(self, theta: Theta) -> Array:
        """ℓ, whether or not `theta` is in the region. It may be NaN."""

    @abstractmethod
    def formula_derivatives(self, theta: Theta) -> Derivatives: ...

    def contains(self, theta: Theta) -> Truths:
        return self.region.contains(theta)

    @np.errstate(all="ignore")
    def loglik(self, theta: Theta) -> Array:
        return _where(self.contains(theta), self.formula(theta))

    @np.errstate(all="ignore")
    def derivatives(self, theta: Theta) -> Derivatives:
        loglik, score, hessian = self.formula_derivatives(theta)
        return _where(self.contains(theta), loglik), score, hessian

    def _slice(self) -> Region | None:
        """The region at the held values. Those held over a grid are left free."""
        numbers = {name: at for name, at in self.fixed.items() if not np.ndim(at)}
        held = ((self.names.index(name), float(at)) for name, at in numbers.items())
        return slice_of(self.region, tuple(held))

    @np.errstate(all="ignore")
    def starts(self) -> list[Theta]:
        region = self._slice()
        if region is None or not region.has_inside:
            region = self.region
        points = _OnFace(self, region).starts() if region.free else [()]
        if any(map(np.ndim, self.fixed.values())):  # some must suit each point of the grid
            every = region.grid.reshape(-1, len(region.free))
            points += list(every[:: len(every) // 150 | 1])
        return [region.theta(point) for point in points]

    def settled(self) -> Verdict:
        region = self._slice()
        return impossible(IMPOSSIBLE) if region is None else _highest(self, region)


def _where(possible: Truths, loglik: Numbers) -> Array:
    kept = np.where(possible & np.greater(loglik, -np.inf), loglik, -np.inf)
    return kept[()] if isinstance(kept, np.ndarray) else kept


class _OnFace(Likelihood):
    """ℓ inside one face, as a function of the parameters that are free there."""

    def __init__(self, whole: RegionLikelihood, face: Region, size: float | None = None) -> None:
        self.whole, self.face, self.parameters = whole, face, face.inside.parameters
        self.size, self.bounded, self.has_cliffs = (
            size or whole.size,
            whole.bounded,
            whole.has_cliffs,
        )
        self._scale, self._moving = self.size / whole.size, np.flatnonzero(face.basis.any(axis=1))
        kinked = face.basis[[name in whole.nonsmooth for name in whole.names]]
        self.nonsmooth = {self.names[index] for index in np.nonzero(kinked)[1]}
        self.chosen_starts: list[Theta] = []

    def contains(self, theta: Theta) -> Truths:
        return self.face.inside.contains(theta)

    def loglik(self, theta: Theta) -> Array:
        loglik = self.whole.formula(self.face.theta(theta))
        return _where(self.contains(theta), self._scale * loglik)

    def derivatives(self, theta: Theta) -> Derivatives:
        loglik, score, hessian = self.whole.formula_derivatives(self.face.theta(theta))
        moving, scale = self._moving, self._scale
        basis, block = self.face.basis[moving], hessian.take(moving, -1).take(moving, -2)
        return (
            _where(self.contains(theta), scale * loglik),
            scale * score.take(moving, -1) @ basis,
            scale * basis.T @ block @ basis,
        )

    def on_grid(self) -> Array:
        return self.loglik(np.moveaxis(self.face.grid, -1, 0))

    def starts(self) -> list[Theta]:
        """The hilltops in the middle of the grid, and any further out that stand clear."""
        if self.chosen_starts:
            return self.chosen_starts
        grid, logliks = self.face.grid, self.on_grid()
        middle = np.ix_(*[np.abs(self.face.levels) < _MODERATE] * logliks.ndim)
        central = np.full(logliks.shape, -np.inf)
        central[middle] = logliks[middle]
        tops = [*hilltops(central, _MOST_STARTS)]
        tops += [
            top for top in hilltops(logliks, _MOST_STARTS) if not tops or _is_clear(logliks, top)
        ]
        places = dict.fromkeys(_off_the_level(logliks, top) for top in tops)
        starts: list[Theta] = [grid[place] for place in places]
        if logliks.ndim == 1 and len(marks := self.whole.landmarks):
            values = np.union1d(marks, grid[middle])
            along = self.loglik([values])
            clear = (top for top in hilltops(along, _MOST_STARTS) if _is_clear(along, top))
            starts += [values[[top]] for top in clear if values[top] in marks]
        return starts[: 1 if self.proof() else None] or [self.face.centre]

    def proof(self) -> Proof | None:
        return self.whole.proof()

    def kinks(self) -> Array:
        return self.whole.kinks()

    def resized(self, size: float) -> Likelihood:
        smaller = _OnFace(self.whole, self.face, size)
        smaller.chosen_starts = self.chosen_starts
        return smaller


def _is_clear(logliks: Array, top: np.intp) -> bool:
    place = np.unravel_index(top, logliks.shape)
    around = logliks[tuple(slice(max(at - 1, 0), at + 2) for at in place)]
    return np.count_nonzero(around < logliks[place] - SEARCH_ERROR) == 3**logliks.ndim - 1


def _off_the_level(logliks: Array, top: np.intp) -> tuple[int, ...]:
    """A climb that starts where a slope has all but levelled off would take it for a ridge."""
    place = [int(at) for at in np.unravel_index(top, logliks.shape)]
    for axis, at in enumerate(place):
        line = np.moveaxis(logliks, axis, -1)[(*place[:axis], *place[axis + 1 :])]
        lower = np.flatnonzero((line < line[at] - STILL_RISING) & (line > -np.inf))
        if (
            len(lower)
            and (np.abs(line[max(at - 1, 0) : at + 2] - line[at]) < SEARCH_ERROR).sum() > 1
        ):
            place[axis] = int(lower[np.abs(lower - at).argmin()])
    return tuple(place)


class _Found(NamedTuple):
    """A verdict on the inside of one face, in all the parameters."""

    face: Region
    verdict: Verdict

    @property
    def standing(self) -> float:
        """A search that ran towards an edge may overshoot the edge's own value by rounding."""
        loglik = -math.inf if math.isnan(self.verdict.loglik) else self.verdict.loglik
        return loglik - SEARCH_ERROR * (self.verdict.theta is None)

    @property
    def belongs(self) -> bool:
        return not any(rule.strict for rule in self.face.met)

    @property
    def where(self) -> str:
        return " and ".join(dict.fromkeys(rule.edge for rule in self.face.met))


def _search(whole: RegionLikelihood, face: Region, near: Theta | None = None) -> _Found | None:
    """The best inside a face, or None if every climb is stopped by one of its walls."""
    if not face.free:
        theta = face.point(())
        verdict = Verdict(Status.INTERIOR, "", theta, loglik=float(whole.formula(theta)))
    elif climbed := _climb_inside(_OnFace(whole, face), near):
        verdict = climbed
    else:
        return None
    if verdict.loglik == math.inf and verdict.theta and face.met:
        return _soaring(whole, face, verdict.theta)
    return _Found(face, verdict)


def _climb_inside(inner: _OnFace, near: Theta | None) -> Verdict | None:
    face, names = inner.face, inner.whole.names
    starts = np.array(inner.starts())
    if near is not None:
        starts = 0.999 * np.take(near, face.free)[None] + 0.001 * face.centre
    if face.met and (logliks := inner.on_grid()).max() == math.inf:
        point = face.grid.reshape(-1, logliks.ndim)[logliks.argmax()]
        return Verdict(Status.INTERIOR, "", face.point(point), loglik=math.inf)
    if face.joint and inner.smooth:
        ends, _, converged = climb(inner, starts, steps=80)
        clear = np.greater(face.clearance(face.theta(ends.T), face.joint), _JAMMED)
        for row in np.flatnonzero(converged & ~clear):
            clear[row] = falls_away(inner, ends[row])
        starts = starts[clear]
    if not len(starts):
        return None
    inner.chosen_starts = list(starts)
    found = maximise(inner)
    limit = face.point([(found.limit or {}).get(name, math.nan) for name in inner.names])
    return found._replace(
        theta=found.theta and face.point(found.theta),
        limit={name: at for name, at in zip(names, limit, strict=True) if at == at},
        peaks=tuple((loglik, face.point(point)) for loglik, point in found.peaks),
    )


def _soaring(whole: RegionLikelihood, face: Region, theta: Theta) -> _Found:
    where = _Found(face, FAILED).where
    cause = f"The likelihood grows without bound towards the edge where {where}"
    return _Found(face, unbounded(cause, dict(zip(whole.names, theta, strict=True))))


def _trend(whole: RegionLikelihood, face: Region, parent: Region) -> int:
    """+1 or −1 if ℓ heads for that infinity as a face is approached, and otherwise 0.

    On the face itself the formula may be 0/0, or 1 − p − q may be rounding error and not 0.
    """
    on, within = stack(face.theta(face.centre)), stack(parent.theta(parent.centre))
    first, second = np.diff(whole.formula((on + _APPROACH * (within - on)).T) + np.zeros(3))
    return int(np.sign(second)) if abs(second) > max(0.05, abs(first) / 2) else 0


def _has_seen_further(whole: RegionLikelihood, found: _Found, edge: Region) -> bool:
    """Whether a climb went nearer to `edge` than `_trend` does, and did not see ℓ soar."""
    face, verdict = found
    if not (verdict.status == Status.NOT_CONVERGED or _is_root(whole, found)):
        return False
    end = verdict.theta or [(verdict.limit or {}).get(name, math.nan) for name in whole.names]
    pairs = zip(face.rules, edge.rules, strict=True)
    walls = (rule for rule, there in pairs if rule.involves and not any(there.form))
    return bool(face.clearance(end, walls) < _APPROACH.min())


def _highest(whole: RegionLikelihood, region: Region) -> Verdict:
    found: list[_Found] = []
    jammed: list[Region] = []
    waiting, seen = [region], set()
    for face in waiting:
        best = None
        if face.has_inside:
            if (best := _search(whole, face)) is None:
                jammed.append(face)
            elif face is region and best.verdict.proved and _is_clear_peak(best):
                return best.verdict
            else:
                found.append(best)
        for edge in face.faces:
            if (key := frozenset(edge.met)) in seen:
                continue
            seen.add(key)
            trend = _trend(whole, edge, face) if edge.has_inside and face.has_inside else 0
            if trend > 0 and not whole.bounded:
                if not (best and _has_seen_further(whole, best, edge)):
                    found.append(_soaring(whole, edge, edge.point(edge.centre)))
            elif trend >= 0:
                waiting.append(edge)
    if found and (top := max(found, key=lambda each: each.standing).verdict.theta):
        # A climb can be stopped by a wall although the peak is inside it.
        found += filter(None, (_search(whole, face, near=top) for face in jammed))
    return _judge(whole, region, found) if found else FAILED


def _is_clear_peak(found: _Found) -> bool:
    verdict, face = found.verdict, found.face
    if verdict.theta is None or verdict.status != Status.INTERIOR or not verdict.regular:
        return False
    return bool(np.greater(face.clearance(verdict.theta, face.walls), _BESIDE))


def _judge(whole: RegionLikelihood, region: Region, found: list[_Found]) -> Verdict:
    top = max(each.standing for each in found)
    if top == -math.inf:
        failed = any(each.verdict.status == Status.NOT_CONVERGED for each in found)
        return FAILED if failed else impossible(NOWHERE)
    tied = [each for each in found if each.standing >= top - 10 * rounding(top)]
    tied.sort(key=lambda each: len(each.face.free))
    if top == math.inf:
        first, soaring = found[0], next((e for e in tied if e.face.met), tied[0]).verdict
        if first.verdict.status == Status.INTERIOR and first.verdict.theta and not first.face.met:
            return local_only(Peak(first.verdict.loglik, first.verdict.theta), soaring)
        return soaring
    for peak in [each for each in tied if len(tied) > 1 and _is_root(whole, each)]:
        tied = [each for each in tied if not _is_foot_of(whole, peak, each)]
    fewest = len(tied[0].face.free)
    attained = [
        each
        for each in tied
        if each.belongs
        and (theta := each.verdict.theta)
        # One that ends beside a wall has only crept up to the top that lies on it.
        and (len(each.face.free) == fewest or each.face.clearance(theta, each.face.walls) > _BESIDE)
    ]
    if attained:
        return _attained(whole, attained)
    return _ridge(whole, region, tied) or _approached(whole, tied[0])


def _is_root(whole: RegionLikelihood, found: _Found) -> bool:
    """Whether the score shows a peak inside the face, however little ℓ drops towards its walls."""
    face, verdict = found
    if not (face.free and verdict.theta and verdict.status == Status.INTERIOR and verdict.regular):
        return False
    inner = _OnFace(whole, face)
    return inner.smooth and falls_away(inner, np.take(verdict.theta, face.free))


def _is_foot_of(whole: RegionLikelihood, peak: _Found, edge: _Found) -> bool:
    """Whether the top of an edge is only the side of a `peak`, with no dip between them."""
    if len(edge.face.free) >= len(peak.face.free) or not (
        peak.verdict.theta and edge.verdict.theta
    ):
        return False
    middle = whole.formula(np.add(peak.verdict.theta, edge.verdict.theta) / 2)
    return bool(middle >= edge.verdict.loglik - rounding(edge.verdict.loglik))


def _ridge(whole: RegionLikelihood, region: Region, tied: list[_Found]) -> Verdict | None:
    """A climb can drift along a ridge to its end, as if ℓ rose that way. Holding it back tells."""
    if len(region.free) < 2:
        return None
    ends = np.array([each.verdict.theta for each in tied if each.verdict.theta])
    trials = [
        (index, float(centre))
        for index, centre, each in zip(region.free, region.centre, region.parameters, strict=True)
        if math.isinf(each.upper - each.lower)
    ]
    if len(ends) and (spans := np.ptp(ends, axis=0)).max() > _JAMMED:
        trials.insert(0, (int(spans.argmax()), float(ends.mean(axis=0)[spans.argmax()])))
    top = tied[0].verdict.loglik
    for index, value in trials:
        found = maximise(whole.holding({whole.names[index]: value}))
        if found.theta and found.loglik >= top - 10 * rounding(top):
            reason = (
                f"The likelihood is level along a ridge on which {whole.names[index]} can change, "
                "so the data cannot pick one answer."
            )
            return found._replace(status=Status.NOT_UNIQUE, reason=reason)
    return None


def _approached(whole: RegionLikelihood, best: _Found) -> Verdict:
    if best.verdict.theta is None:
        return best.verdict
    reason = (
        f"The likelihood keeps rising towards the edge where {best.where}, which the parameter "
        "space leaves out, so it has no maximum."
    )
    limit = dict(zip(whole.names, best.verdict.theta, strict=True))
    return no_maximum(reason, best.verdict.loglik, limit)


def _attained(whole: RegionLikelihood, tops: list[_Found]) -> Verdict:
    best, proved = tops[-1], whole.proof() is not None
    verdict = best.verdict._replace(proved=proved, limit=None)
    points = np.array([each.verdict.theta for each in tops])
    differing = np.flatnonzero(np.ptp(points, axis=0) > _BESIDE)
    if len(differing) and (verdict.status != Status.NOT_UNIQUE or best.face.met):
        name, values = whole.names[differing[0]], points[:, differing[0]]
        reason = (
            f"The likelihood is as high with {name} at {plain(values.min(), 7)} as at "
            f"{plain(values.max(), 7)}, so the data cannot pick one answer."
        )
        return verdict._replace(status=Status.NOT_UNIQUE, reason=reason)
    if verdict.status != Status.INTERIOR or not best.face.met:
        return verdict
    reason = (
        f"The likelihood is highest on the edge of the parameter space where {best.where}, so the "
        "usual standard errors do not apply."
    )
    return verdict._replace(status=Status.BOUNDARY, reason=reason)

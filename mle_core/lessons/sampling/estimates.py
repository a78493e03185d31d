"""What the pictures of repeated sampling share: their axes, bins and findings."""

import math

import numpy as np

from mle_core.figures import marks
from mle_core.figures.marks import Dash, Mark, Spoiler
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Readout
from mle_core.formatting import plain
from mle_core.inference.experiment import Replication
from mle_core.inference.simulation import Share
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.numerics.arrays import Array

NO_THEORY = "This is not a regular case, so the Cramér–Rao theory does not apply."


def conditional(title: str, all_exist: bool) -> str:
    """A card's title, which says so if the samples with no MLE are left out."""
    return title if all_exist else Spoiler(f"{title}, given that an MLE exists", title)


def estimate_axis(study: SamplingStudy, values: Array) -> Axis:
    """Holds the target and all of `values` but the stragglers in a long tail."""
    title, target = (
        f"estimate of {study.parameter.symbol}",
        study.experiment.limit(study.name).value,
    )
    shown = [target] if math.isfinite(target) else []
    if len(values := values[np.isfinite(values)]):
        least, low, high, most = np.quantile(values, [0.001, 0.15, 0.85, 0.999], method="nearest")
        reach = 2.5 * (high - low) or math.inf
        shown += [max(least, low - reach), min(most, high + reach)]
    return padded(title, shown or [0.0], 0.1)


def bin_edges(values: Array, axis: Axis, count: int) -> Array:
    """Even bins, unless the estimates fall on a lattice, which even bins would make a comb of."""
    edges = np.linspace(axis.low, axis.high, count + 1)
    distinct = np.unique(values[~np.isnan(values)].round(8))
    if len(distinct) < 2 or len(distinct) > 0.5 * np.count_nonzero(~np.isnan(values)):
        return edges
    padded_ends = np.r_[2 * distinct[0] - distinct[1], distinct, 2 * distinct[-1] - distinct[-2]]
    between = (padded_ends[:-1] + padded_ends[1:]) / 2
    return np.unique(between[np.abs(between - edges[:, None]).argmin(axis=1)])


def target_name(study: SamplingStudy) -> str:
    return "truth" if study.fitted is None else "where it settles"


def target_marks(study: SamplingStudy, upright: bool, named: bool = True) -> list[Mark]:
    target = study.experiment.limit(study.name).value
    if math.isnan(target):
        return []
    line, name = marks.vertical if upright else marks.horizontal, target_name(study) * named
    return [line(target, "truth", dash="dash", width=2, name=name)]


def setting(study: SamplingStudy) -> Readout:
    """The experiment in a line."""
    experiment = study.experiment
    source = experiment.likelihood if isinstance(experiment, Replication) else experiment.source
    pairs = zip(source.parameters, experiment.truth, strict=True)
    truth = ", ".join(f"{each.symbol} = {plain(value)}" for each, value in pairs)
    if isinstance(experiment, Replication):
        return Readout(f"Truth: {truth}. {experiment.likelihood.simulator().assumption}", "truth")
    words = f"Truth: {experiment.source.title}, {truth}"
    if experiment.cut is not None:
        words += f"; only the count up to {plain(experiment.cut)} is seen"
    if experiment.fitted is not None:
        words += f"; fitted as {experiment.fitted.title}"
    return Readout(words, "truth")


def share_text(found: Share) -> str:
    return f"{found.value:.1%} ± {found.error:.1%}"


def approximations(study: SamplingStudy) -> list[tuple[float, str, Dash]]:
    limit = study.experiment.limit(study.name)
    curves: list[tuple[float, str, Dash]] = [(limit.variance, "normal approximation", "solid")]
    if study.fitted is not None:
        curves = [
            (limit.variance, "sandwich", "solid"),
            (limit.claimed, "the model's claim", "dot"),
        ]
    return [curve for curve in curves if curve[0] > 0]


def bound_name(study: SamplingStudy) -> str:
    return "the Cramér–Rao bound" if study.fitted is None else "the model's claim"

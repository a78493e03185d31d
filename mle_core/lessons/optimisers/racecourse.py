"""The ℓ that the optimisers race over: its window, its grid of starts and a usual start."""

import numpy as np

from mle_core.figures import landscape
from mle_core.figures.scene import Axis
from mle_core.inference.surfaces import section
from mle_core.lessons.common.examples import ModelAndData
from mle_core.numerics.arrays import Array


class Course:
    """A problem's ℓ over its first one or two free parameters, in a window with room to get lost.

    Any further parameter starts at its estimate, and is then as free to move as the others.
    """

    def __init__(self, problem: ModelAndData) -> None:
        self.result = result = problem.fit()
        self.likelihood, self.peaks = result.likelihood, result.peaks
        self.section = section(result)
        self._anchor = np.array(result.anchor)[self.likelihood.free]
        self.axes = []
        views = zip(
            self.section.parameters,
            self.section.centre,
            landscape.axes_for(self.section),
            strict=True,
        )
        for parameter, centre, axis in views:
            low, high = axis.low, axis.high
            margin = 0.15 * (high - low) * (parameter.name not in problem.window)
            low = max(low - margin, parameter.lower + 0.03 * (centre - parameter.lower))
            high = min(high + margin, parameter.upper - 0.03 * (parameter.upper - centre))
            least, most = problem.window.get(parameter.name, (low, high))
            self.axes.append(Axis(axis.title, min(low, least), max(high, most)))

    def starts(self, shown: Array) -> Array:
        """Every free parameter, for each row of the parameters that are shown."""
        return np.hstack([shown, np.tile(self._anchor[shown.shape[1] :], (len(shown), 1))])

    def cells(self, count: int) -> Array:
        """The centres of a grid with `count` cells along each axis, a row each."""
        centres = [axis.low + axis.span * (np.arange(count) + 0.5) / count for axis in self.axes]
        return np.column_stack([grid.ravel() for grid in np.meshgrid(*centres)])

    def usual_start(self) -> list[float]:
        """A point well down the hill, and off the lines through its top."""
        cells = self.cells(31)
        logliks = self.likelihood.loglik_at(self.starts(cells))
        offsets = np.abs(cells - self.section.centre) / [axis.span for axis in self.axes]
        drop = logliks.max() - logliks
        inner = np.abs(cells - [a.at(0.5) for a in self.axes]) < [0.42 * a.span for a in self.axes]
        misfit = np.abs(drop - 3 * len(self.axes)) + 8 * np.ptp(offsets, axis=1)
        misfit += 300 * np.maximum(0.15 - offsets.max(axis=1), 0)
        best = cells[np.argmin(misfit + 1e3 * ~inner.all(axis=1))]
        return list(map(landscape.round_within, best, self.axes))

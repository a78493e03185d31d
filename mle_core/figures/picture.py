"""What a lesson may build on, whether ℓ is drawn as a curve or as a surface."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from mle_core.figures import landscape
from mle_core.figures.live import Live, Value, exact_at_rest
from mle_core.figures.scene import Axis, Panel, PanelStack, Readout
from mle_core.inference.surfaces import Section
from mle_core.numerics.arrays import Array


class Picture(ABC):
    """`probes` are the live parameters, `loglik` the live ℓ there, and `top` its highest."""

    section: Section
    top: float

    def _follow(self, probes: Sequence[Live], axes: Sequence[Axis]) -> None:
        self.probes = tuple(probes)
        self.axes = list(axes)
        if self.section.peak:
            self.axes = list(map(landscape.off_centre, axes, self.section.peak, probes))
        exact = landscape.traced(self.section, probes)
        self.exact = exact is not None
        self.loglik = self._tabulated(*probes) if exact is None else exact
        self.gap = self.loglik - self.top

    def loglik_at(self, *point: Value) -> Value:
        return self.section.loglik(*point) if self.exact else self._tabulated(*point)

    @cached_property
    def stated_drop(self) -> Array:
        """ℓmax − ℓ for a number in words, which must be exact once the probe is let go."""
        loglik = self.loglik
        if not self.exact:
            loglik = exact_at_rest(loglik, self.section.loglik, *self.probes)
        return np.maximum(self.top - loglik, 0)

    def readouts(self) -> list[Readout]:
        section, probes = self.section, self.probes
        position = landscape.probe_readout(section, probes, self.axes)
        if self.exact:
            return [position, *landscape.loglik_readouts(self.loglik, section)]
        error = self._table_error()
        return [position, *landscape.tabulated_readouts(self.loglik, error, section, probes)]

    def bare_panel(self, truth: Sequence[float] | None = None) -> Panel:
        """With no tangent, quadratic or eigenvectors, to leave room for a lesson's own lines."""
        panel = self.panel(truth)
        panel.marks = [mark for mark in panel.marks if mark.role not in ("probe", "curvature")]
        return panel

    @abstractmethod
    def _tabulated(self, *point: Value) -> Value: ...

    @abstractmethod
    def _table_error(self) -> Value: ...

    @abstractmethod
    def panel(self, truth: Sequence[float] | None = None) -> Panel: ...

    @abstractmethod
    def columns(self, truth: Sequence[float] | None = None) -> list[PanelStack]: ...

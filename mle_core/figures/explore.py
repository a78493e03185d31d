"""The explorer for any fit: data beside parameter space."""

from collections.abc import Callable, Sequence

from mle_core.figures.cards import fit_cards
from mle_core.figures.cells_panel import cells_panel
from mle_core.figures.curve import Curve
from mle_core.figures.data_panels import data_panel
from mle_core.figures.live import Value, follow, tabulate
from mle_core.figures.observations import Observations
from mle_core.figures.overlays import Overlays
from mle_core.figures.picture import Picture
from mle_core.figures.regression_panel import regression_panel
from mle_core.figures.scatter import scatter_panel
from mle_core.figures.scene import Axis, Panel, PanelStack, Scene
from mle_core.figures.surface import Surface
from mle_core.fitting.result import FitResult
from mle_core.inference.surfaces import Mode, Section, section
from mle_core.models.base import SampleLikelihood
from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.models.regression import Regression
from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Theta

DRAG_HINT = "Drag the orange probe, or tap where it should go."
_BOTH_HINT = "Drag the orange probe, or a ringed dot."


def picture_of(
    section: Section, axes: Sequence[Axis] | None = None, start: Sequence[float] | None = None
) -> Picture:
    if len(section.names) == 1:
        return Curve(section, axes[0] if axes else None, start[0] if start else None)
    return Surface(section, axes, start)


def panel_of(
    result: FitResult,
    overlays: Overlays,
    columns: Sequence[str] = (),
    probed: Sequence[str] = (),
    dragged: Observations | None = None,
) -> Panel | None:
    """The data of any kind of model that has some. `columns` names them, for the axes."""
    likelihood = result.likelihood
    if isinstance(likelihood, Regression):
        return regression_panel(likelihood, overlays, columns[0] if columns else "y", probed)
    if isinstance(likelihood, CellLikelihood):
        return cells_panel(likelihood, overlays, dragged)
    if not isinstance(likelihood, SampleLikelihood):
        return None
    if isinstance(model := result.model, MultivariateNormal):
        names = columns or [f"column {i + 1}" for i in range(model.dimension)]
        used = [column for name in probed for column in model.columns_of(name)]
        first, second = sorted(list(dict.fromkeys([*used, 0, 1]))[:2])
        return scatter_panel(result, overlays, names, (first, second))
    return data_panel(result, overlays, columns[0] if columns else "x", dragged)


class Explorer:
    """The parts of a fit's scene, for a lesson to take whole or to rearrange.

    `picture` is a `Curve` or a `Surface` of the parameters in `names`, and `truth` holds all the
    model's parameters if the data were simulated.
    """

    def __init__(
        self,
        result: FitResult,
        names: Sequence[str] | None = None,
        mode: Mode = "slice",
        *,
        axes: Sequence[Axis] | None = None,
        start: Sequence[float] | None = None,
        truth: Theta | None = None,
    ) -> None:
        self.result = result
        self.section = chosen = section(result, names, mode)
        self.picture = picture_of(chosen, axes, start)
        self.probes = self.picture.probes
        self.overlays = Overlays(self.at_probe, result.theta, truth)
        places = map(result.likelihood.names.index, chosen.names)
        self.truth = None if truth is None else [float(truth[place]) for place in places]
        self._profiled: Theta = ()

    def at_probe(self, function: Callable[[Theta], Value]) -> Value:
        """The live value of a function of all the model's parameters."""
        if self.section.mode != "profile":
            return follow(lambda *point: function(self.section.theta(*point)), *self.probes)
        return tabulate(lambda *grids: function(self._best_on(grids)), *self.probes, knots=11)

    def _best_on(self, grids: Sequence[Array]) -> Theta:
        self._profiled = self._profiled or list(self.section.theta(*grids))
        return self._profiled

    def data_panel(
        self, columns: Sequence[str] = (), dragged: Observations | None = None
    ) -> Panel | None:
        return panel_of(self.result, self.overlays, columns, self.section.names, dragged)

    def scene(self, data: Panel | None = None, reason: str = "", hint: str = DRAG_HINT) -> Scene:
        """The whole scene, with a lesson's own `data` panel and `reason` if it has them."""
        if data := data or self.data_panel():
            data.leads = "data"
            hint = _BOTH_HINT if hint == DRAG_HINT and data.dragged else hint
        columns = [*([PanelStack([data])] if data else []), *self.picture.columns(self.truth)]
        cards, measures = fit_cards(self.result, reason), {"gap": self.picture.gap}
        return Scene(columns, self.picture.readouts(), cards, hint, measures=measures)

"""Two columns of multivariate data, inside the model's ellipse."""

from collections.abc import Sequence

import numpy as np

from mle_core.figures import marks
from mle_core.figures.live import Value
from mle_core.figures.overlays import Overlays, padded, per_point
from mle_core.figures.scene import Panel
from mle_core.fitting.result import FitResult
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.numerics.arrays import Array
from mle_core.search.parameter import Theta


def ellipse(centre: Sequence[Value], sigma: Sequence[Value], radius: Value) -> tuple[Array, Array]:
    """The points at Mahalanobis distance `radius` under (σ₁₁, σ₁₂, σ₂₂); none outside the cone."""
    angle = np.linspace(0, 2 * np.pi, 65)
    s11, s12, s22, x, y = per_point([*sigma, *centre])
    with np.errstate(all="ignore"):
        up = s12 / np.sqrt(s11) * np.cos(angle) + np.sqrt(s22 - s12 * s12 / s11) * np.sin(angle)
        return x + radius * np.sqrt(s11) * np.cos(angle), y + radius * up


def scatter_panel(
    result: FitResult, overlays: Overlays, names: Sequence[str], columns: tuple[int, int] = (0, 1)
) -> Panel:
    """Two columns of multivariate data, inside the ellipse that holds 95% of the model."""
    model, rows = result.model, result.sample.values[:, columns]
    assert isinstance(model, MultivariateNormal)
    i, j = columns
    places = model.places[[i, i, j], [i, j, j]]
    radius = np.sqrt(-2 * np.log(0.05))

    def ring(theta: Theta) -> tuple[Array, Array]:
        return ellipse((theta[i], theta[j]), [theta[place] for place in places], radius)

    x, y = overlays.shape_at_probe(ring)
    shown = rows[:: -(-len(rows) // 1000)]
    drawn = [
        marks.dots(
            shown[:, 0], shown[:, 1], "data", size=4.5 if len(rows) > 40 else 8, opacity=0.55
        ),
        *overlays.references(ring),
        marks.area(x, y, "probe", opacity=0.1, width=2.5, name="95% of the model at the probe"),
    ]
    fitted = np.transpose(ring(result.theta)) if result.theta else rows
    framed = np.vstack([rows.min(axis=0), rows.max(axis=0), fitted])
    margin = 0.12 if result.theta else 0.6
    axes = [padded(names[column], framed[:, k], margin) for k, column in enumerate(columns)]
    description = "A scatter plot of the data, with the model's 95% ellipse at the probe."
    return Panel("Data", description, axes[0], axes[1], drawn, leads="data")

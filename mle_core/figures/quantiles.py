"""The Q-Q plot: each observed value against where the fitted model expects it."""

import numpy as np

from mle_core.figures.marks import dots, line
from mle_core.figures.scene import Axis, Panel, PanelStack, Scene
from mle_core.inference.empirical import Quantiles


def quantile_scene(quantiles: Quantiles, quantity: str) -> Scene:
    """`quantity` names what was observed, and may be a visitor's column name."""
    low, high = float(np.min(quantiles)), float(np.max(quantiles))
    margin = 0.06 * (high - low) or 0.5 * abs(low) or 1.0
    ends = np.array([low - margin, high + margin])
    panel = Panel(
        "Q-Q plot",
        "The observed values in order, against the values that the fitted model expects. "
        "Dots near the diagonal line mean that the model fits.",
        Axis("Expected under the fitted model", *ends),
        Axis(quantity, *ends),
        [
            line(ends, ends, "maximum", name="a perfect fit", dash="dash", width=1.5),
            dots(*quantiles, "data", name="the data", size=6, opacity=0.75),
        ],
    )
    return Scene([PanelStack([panel])])

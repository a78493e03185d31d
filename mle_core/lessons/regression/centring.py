"""Move the point from which temperature is measured, and watch the ridge turn into a hill.

A new origin only shears the surface, so the browser can redraw the contours as it slides.
"""

import numpy as np

from mle_core.figures import contours, marks
from mle_core.figures.explore import Explorer
from mle_core.figures.live import Live, Value, slider
from mle_core.figures.marks import Spoiler, Text
from mle_core.figures.overlays import Overlays
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.figures.surface import Surface
from mle_core.lessons.regression.fits import MEAN_TEMPERATURE, centred_flights, classic
from mle_core.lessons.regression.scenes import flights_panel

_REACH = 4.2  # standard errors


def eigenvalues(first: Value, both: Value, second: Value) -> tuple[Value, Value]:
    """Of the Hessian whose negative inverse has these variances and this covariance."""
    widest = (first + second) / 2 + np.hypot((first - second) / 2, both)
    return -widest / (first * second - both**2), -1 / widest


def centring_scene() -> Scene:
    result, plain_fit = centred_flights(), classic("challenger")
    assert result.theta and result.covariance is not None
    (intercept, tilt), ((own, shared), (_, second)) = result.theta, result.covariance
    explorer = Explorer(result, start=[intercept + 0.3, tilt + 0.08])
    surface, (middle, slope) = explorer.picture, explorer.probes
    assert isinstance(surface, Surface)
    origin = slider("origin", "Measure from (°F)", 0, 0, 90, 0.5)
    shift = origin - MEAN_TEMPERATURE
    estimate, both = intercept + shift * tilt, shared + shift * second
    first = own + shift * (shared + both)
    errors = np.sqrt(first), np.sqrt(second)

    def placed(a: Value, b: Value) -> tuple[Value, Value]:
        return (a + shift * b - estimate) / errors[0], (b - tilt) / errors[1]

    def moves(across: Live, up: Live) -> dict[str, Value]:
        b = tilt + up * errors[1]
        return dict(zip(result.free, (estimate + across * errors[0] - shift * b, b), strict=True))

    drawn = []
    for level in contours.LEVELS[:4]:
        ring = placed(*surface.contour(level))
        drawn += [
            marks.area(*ring, "likelihood", opacity=0.12),
            marks.line(*ring, "likelihood", width=1, opacity=0.6),
        ]
    hill = Panel(
        Spoiler("Log-likelihood, measured from its peak", "Log-likelihood"),
        "Contours of the log-likelihood in the intercept and the slope.",
        Axis("intercept β₀, in standard errors", -_REACH, _REACH),
        Axis("slope β₁, in standard errors", -_REACH - 1, _REACH - 1),
        [*drawn, marks.summit(0, 0, "maximum")],
        [Handle(*placed(middle, slope), "The probe's intercept and slope", moves, (0, 0), True)],
    )
    at_probe = middle - MEAN_TEMPERATURE * slope, slope
    data = flights_panel(plain_fit, Overlays(lambda f: f(at_probe), plain_fit.theta, None), [0, 90])
    data.marks += [
        marks.vertical(origin, "guide", dash="dot"),
        marks.label(origin, 0.45, "β₀ is read here", "guide", "right"),
    ]
    correlation, values = both / errors[0] / errors[1], eigenvalues(first, both, second)
    readouts = [
        Readout(Text("β₀ = {:.2f}, β₁ = {:.3f}", middle + shift * slope, slope), "probe"),
        Readout(Text("ℓ = {:.3f}", surface.loglik)),
        Readout(Text("correlation {:.3f}", correlation), "likelihood"),
        Readout(Text("eigenvalues {:.4g}, {:.3g}", *values), "curvature"),
    ]
    cards = [
        Card("Verdict", "Global maximum", "It is the same curve from every origin.", "good"),
        Card(
            "Estimate",
            Text("β₀ = {:.4g}, β₁ = {:.4g}", estimate, tilt),
            Text("standard errors {:.3g}, {:.3g}", *errors),
        ),
        Card(
            "Hessian eigenvalues of ℓ in (β₀, β₁)",
            Text("{:.5g}, {:.4g}", *values),
            Text("One is {:.0f} times the other.", values[0] / values[1]),
        ),
    ]
    hint = "Slide the origin in among the flights, and watch the contours."
    return Scene([PanelStack([data]), PanelStack([hill], 1.1)], readouts, cards, hint)

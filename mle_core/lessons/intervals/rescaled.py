"""One log-likelihood on two scales: the Wald interval moves, the likelihood ratio's does not."""

import math

import numpy as np

from mle_core.figures import marks
from mle_core.figures.curve import Curve
from mle_core.figures.marks import Text
from mle_core.figures.overlays import padded
from mle_core.figures.scene import Axis, Card, Handle, Panel, PanelStack, Readout, Scene
from mle_core.fitting import FitResult
from mle_core.fitting.levels import cut_off
from mle_core.inference.hypotheses import (
    follows_chi_squared,
    regular_fit,
    require_top,
    wald_interval,
    wald_statistic,
)
from mle_core.inference.scales import SAME, Scale, scales_for
from mle_core.lessons.common.drawing import RATIO, WALD, percent, with_answer
from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.intervals.null_value import (
    LOGLIK_RANGE,
    NOT_CHI_SQUARED,
    curve_panel,
    interval_marks,
    interval_text,
    null_curve,
    null_readout,
    verdict,
)


def scales_on_offer(problem: ModelAndData, name: str) -> dict[str, Scale]:
    """The scales that suit the values which these data make plausible."""
    result = problem.fit()
    require_top(result)
    values = [result.anchor[result.likelihood.names.index(name)], *result.profile_interval(name)]
    return scales_for(result.likelihood.parameter(name), list(filter(math.isfinite, values)))


@np.errstate(all="ignore")
def rescaled_scene(
    problem: ModelAndData, name: str, level: float, chosen: str, typed: float | None = None
) -> Scene:
    result = regular_fit(problem.fit(), name)
    parameter = result.likelihood.parameter(name)
    scales = scales_on_offer(problem, name)
    walds = {scale: wald_interval(result, name, level, scale) for scale in (SAME, *scales.values())}
    profiled = result.profile_interval(name, level)
    curve = null_curve(result, name, [profiled, walds[SAME]], typed)
    null, scale = curve.probes[0], scales[chosen]

    own = curve_panel(curve, level)
    own.title = f"Against {parameter.symbol}"
    bars = interval_marks(profiled, 0, "Likelihood ratio, any scale", RATIO, curve.axis)
    for row, (each, interval) in enumerate(walds.items(), 1):
        role = WALD if each in (SAME, scale) else "guide"
        bars += interval_marks(interval, -row, f"Wald on {each.name(parameter)}", role, curve.axis)
    compared = Panel(
        f"Approximate {percent(level)} intervals for {parameter.symbol}"
        if follows_chi_squared(result, name)
        else f"The usual cut-off, not {percent(level)} here",
        "The likelihood-ratio interval, and Wald intervals made on four scales and carried back.",
        curve.axis,
        Axis("", -len(walds) - 0.4, 0.8, {}),
        [marks.vertical(null, "probe"), *with_answer(bars)],
    )

    cards = []
    for each in (SAME, scale):
        title = f"Wald on {each.name(parameter)}"
        if walds[each] is None:
            cards.append(Card(title, "No such test", "There is no standard error.", "caution"))
        else:
            tested = verdict(wald_statistic(result, name, null, each), level)
            cards.append(
                Card(title, tested, f"{parameter.symbol} from {interval_text(walds[each])}")
            )
    ratio = Card(
        "Likelihood ratio, on either scale",
        verdict(2 * curve.stated_drop, level),
        f"{parameter.symbol} from {interval_text(profiled)}",
    )
    if not follows_chi_squared(result, name):
        ratio = Card(ratio.title, "No p-value", NOT_CHI_SQUARED, "caution")
    other = _rescaled_panel(result, curve, scale, level)
    on_scale = Text(
        "{}, so {} = {:.3g}", null_readout(curve).text, other.x.title, scale.forward(null)
    )
    return Scene(
        [PanelStack([own]), PanelStack([other]), PanelStack([compared], 0.85)],
        [Readout(on_scale, "probe")],
        [*cards, ratio],
        "Drag the null value. Both curves drop by the same amount, but their parabolas do not.",
    )


def _rescaled_panel(result: FitResult, curve: Curve, scale: Scale, level: float) -> Panel:
    (name,), null = curve.section.names, curve.probes[0]
    values = np.linspace(*curve.ends, 241)
    relative, moved = curve.section.on_grid(values) - curve.top, scale.forward(values)
    title = scale.name(curve.section.parameters[0])
    shown = np.isfinite(moved) & (relative >= min(LOGLIK_RANGE[0], relative.max()))
    axis = padded(title, moved[shown] if shown.any() else [0, 1], 0.01)
    drawn = [
        marks.line(moved, np.maximum(relative, -1e3), "likelihood", width=3),
        marks.horizontal(-cut_off(level) / 2, "guide", dash="dot"),
    ]
    if result.estimate:
        peak = scale.forward(result.estimate[name])
        if result.standard_errors:
            error = scale.slope(result.estimate[name]) * result.standard_errors[name]
            reach = np.linspace(-4, 4, 81)
            drawn.append(
                marks.line(peak + error * reach, -(reach**2) / 2, "curvature", dash="dash")
            )
        drawn.append(marks.summit(peak, 0))
    # Dragging here reads the inverse from a table, which the browser can do for any scale.
    order = np.argsort(moved[np.isfinite(moved)])
    known = moved[np.isfinite(moved)][order], values[np.isfinite(moved)][order]
    handle = Handle(
        scale.forward(null),
        curve.gap,
        f"The null value of {title}",
        moves=lambda x, _: {name: np.interp(x, *known)},
    )
    description = f"The same log-likelihood against {title}, with its own parabola."
    return Panel(f"Against {title}", description, axis, Axis("", *LOGLIK_RANGE), drawn, [handle])

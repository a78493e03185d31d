"""Python and R for the view on screen."""

from mle_core.inference.hypotheses import regular_fit
from mle_core.lessons.common.examples import ModelAndData
from mle_core.lessons.intervals.rescaled import scales_on_offer
from mle_core.scripts.null_values import NullScript
from mle_core.scripts.writing import Scripts


def interval_scripts(
    view: str,
    problem: ModelAndData,
    name: str,
    level: float,
    second: tuple[str, ...],
    nulls: tuple[float, ...],
) -> Scripts:
    result = problem.fit() if view in ("profile", "joint") else regular_fit(problem.fit(), name)
    script = NullScript(result, name, nulls[0], level)
    if view == "tests":
        script.wald()
        script.ratio()
        script.score()
        script.exact()
    elif view == "scale":
        script.wald()
        script.wald(scales_on_offer(problem, name)[second[0]])
        script.ratio()
    elif view == "profile":
        script.ratio("Profile")
        script.slice(second[0])
    else:
        script.jointly(second[0], nulls[1])
    return script.written()

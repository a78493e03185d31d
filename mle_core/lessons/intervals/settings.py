"""The lesson's settings, its picture and its telling cases."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from mle_core.errors import DataError
from mle_core.figures.live import Variable
from mle_core.figures.packing import PackedScene, build_packed
from mle_core.lessons.common import choosing
from mle_core.lessons.common.examples import EXAMPLES, ModelAndData
from mle_core.lessons.intervals.nuisance import joint_region_scene, slice_or_profile_scene
from mle_core.lessons.intervals.rescaled import rescaled_scene, scales_on_offer
from mle_core.lessons.intervals.three_tests import three_tests_scene
from mle_core.lessons.settings import Case, Form
from mle_core.models import Parameter

VIEWS = {
    "tests": "Three tests",
    "scale": "New scale",
    "profile": "Profile",
    "joint": "Joint region",
}
_PAIRED_EXAMPLE = "gamma"
#: As large as any data that can be fitted.
LARGEST_NULL = 1e45


@dataclass(frozen=True)
class Settings:
    view: str
    problem: ModelAndData
    name: str
    level: float
    second: tuple[str, ...]
    """The other parameter or the new scale, where the view needs one."""
    far_nulls: tuple[float | None, ...] = ()
    """For each parameter tested, its null value if the usual axis does not hold that."""
    nulls: Mapping[Parameter, float] = field(default_factory=dict, compare=False)
    """For the text. The scene is the same wherever on its axes they lie."""


def read(form: Form) -> Settings:
    view = form.choice("view", "Show", VIEWS, advanced=["profile", "joint"])
    paired = view in ("profile", "joint")
    suitable = [key for key, each in EXAMPLES.items() if each.identified]
    key = choosing.example(form, suitable, _PAIRED_EXAMPLE if paired else "censored")
    free, about = choosing.free_parameters(key, "intervals")
    name = choosing.parameter(form, free, about)
    others = {each: free[each] for each in free if each != name}
    second: tuple[str, ...] = ()
    if paired and others:
        second = (choosing.parameter(form, others, "", "other", "With"),)
    from_the_data = form.group("row")
    with form.within(form.group("fold")):
        level, problem = choosing.level(form), choosing.data(form, key)
    if paired and not others:
        form.button("two-parameters", "Use the gamma", {"example": _PAIRED_EXAMPLE})
        raise DataError(
            f"“{VIEWS[view]}” needs two parameters, and this example has one. "
            "Choose another example, such as the gamma."
        )
    form.check()
    with form.within(from_the_data):
        if view == "scale":
            written = choosing.computed("Testing…", _scale_names, problem, name)
            second = (form.choice("scale", "Rewritten as", written, style="list"),)
        usual = Settings(view, problem, name, level, second)
        probes = {each.name: each for each in scene(usual).variables}
        tested = (name, *second) if view == "joint" else (name,)
        nulls = {free[each]: _null(form, free[each], probes[each]) for each in tested}
    far = tuple(
        None if probes[each.name].low <= at <= probes[each.name].high else at
        for each, at in nulls.items()
    )
    return replace(usual, nulls=nulls, far_nulls=far if any(at is not None for at in far) else ())


def _scale_names(problem: ModelAndData, name: str) -> dict[str, str]:
    parameter = problem.fit().likelihood.parameter(name)
    return {key: scale.name(parameter) for key, scale in scales_on_offer(problem, name).items()}


def _null(form: Form, parameter: Parameter, probe: Variable) -> float:
    """The box shares its key with the probe, so dragging and typing agree."""
    key, label = f"at.{probe.name}", f"Null {parameter.symbol}"
    return form.number(key, label, probe.start, -LARGEST_NULL, LARGEST_NULL, width=11)


def scene(settings: Settings) -> PackedScene:
    build = {
        "tests": three_tests_scene,
        "scale": rescaled_scene,
        "profile": slice_or_profile_scene,
        "joint": joint_region_scene,
    }[settings.view]
    about = settings.problem, settings.name, settings.level, *settings.second
    return choosing.computed("Testing…", build_packed, build, *about, *settings.far_nulls)


CASES = [
    Case(
        "n is 500",
        {"size": "500"},
        "With plenty of data ℓ is close to its parabola, and the three tests nearly agree.",
    ),
    Case(
        "one success in 20",
        {"example": "bernoulli", "data": "1" + " 0" * 19},
        "Wald's interval takes in negative probabilities. The other two cannot.",
    ),
    Case(
        "there is no MLE",
        {"example": "threshold", "data": "1" + " 1" * 19},
        "No value is negative, so ℓ rises for ever. Wald has nothing to measure from, but "
        "the drop and the slope still give a lower bound, though χ² is a rough guide here.",
    ),
    Case(
        "we use the rate",
        {"view": "scale", "scale": "reciprocal"},
        "The data and the claim are unchanged, yet Wald's p-value depends on whether we "
        "write the mean β or the rate 1/β.",
    ),
    Case(
        "ℓ has many peaks",
        {"example": "cauchy_peaks"},
        "Wald sees only its own peak. The score test accepts any level spot, however low. "
        "The likelihood ratio accepts two separate stretches.",
    ),
    Case(
        "the peak is a corner",
        {"example": "bus"},
        "With no smooth peak and no Fisher information, only the drop is left, and even "
        "that is not χ². The next lesson counts how often its interval covers the truth.",
    ),
]

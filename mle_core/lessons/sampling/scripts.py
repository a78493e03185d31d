"""Python and R for the view on screen."""

from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.sampling.growth import SIZES
from mle_core.lessons.sampling.one_at_a_time import SAMPLES
from mle_core.scripts.repeating import RepeatScript
from mle_core.scripts.writing import Scripts


def sampling_scripts(view: str, study: SamplingStudy, level: float) -> Scripts:
    script = RepeatScript(study.experiment, study.name, study.size, study.seed)
    if view == "one":
        return script.one_by_one(SAMPLES)
    if view == "coverage":
        return script.coverage(study.count, level)
    return script.moments(study.count, SIZES if view == "growth" else [study.size])

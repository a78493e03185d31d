import numpy as np
import pytest

from mle_core.lessons.cramer_rao import bound as cramer_rao
from mle_core.lessons.cramer_rao.scripts import bound_scripts
from mle_core.lessons.cramer_rao.settings import Settings
from mle_core.lessons.invariance import induced as invariance
from mle_core.lessons.invariance.scripts import invariance_scripts
from mle_core.lessons.roots import survey as root_survey
from mle_core.lessons.roots.scripts import roots_scripts
from mle_core.lessons.sufficiency import twins as sufficiency
from mle_core.lessons.sufficiency.scripts import sum_scripts, window_scripts
from mle_core.reading import Typed
from tests.support.scripts import LANGUAGES, lines_of, printed_by_python, printed_by_r


def cases():
    """(scripts, the numbers that they should print, how closely), by name."""
    for key, function in invariance.FUNCTIONS.items():
        example = invariance.Induced(function, 6, 20)
        yield key, (invariance_scripts(example), [0.3, example.estimate], 1e-6)
    for key in root_survey.TITLES:
        survey = root_survey.Survey.read(key, root_survey.EXAMPLES.get(key, ""))
        roots = survey.roots[: 2 if key == "mixture" else None]
        numbers = [value for root in roots for value in (*root.theta, root.loglik)]
        numbers += {"uniform": [3.4, -5 * np.log(3.4)], "logit": [-3, 2, -1.026188e-10]}.get(
            key, []
        )
        yield f"roots-{key}", (roots_scripts(survey), numbers, 1e-5)
    for key, model in sufficiency.MODELS.items():
        pair = sufficiency.SameSum.read(key, sufficiency.EXAMPLES[key])
        at = pair.values.mean() + np.array([0.5, 1, 2])
        gaps = model.loglik(at, pair.twin) - model.loglik(at, pair.values)
        yield f"sum-{key}", (sum_scripts(pair), np.ravel([at, gaps], "F"), 1e-6)
    window = sufficiency.SameRange.read("0.2, 0.5, 0.9")
    yield "window", (window_scripts(window), [0.4, 0.7, 0.688, 0.516], 1e-3)
    for key, example in cramer_rao.EXAMPLES.items():
        x = example.read(example.data)
        numbers = [mle := example.estimates(x)[0]]
        for start in (0.9 * mle, 1.1 * mle) if example.regular else ():
            numbers += [start, start + example.step(start, x)]
        yield f"score-{key}", (bound_scripts(Settings(key, Typed(example.data), 1)), numbers, 1e-4)


CASES = dict(cases())


@pytest.mark.parametrize("name", CASES)
def test_the_python_prints_the_lessons_numbers(name):
    scripts, expected, tolerance = CASES[name]
    printed = printed_by_python(scripts.python)
    assert printed == pytest.approx(list(expected), rel=tolerance, abs=1e-9)


@pytest.mark.outside
@pytest.mark.parametrize("name", CASES)
def test_the_r_prints_the_lessons_numbers(name):
    scripts, expected, tolerance = CASES[name]
    assert printed_by_r(scripts.r) == pytest.approx(list(expected), rel=tolerance, abs=1e-9)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", cramer_rao.EXAMPLES)
def test_the_simulated_variances(key, language, monkeypatch):
    if language == "python":  # it draws the page's own samples, so a few will do
        for module in ("bound", "scripts"):
            for count in ("SAMPLES", "MOST_SEARCHED"):
                monkeypatch.setattr(f"mle_core.lessons.cramer_rao.{module}.{count}", 20)
    truth = cramer_rao.EXAMPLES[key].truth[0]
    lines = lines_of(bound_scripts(Settings(key, None, truth, 10, 2)), language)
    runs = cramer_rao.simulated_runs(key, truth, 10, 2)
    for (_, (size, mean, variance)), (n, _, found) in zip(lines, runs, strict=True):
        errors = 1e-3 if language == "python" else 5
        assert size == n and mean == pytest.approx(found.mean, abs=errors * found.mean_error)
        assert variance == pytest.approx(found.variance, abs=errors * found.variance_error)

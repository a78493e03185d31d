import numpy as np
import pytest

from mle_core.lessons.cramer_rao import bound as cramer_rao
from mle_core.lessons.cramer_rao.scripts import bound_scripts
from mle_core.lessons.cramer_rao.settings import Settings
from mle_core.lessons.invariance import induced as invariance
from mle_core.lessons.invariance.scripts import invariance_scripts
from mle_core.lessons.roots import survey as root_survey
from mle_core.lessons.roots.scripts import roots_scripts
from mle_core.reading import Typed
from tests.support.scripts import LANGUAGES, lines_of


def cases():
    """(scripts, the numbers that they should print, how closely), by name."""
    for key, function in invariance.FUNCTIONS.items():
        example = invariance.Induced(function, 6, 20)
        yield key, (invariance_scripts(example), [0.3, example.estimate], 1e-6)
    for key in (*root_survey.LINES, "logit"):
        survey = root_survey.Survey.read(key, root_survey.EXAMPLES.get(key, ""))
        roots = survey.roots
        numbers = [value for root in roots for value in (*root.theta, root.loglik)]
        numbers += {"uniform": [3.4, -5 * np.log(3.4)], "logit": [-3, 2, -1.026188e-10]}.get(
            key, []
        )
        yield f"roots-{key}", (roots_scripts(survey), numbers, 1e-5)
    for key, example in cramer_rao.EXAMPLES.items():
        x = example.read(example.data)
        numbers = [mle := example.estimates(x)[0]]
        if example.regular:
            numbers += [example.model.second_derivative(mle, x), example.information(mle, len(x))]
        for start in (0.9 * mle, 1.1 * mle) if example.regular else ():
            numbers += [start, start + example.step(start, x)]
        yield f"score-{key}", (bound_scripts(Settings(key, Typed(example.data), 1)), numbers, 1e-4)


CASES = dict(cases())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", CASES)
def test_the_script_prints_the_lessons_numbers(name, language):
    scripts, expected, tolerance = CASES[name]
    printed = [number for _, numbers in lines_of(scripts, language) for number in numbers]
    assert printed == pytest.approx(list(expected), rel=tolerance, abs=1e-9)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("key", cramer_rao.EXAMPLES)
def test_the_simulated_variances(key, language, monkeypatch):
    if language == "python":  # it draws the page's own samples, so a few will do
        for module in ("bound", "scripts"):
            for count in ("SAMPLES", "MOST_SEARCHED"):
                monkeypatch.setattr(f"mle_core.lessons.cramer_rao.{module}.{count}", 20)
    truth = cramer_rao.EXAMPLES[key].truth[0]
    lines = lines_of(bound_scripts(Settings(key, None, truth, 10, 2)), language)
    lines = [each for each in lines if each[0] == "n"]
    runs = cramer_rao.simulated_runs(key, truth, 10, 2)
    for (_, (size, mean, variance)), (n, _, found) in zip(lines, runs, strict=True):
        errors = 1e-3 if language == "python" else 5
        assert size == n and mean == pytest.approx(found.mean, abs=errors * found.mean_error)
        assert variance == pytest.approx(found.variance, abs=errors * found.variance_error)

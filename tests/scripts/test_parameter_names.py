"""A typed parameter may have any name that the script uses for something else."""

import re

import pytest
from scipy import stats

from mle_core import DataError, Sample, from_formula
from mle_core.models.recording import recording_of
from mle_core.scripts.kinds import listing_of
from mle_core.scripts.writing import assign, define, local, script, show, vector
from tests.support.scripts import LANGUAGES, lines_of

SAMPLE = Sample([1, 2, 3, 3], censored=[0, 0, 0, 1])
MODELS = {
    "continuous": ("{0} exp(-{0} * x)", "x > 0", "{0} > 0", stats.expon(scale=1 / 0.4)),
    "discrete": ("{0} * (1 - {0})^(x - 1)", "x = 1, 2, ...", "0 < {0} < 1", stats.geom(0.4)),
}


def checks(kind, name):
    """A script that prints ℓ and the median where the parameter is 0.4."""
    model = from_formula(*(text.format(name) for text in MODELS[kind][:3]))
    listing = listing_of(model.likelihood(SAMPLE, {}), recording_of(SAMPLE))
    observed = listing_of(listing.likelihood)
    shown = show('"found"', "loglik(at)", "quantile(0.5, at)")
    at = assign("at", vector([0.4]))
    return script("", observed.data(), observed.loglik(), listing.quantile([0.4]), at, shown)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", MODELS)
def test_a_parameter_can_take_any_name_in_its_own_script(kind, language):
    law, tried = MODELS[kind][3], []
    exact = law.logpmf if kind == "discrete" else law.logpdf
    expected = [exact([1, 2, 3]).sum() + law.logsf(3), law.median()]
    code = re.sub("#.*", "", "\n".join(checks(kind, "theta")))
    for name in sorted(set(re.findall(r"(?<![.\w])[A-Za-z]+\b", code))):
        try:
            scripts = checks(kind, name)
        except DataError:  # it is not a name that a parameter may have
            continue
        tried.append(name)
        assert dict(lines_of(scripts, language))["found"] == pytest.approx(expected, rel=1e-5), name
    assert {"par", "np", "u", "end", "below", "total", "function"} <= {*tried}


def test_a_name_is_changed_only_where_it_would_clash():
    lines = assign(local("rate"), "par"), assign(local("new"), "par", "rate")
    code = define("f", "par", *lines, assign("new", "2"), gives=f"new * {local('new')}")
    assert code.python.split("\n    ")[1:] == [
        "rate = par",
        "new_ = par  # rate",
        "new = 2",
        "return new * new_",
    ]

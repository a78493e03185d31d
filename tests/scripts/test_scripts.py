import json
import math
from pathlib import Path

import numpy as np
import pytest

from mle_core import fit
from mle_core.datasets import DATASETS, load
from mle_core.draws import Draws
from mle_core.models import FAMILIES
from mle_core.sample import Sample
from mle_core.scripts.any_fit import DATA_FILE, write_scripts
from mle_core.scripts.downloads import data_csv
from tests.support.scripts import printed_by_r

HARD = json.loads((Path(__file__).parents[1] / "data" / "hard_fits.json").read_text("utf-8"))
COUNTS = [1, 1, 2, 1, 7, 3, 1, 12, 2, 5]
LOWER, UPPER = [-np.inf, 1, 3, 2, 6, 4], [1, 4, 3, 2, np.inf, 4]
SHARES = [0.12, 0.2, 0.31, 0.33, 0.35, 0.36, 0.38, 0.41, 0.47, 0.6, 0.93]


def ordinary(name, **options):
    values = COUNTS if FAMILIES[name].discrete else SHARES
    if options.pop("censor", False):
        options["censored"] = np.arange(len(values)) % 4 == 3
    return fit(name, [0, 1, 1] if name == "bernoulli" else values, **options)


FITS = {
    **{name: lambda name=name: ordinary(name) for name in FAMILIES},
    **{
        f"censored {name}": lambda name=name: ordinary(name, censor=True)
        for name, family in FAMILIES.items()
        if family.lifetime
    },
    **{name: lambda data=data: fit(data.model, data.sample) for name, data in DATASETS.items()},
    **{
        case["id"]: lambda c=case: fit(c["model"], c["values"], censored=c.get("censored"))
        for case in HARD
        if "raises" not in case["expect"]
    },
    **{
        f"intervals {name}": lambda name=name: fit(name, Sample.from_intervals(LOWER, UPPER))
        for name in ("weibull", "lognormal", "normal", "poisson")
    },
    "classes": lambda: fit("gamma", Sample.from_intervals([0, 1, 3], [1, 3, np.inf], [9, 12, 4])),
    "one fixed": lambda: ordinary("cauchy", fixed={"scale": 0.1}),
    "all fixed": lambda: ordinary("poisson", fixed={"mean": 2}),
    "no successes": lambda: fit("bernoulli", [0, 0, 0]),
    "all equal": lambda: fit("normal", [4, 4, 4]),
    "a spike": lambda: fit("normal_mixture", [4, 4, 4]),
    "one point": lambda: fit("uniform", [4]),
    "no correlation": lambda: fit(
        "multivariate_normal", load("covariance_sample").sample, fixed={"sigma12": 0}
    ),
    "from a file": lambda: fit("weibull", 3 * Draws(1).uniform(1500), censored=[0, 0, 1] * 500),
}


def check_output(printed, result):
    lines = [line.split() for line in printed.splitlines()]
    heights = [float(line[1]) for line in lines if line[0] == "loglik"]
    if result.estimate is None:
        assert len(heights) > 1
        assert (np.diff(heights) > 0).all()
        assert heights[-1] < result.supremum
        return
    assert heights == [pytest.approx(result.loglik, abs=1e-5)]
    assert [line[0] for line in lines[:-1]] == list(result.free)
    for name, estimate, *rest in lines[:-1]:
        if result.standard_errors:
            error = result.standard_errors[name]
            assert float(estimate) == pytest.approx(result.estimate[name], abs=1e-3 * error)
            assert float(rest[-1]) == pytest.approx(error, rel=2e-3)
        else:
            sides = map(float, rest[-2:])
            assert all(math.isnan(side) or side <= result.loglik + 1e-9 for side in sides)


@pytest.mark.parametrize("name", FITS)
def test_the_python_script_reproduces_the_fit(name, tmp_path, monkeypatch, capsys):
    result = FITS[name]()
    scripts = write_scripts(result)
    assert (DATA_FILE in scripts.python) == (name == "from a file")
    (tmp_path / DATA_FILE).write_text(data_csv(result.sample))
    monkeypatch.chdir(tmp_path)
    exec(scripts.python, {})
    check_output(capsys.readouterr().out, result)


@pytest.mark.outside
@pytest.mark.parametrize("name", [name for name in FITS if name.startswith(("interv", "classes"))])
def test_the_r_script_reproduces_a_fit_to_intervals(name):
    result = FITS[name]()
    assert printed_by_r(write_scripts(result).r)[-1] == pytest.approx(result.loglik, abs=1e-4)

"""A regression's Python and R print the numbers that the page shows."""

import subprocess

import numpy as np
import pytest

from mle_core import Sample, fit, likelihood_ratio_test
from mle_core.datasets import load
from mle_core.scripts.any_fit import DATA_FILE
from mle_core.scripts.downloads import data_csv
from mle_core.scripts.regression import regression_scripts
from tests.support.regressions import MODELS, simulated


def seeded(family, link, other, rows=60, **more):
    y, arguments, _ = simulated(family, link, other, seed=1, rows=rows)
    return fit(family, y, **arguments, **more)


def in_intervals(family):
    lower, upper = [1, 2, 2, 4, -np.inf, 7, 3, 9], [1, 4, 2, np.inf, 3, 7, 5, 9]
    sample = Sample.from_intervals(lower, upper, [2, 1, 1, 1, 3, 1, 0, 1])
    return fit(family, sample, covariates={"year": [2001, 2003, 2002, 2004, 2001, 2003, 2, 2008]})


ARMS, X = load("remission_arms").table, {"x": [1, 2, 3, 3, 5, 6]}
FITS = {
    **{f"{each[0]} {each[1]}": lambda each=each: seeded(*each) for each in MODELS},
    **{
        f"intervals {name}": lambda name=name: in_intervals(name) for name in ("weibull", "poisson")
    },
    "censored": lambda: fit(
        "weibull", ARMS["weeks"], censored=ARMS["censored"], covariates=ARMS[["arm"]]
    ),
    "held": lambda: seeded("gamma", None, 3.0, fixed={"shape": 2, "intercept": 1}),
    "from a file": lambda: seeded("poisson", None, None, rows=400),
    "one chance": lambda: fit("binomial", [3, 9], trials=[10, 30]),
    "one rate": lambda: fit("poisson", [3, 9], exposure=[10, 20]),
    "separated": lambda: fit("bernoulli", [0, 0, 0, 1, 1, 1], covariates=X),
    "perfect line": lambda: fit("normal", X["x"], covariates=X),
    "perfect gamma": lambda: fit("gamma", np.exp(X["x"]), covariates=X),
    "Poisson limit": lambda: fit("negative_binomial", [2, 2, 3, 3, 4, 5], covariates=X),
    "collinear": lambda: fit("poisson", [2, 0, 3, 3, 4, 9], covariates=X | {"z": X["x"]}),
}


def prepared(name, folder):
    result, smaller = FITS[name](), None
    if result.covariance is not None and result.likelihood.count > 1:
        smaller = fit(result.likelihood, fixed={result.likelihood.names[1]: 0})
    (folder / DATA_FILE).write_text(data_csv(result.likelihood))
    scripts = regression_scripts(result, smaller=smaller)
    assert (DATA_FILE in scripts.python) == (name == "from a file")
    return result, smaller, scripts


def check_output(printed, result, smaller):
    lines = [line.split() for line in printed.splitlines()]
    heights = [float(line[1]) for line in lines if line[0] == "loglik"]
    if result.estimate is None:
        assert len(heights) > 1 and (np.diff([*heights, result.supremum]) > 0).all()
        return
    assert heights == [pytest.approx(result.loglik, abs=1e-6)]
    errors = result.standard_errors or {}
    for (name, error), line in zip(errors.items(), lines[: len(errors)], strict=True):
        assert float(line[1]) == pytest.approx(result.estimate[name], abs=1e-3 * error)
        assert float(line[-1]) == pytest.approx(error, rel=1e-3)
    if smaller:
        test = likelihood_ratio_test(smaller, result)
        assert [*map(float, lines[-1][1::2])] == pytest.approx([test.statistic, test.p_value], 1e-4)


@pytest.mark.parametrize("name", FITS)
def test_the_python_script(name, tmp_path, monkeypatch, capsys):
    result, smaller, scripts = prepared(name, tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(scripts.python, {})
    check_output(capsys.readouterr().out, result, smaller)


@pytest.mark.outside
@pytest.mark.parametrize("name", FITS)
def test_the_r_script(name, tmp_path):
    result, smaller, scripts = prepared(name, tmp_path)
    done = subprocess.run(
        ["Rscript", "-"], input=scripts.r, cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert not done.stderr
    check_output(done.stdout, result, smaller)

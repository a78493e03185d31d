import json
from pathlib import Path

import numpy as np
import pytest

from mle_core import fit, from_cells, from_formula, from_likelihood, likelihood_ratio_test
from mle_core.datasets import DATASETS, load
from mle_core.draws import Draws
from mle_core.lessons.formula.typed_problem import POWER, TEXTBOOK, fitted
from mle_core.models import FAMILIES
from mle_core.models.regression import Regression
from mle_core.sample import Sample
from mle_core.scripts.any_fit import is_profiled, write_scripts
from mle_core.scripts.downloads import data_csv
from mle_core.scripts.enquiries import ratio_test_lines
from mle_core.scripts.listing import DATA_FILE
from tests.support.own_models import OWN
from tests.support.regressions import MODELS, simulated
from tests.support.scripts import LANGUAGES, lines_of

HARD = json.loads((Path(__file__).parents[1] / "data" / "hard_fits.json").read_text("utf-8"))
COUNTS = [1, 1, 2, 1, 7, 3, 1, 12, 2, 5]
LOWER, UPPER = [-np.inf, 1, 3, 2, 6, 4], [1, 4, 3, 2, np.inf, 4]
SHARES = [0.12, 0.2, 0.31, 0.33, 0.35, 0.36, 0.38, 0.41, 0.47, 0.6, 0.93]
THREE_CELLS = ["p", "q", "1 - p - q"], "p >= 0; q >= 0; p + q <= 1"


def ordinary(name, **options):
    values = COUNTS if FAMILIES[name].discrete else SHARES
    if options.pop("censor", False):
        options["censored"] = np.arange(len(values)) % 4 == 3
    return fit(name, [0, 1, 1] if name == "bernoulli" else values, **options)


def correlated(correlation, rows, units=(2, 3)):
    """Exactly that correlation, about means that are far apart."""
    z = np.random.default_rng(rows).normal(size=(rows, 2))
    white = np.linalg.qr(z - z.mean(axis=0))[0] * rows**0.5
    mixed = white @ [[1, correlation], [0, (1 - correlation**2) ** 0.5]]
    return fit("multivariate_normal", mixed * units + [-80, 200])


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
    "binomial": lambda: fit("binomial", [3, 5, 4, 7], censored=[0, 0, 0, 1], trials=10),
    "one fixed": lambda: ordinary("cauchy", fixed={"scale": 0.1}),
    "all fixed": lambda: ordinary("poisson", fixed={"mean": 2}),
    "no successes": lambda: fit("bernoulli", [0, 0, 0]),
    "beside an edge": lambda: fit(from_likelihood("t^3 (1 - t)^7", "0.29999 <= t <= 1")),
    **{
        f"three cells {counts}": lambda counts=counts: fit(from_cells(*THREE_CELLS), counts)
        for counts in ([12, 7, 1], [12, 7, 0])
    },
    "in order": lambda: fit(from_likelihood("p^3 (1 - p)^7 q^2 (1 - q)^8", "0 <= p <= q <= 1")),
    "a narrow range": lambda: fit(from_likelihood("ln L = -(t - 0.001)^2", "0 <= t <= 0.002")),
    "start and width": lambda: fit(from_formula("1/w", "a < x < a + w", "a; w > 0"), SHARES),
    "a count's steps": lambda: fit(
        from_formula("F(x) = 1 - q^(x^b)", "x = 1, 2, ...", "0 < q < 1; b > 0"), COUNTS
    ),
    "all equal": lambda: fit("normal", [4, 4, 4]),
    "a spike": lambda: fit("normal_mixture", [4, 4, 4]),
    "one point": lambda: fit("uniform", [4]),
    "no correlation": lambda: fit(
        "multivariate_normal", load("covariance_sample").sample, fixed={"sigma12": 0}
    ),
    **{
        f"correlation {each}": lambda each=each: correlated(*each)
        for each in [
            (0.5, 40),
            (0.99, 40),
            (0.99999, 6),
            (0, 6, (0.1, 0.4)),
            (-0.4, 5, (0.02, 0.4)),
        ]
    },
    "from a file": lambda: fit("weibull", 3 * Draws(1).uniform(1500), censored=[0, 0, 1] * 500),
}


def seeded(family, link, other, rows=60, **more):
    y, arguments, _ = simulated(family, link, other, seed=1, rows=rows)
    return fit(family, y, **arguments, **more)


def in_intervals(family):
    lower, upper = [1, 2, 2, 4, -np.inf, 7, 3, 9], [1, 4, 2, np.inf, 3, 7, 5, 9]
    sample = Sample.from_intervals(lower, upper, [2, 1, 1, 1, 3, 1, 0, 1])
    return fit(family, sample, covariates={"year": [2001, 2003, 2002, 2004, 2001, 2003, 2, 2008]})


ARMS, X = load("remission_arms").table, {"x": [1, 2, 3, 3, 5, 6]}
REGRESSIONS = {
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


SEEDED = [f"regression {family} {link}" for family, link, _ in MODELS]
FITS |= {f"regression {name}": job for name, job in REGRESSIONS.items()}
FITS |= {f"own {name}": model.fit for name, model in OWN.items()}
FITS |= {f"typed {name}": lambda each=each: fitted(each) for name, (each, _) in TEXTBOOK.items()}
FITS["typed power"] = lambda: fitted(POWER)


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("name", FITS)
def test_the_script_reproduces_the_fit(name, language, tmp_path, monkeypatch):
    result, smaller = FITS[name](), None
    likelihood, errors = result.likelihood, result.standard_errors or {}
    if isinstance(likelihood, Regression) and errors and likelihood.count > 1:
        smaller = fit(likelihood, fixed={likelihood.names[1]: 0})
    level = None if name in SEEDED else 0.9  # every interval of every link would be slow
    tested = ratio_test_lines(result, smaller) if smaller else ""
    scripts = write_scripts(result, tested, level=level, files=True)
    assert (DATA_FILE in scripts.python) == name.endswith("from a file")
    if DATA_FILE in scripts.python:
        rows = likelihood if isinstance(likelihood, Regression) else result.sample
        (tmp_path / DATA_FILE).write_text(data_csv(rows))
        monkeypatch.chdir(tmp_path)
    lines = lines_of(scripts, language)
    heights = [numbers[0] for words, numbers in lines if words == "loglik"]
    if result.estimate is None:
        assert len(heights) > 1 and (np.diff([*heights, result.supremum]) > 0).all()
        return
    assert heights == [pytest.approx(result.loglik, abs=1e-5)]
    found = dict(lines)
    if errors:
        assert found["eigenvalues of the Hessian"] == pytest.approx(result.eigenvalues, rel=5e-3)
    elif result.free and result.eigenvalues is not None:
        slack = 1e-3 * np.abs(result.eigenvalues).max() + 1e-4
        assert found["eigenvalues of the Hessian"] == pytest.approx(result.eigenvalues, abs=slack)
    for name in result.free:
        words, estimate = " ".join(name.split()), result.estimate[name]
        if name in errors:
            assert found[words][0] == pytest.approx(estimate, abs=1e-3 * errors[name])
            assert found[words][1] == pytest.approx(errors[name], rel=2e-3)
        if name in errors and level:
            wald = result.wald_interval(name, 0.9)
            assert found[f"Wald {words}"] == pytest.approx(wald, abs=5e-3 * errors[name])
        if name not in errors and result.status != "not_unique":
            assert found[words] == pytest.approx([estimate], rel=1e-5, abs=1e-6)
        if level and is_profiled(result):
            ends = result.interval(name, 0.9)
            slack = 2e-3 * errors.get(name, 1e-3)
            assert found[f"profile {words}"] == pytest.approx(ends, rel=1e-4, abs=slack)
    if smaller:
        test = likelihood_ratio_test(smaller, result)
        assert found["statistic"] == pytest.approx([test.statistic, test.p_value], rel=1e-4)


def test_a_script_prints_no_end_for_an_interval_that_has_none():
    """An exponential, which is the limit as mu falls, fits these nearly as well as any normal."""
    result = fit("normal", [66.2, 67, 68.5, 66.8, 70.1, 69, 67.7, 72], truncated=(66, np.inf))
    assert result.interval("mu")[0] == -np.inf
    found = dict(lines_of(write_scripts(result, level=0.95), "python"))
    assert "Wald mu" in found and "profile mu" not in found


def test_a_script_prints_no_profile_that_would_have_to_slide_along_an_edge():
    """At c's lower end a = b = c, and (c − 1)² + (c − 1.2)² + (c − 1.3)² is half the cut-off."""
    formula = "ln L = -(a - 1)^2 - (b - 1.2)^2 - (c - 1.3)^2"
    result = fit(from_likelihood(formula, "a; b; c; a <= b; b <= c"))
    assert result.interval("c")[0] == pytest.approx(0.3763, abs=1e-4)
    found = dict(lines_of(write_scripts(result, level=0.95), "python"))
    assert "Wald c" in found and "profile c" not in found

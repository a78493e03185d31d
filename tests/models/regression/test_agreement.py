"""Regressions against reference values, statsmodels, SciPy's distributions and R."""

import json
import pickle
import subprocess
from pathlib import Path

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from statsmodels.tools.numdiff import approx_fprime, approx_hess3

from mle_core import Sample, fit
from mle_core.datasets import load
from tests.support.regressions import MODELS, scipy_loglik, simulated

CASES = json.loads((Path(__file__).parents[2] / "data" / "regressions.json").read_text("utf-8"))
every_model = pytest.mark.parametrize(("family", "link", "other"), MODELS)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_fits(case):
    table = load(case["table"]).table if "table" in case else None
    result = eval(case["call"], {"fit": fit, "t": table})
    for key, expected in case["expect"].items():
        close = expected if key == "status" else pytest.approx(expected, rel=1e-8, abs=1e-12)
        assert getattr(result, key) == close


def by_statsmodels(family, link, y, arguments, design):
    links = sm.families.links
    if family in ("bernoulli", "binomial"):
        chosen = {"logit": links.Logit, "probit": links.Probit, "cloglog": links.CLogLog}[link]()
        counts = np.column_stack([y, arguments.get("trials", 1) - y])
        model = sm.GLM(counts, design, sm.families.Binomial(chosen))
    elif family == "poisson":
        model = sm.GLM(y, design, sm.families.Poisson(), exposure=arguments["exposure"])
    elif family == "negative_binomial":
        model = sm.NegativeBinomial(y, design, exposure=arguments["exposure"])
        return model.fit(model.fit(disp=0, maxiter=200).params, method="newton", disp=0)
    elif family in ("normal", "lognormal"):
        return sm.OLS(np.log(y) if family == "lognormal" else y, design).fit()
    else:
        model = sm.GLM(y, design, sm.families.Gamma(links.Log()))
        return model.fit(model.fit().params, method="newton", scale=1.0)
    return model.fit(model.fit().params, method="newton")


@pytest.mark.parametrize(("family", "link", "other"), [m for m in MODELS if m[0] != "weibull"])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_statsmodels(family, link, other, seed):
    y, arguments, design = simulated(family, link, other, seed)
    ours, theirs = fit(family, y, **arguments), by_statsmodels(family, link, y, arguments, design)
    assert ours.free[:5] == ("intercept", "dose", "age", "site[north]", "site[south]")
    coefficients, errors = np.array(ours.theta[:5]), np.sqrt(ours.covariance.diagonal()[:5])
    first = 0
    if family == "gamma":  # theirs is for the mean, and has a shape of 1
        coefficients[0] += np.log(ours.estimate["shape"])
        errors, first = errors * ours.estimate["shape"] ** 0.5, 1
    if family in ("normal", "lognormal"):  # theirs has the divisor n − 5
        errors *= (120 / 115) ** 0.5
    assert_allclose(coefficients, theirs.params[:5], rtol=1e-6)
    assert_allclose(errors[first:], theirs.bse[first:5], rtol=1e-5)
    if family not in ("gamma", "lognormal"):
        assert ours.loglik == pytest.approx(theirs.llf, rel=1e-10)


def recorded(y, discrete, rng):
    """Exact, left-, right- and interval-censored rows, with frequencies that include 0."""
    kind, reach = rng.integers(0, 6, len(y)), np.ones(len(y)) if discrete else np.abs(y) / 3
    lower = np.select([kind == 1, (kind == 2) | (kind == 3)], [-np.inf, y - reach], y)
    upper = np.select([(kind == 1) | (kind == 3), kind == 2], [y + reach, np.inf], y)
    return lower, upper, rng.integers(0, 4, len(y)) * 1.0


@every_model
def test_censored_and_weighted_fits_are_peaks_of_scipys_loglik(family, link, other):
    y, arguments, design = simulated(family, link, other, seed=5)
    rows = recorded(y, (y % 1 == 0).all(), np.random.default_rng(1))
    result = fit(family, Sample.from_intervals(*rows), **arguments)
    top, errors = np.array(result.theta), np.sqrt(result.covariance.diagonal())

    def loglik(steps):
        theta = top + steps * errors
        return scipy_loglik(family, arguments, design, theta, *rows)

    origin = np.zeros(len(top))
    assert result.loglik == pytest.approx(loglik(origin), rel=1e-10)
    assert_allclose(approx_fprime(origin, loglik, 1e-4, centered=True), 0, atol=1e-6)
    scaled = result.hessian * np.outer(errors, errors)
    assert_allclose(scaled, approx_hess3(origin, loglik, 1e-3), rtol=1e-4, atol=1e-4)


@every_model
def test_an_interval_ends_where_holding_the_parameter_costs_the_cut_off(family, link, other):
    y, arguments, design = simulated(family, link, other, seed=2, rows=60)
    result = pickle.loads(pickle.dumps(fit(family, y, **arguments)))
    for name in ("intercept", "age", result.free[-1]):
        for end in result.interval(name):
            held = fit(family, y, **arguments, fixed={name: end})
            theta = np.array(held.theta)
            height = scipy_loglik(family, arguments, design, theta, y, y, np.ones(60))
            assert 2 * (result.loglik - height) == pytest.approx(3.841458820694124, abs=1e-4)
            assert_allclose(held.score * np.sqrt(held.covariance.diagonal()), 0, atol=1e-6)


@every_model
def test_expected_information_is_the_mean_of_the_observed(family, link, other):
    y, arguments, _ = simulated(family, link, other, seed=3, rows=30_000)
    result = fit(family, y, **arguments)
    errors = np.sqrt(-1 / result.hessian.diagonal())
    gap = (result.likelihood.information(result.theta) + result.hessian) * np.outer(errors, errors)
    assert_allclose(gap, 0, atol=0.03)
    assert_allclose(result.score * errors, 0, atol=1e-7)


@every_model
@pytest.mark.parametrize(("shift", "unit"), [(2.0**40, 1.0), (0.0, 1e-30), (-(2.0**30), 2.0**70)])
def test_a_covariates_origin_and_unit_cost_no_digits(family, link, other, shift, unit):
    y, arguments, _ = simulated(family, link, other, seed=4)
    table = arguments.pop("covariates").round({"age": 0})
    near = fit(family, y, covariates=table, **arguments)
    far = fit(family, y, covariates=table.assign(age=(table["age"] + shift) * unit), **arguments)
    units = np.where(np.array(near.free) == "age", unit, 1)
    assert_allclose((far.theta * units)[1:], near.theta[1:], rtol=1e-9)
    errors = [np.array([*each.standard_errors.values()]) for each in (far, near)]
    assert_allclose((errors[0] * units)[1:], errors[1][1:], rtol=1e-9)
    assert far.loglik == pytest.approx(near.loglik, rel=1e-12)
    assert_allclose(np.multiply(far.interval("age"), unit), near.interval("age"), rtol=1e-5)
    assert_allclose(far.interval("dose"), near.interval("dose"), rtol=1e-5)
    assert (far.eigenvalues < 0).all()


@pytest.mark.parametrize("family", ["normal", "poisson"])
def test_nearly_collinear_columns_keep_their_digits(family):
    """b − a is a tiny multiple of c, exactly, so the fit on a and c gives the true answer."""
    rng, tiny = np.random.default_rng(0), 2.0**-28
    a, c = rng.integers(-8, 8, (2, 80)) / 4
    y = rng.poisson(np.exp(1 + 0.2 * a + 0.3 * c))
    close = fit(family, y, covariates={"a": a, "b": a + tiny * c})
    apart = fit(family, y, covariates={"a": a, "c": c})
    assert close.estimate["b"] * tiny == pytest.approx(apart.estimate["c"], rel=1e-6)
    assert close.standard_errors["b"] * tiny == pytest.approx(apart.standard_errors["c"], rel=1e-6)
    for ours, theirs, unit in (("b", "c", tiny), ("intercept", "intercept", 1)):
        assert_allclose(np.multiply(close.interval(ours), unit), apart.interval(theirs), rtol=1e-5)


@pytest.mark.parametrize("noise", [1e-5, 1e-9])
def test_a_gamma_with_a_huge_shape_is_a_lognormal(noise):
    x, misses = np.random.default_rng(0).normal(size=(2, 40))
    gamma, lognormal = (
        fit(family, np.exp(x + noise * misses), covariates={"x": x})
        for family in ("gamma", "lognormal")
    )
    shape, errors = gamma.estimate["shape"], gamma.standard_errors
    assert shape * lognormal.estimate["sigma2"] == pytest.approx(1, rel=1e-4)
    assert errors["shape"] / shape == pytest.approx((2 / 40) ** 0.5, rel=1e-4)
    assert errors["x"] / lognormal.standard_errors["x"] == pytest.approx(1, rel=1e-4)
    assert gamma.loglik == pytest.approx(lognormal.loglik, abs=1e-3)


def test_a_polynomial_in_calendar_years_matches_exact_arithmetic():
    years = np.arange(1990.0, 2020)
    y = np.random.default_rng(1).normal(size=30)
    result = fit("normal", y, covariates={f"t{k}": years**k for k in (1, 2, 3)})
    with mpmath.workdps(60):
        design = mpmath.matrix([[int(t) ** k for k in range(4)] for t in years])
        exact = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(y))
    assert_allclose(result.theta[:4], [float(each) for each in exact], rtol=1e-8)


@pytest.mark.parametrize("link", ["logit", "probit", "cloglog"])
def test_a_row_that_is_predicted_beyond_doubt_changes_nothing(link):
    x, y = [1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1]
    plain = fit("bernoulli", y, covariates={"x": x}, link=link)
    wide = fit("bernoulli", [*y, 0, 1], covariates={"x": [*x, -1e5, 1e5]}, link=link)
    assert_allclose(wide.theta, plain.theta, rtol=1e-7)


_R_FITS = {
    "bernoulli": 'glm(y ~ dose + age + site, binomial("{link}"), d, weights = w, epsilon = 1e-14)',
    "binomial": 'glm(cbind(y, trials - y) ~ dose + age + site, binomial("{link}"), d, weights = w,'
    " epsilon = 1e-14)",
    "poisson": "glm(y ~ dose + age + site + offset(log(exposure)), poisson, d, weights = w,"
    " epsilon = 1e-14)",
}
_R_NAMES = {"normal": "gaussian"}
_SURVREG = (
    "survreg(Surv(y, 1 - censored) ~ dose + age + site, d, weights = w,"
    ' dist = "{dist}", rel.tolerance = 1e-13)'
)


@pytest.mark.outside
@pytest.mark.parametrize(
    ("family", "link", "other"), [m for m in MODELS if m[0] not in ("gamma", "negative_binomial")]
)
def test_agrees_with_glm_and_survreg(family, link, other, tmp_path):
    y, arguments, _ = simulated(family, link, other, seed=8)
    rng = np.random.default_rng(0)
    weights, censored = (
        rng.integers(1, 4, 120),
        (rng.random(120) < 0.3) * int(family not in _R_FITS),
    )
    sizes = {key: arguments[key] for key in ("trials", "exposure") if key in arguments}
    table = arguments["covariates"].assign(y=y, w=weights, censored=censored, **sizes)
    table.to_csv(tmp_path / "d.csv")
    call = _R_FITS.get(family, _SURVREG).format(link=link, dist=_R_NAMES.get(family, family))
    code = f"library(survival); d <- read.csv('d.csv'); m <- {call}"
    code += "; cat(sprintf('%.15g', c(coef(m), logLik(m), sqrt(diag(vcov(m)))[1:5])))"
    run = subprocess.run(["Rscript", "-e", code], cwd=tmp_path, capture_output=True, check=True)
    theirs = np.array(run.stdout.split(), dtype=float)
    ours = fit(family, y, weights=weights, censored=censored, **arguments)
    assert_allclose([*ours.theta[:5], ours.loglik], theirs[:6], rtol=1e-6)
    # glm's errors come from the expected information, survreg's from the observed.
    information = ours.likelihood.information(ours.theta) if family in _R_FITS else -ours.hessian
    assert_allclose(np.sqrt(np.linalg.inv(information).diagonal()[:5]), theirs[6:], rtol=1e-5)


@pytest.mark.parametrize("rows", [40, 400, 3_000, 30_000])
@pytest.mark.parametrize("events", [(0.5, 0.6), (0.05, 0.1), (0.02, 0.75), (0.98, 0.25)])
def test_a_small_groups_logit_has_its_closed_form_from_any_start(rows, events):
    """Fisher's discriminant is near the first two, and far beyond the others."""
    sizes = np.array([rows * 9 // 10, rows // 10])
    ones = np.clip(np.rint(sizes * events), 1, sizes - 1)
    y = np.concatenate([np.arange(size) < count for size, count in zip(sizes, ones, strict=True)])
    result = fit("bernoulli", y, covariates={"small": np.repeat([0.0, 1.0], sizes)})
    zeros = sizes - ones
    logits, variances = np.log(ones / zeros), 1 / ones + 1 / zeros
    assert_allclose(result.theta, [logits[0], logits[1] - logits[0]], rtol=1e-10, atol=1e-12)
    assert_allclose(result.covariance.diagonal(), variances.cumsum(), rtol=1e-6)
    assert_allclose(result.loglik, ones @ np.log(ones / sizes) + zeros @ np.log(zeros / sizes))

"""Thirty standard exercises, typed as a book prints them, each against an answer found apart."""

from math import comb, inf, log, sqrt

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import brentq
from scipy.special import digamma, logit

from mle_core import fit, from_cells, from_formula, from_likelihood, likelihood_ratio_test

T = np.array([3.1, 4.4, 2.6, 7.9, 3.3, 5.2, 2.9, 3.8, 6.1])  # lifetimes
U = np.array([0.62, 0.91, 0.48, 0.77, 0.95, 0.33])  # shares
COSINES = np.array([0.41, -0.73, 0.88, 0.15, -0.22, 0.64, -0.5])
DOSE, ARM = np.arange(1.0, 10), list("aaaabbbbb")
CUT = np.array([0, 0, 1, 0, 0, 1, 0, 1, 0])
VOTED, SCHOOLED = [1, 0, 1, 0], [0, 0, 1, 1]  # with the frequencies below, a 2 × 2 table
VOTERS = [30, 45, 60, 15]
NORMAL = r"\frac{1}{\sqrt{2\pi\theta}} e^{-(x-\theta)^2/(2\theta)}"
SHAPE = brentq(lambda a: log(a) - digamma(a) - log(T.mean()) + np.log(T).mean(), 1, 99)
SEEN = brentq(lambda m: m / -np.expm1(-m) - 122 / 91, 0.1, 2)


def typed(formula, support, parameters, data, **options):
    return fit(from_formula(formula, support, parameters), data, **options)


def binomial_profile(k, x=(16, 18, 22, 25, 27)):
    return stats.binom.logpmf(x, k, np.mean(x) / k).sum()


#: Each exercise, with a way to fit it and the estimate.
EXERCISES = {
    "a gamma's scale, with its shape known": (
        lambda: typed(
            r"\frac{1}{\Gamma(\alpha)\beta^\alpha} x^{\alpha-1} e^{-x/\beta}",
            r"0 \le x < \infty",
            r"\beta > 0, \alpha = 3",
            T,
        ),
        [T.mean() / 3],
    ),
    "a gamma with both unknown": (lambda: fit("gamma", T), [SHAPE, T.mean() / SHAPE]),
    "a density that begins at its parameter": (
        lambda: typed(r"f(x|\theta) = \theta x^{-2}, \quad 0 < \theta \le x < \infty", "", "θ", T),
        [T.min()],
    ),
    "a power law up to an unknown end": (
        lambda: typed("α x^(α-1) / β^α", "0 ≤ x ≤ β", "α, β > 0", T),
        [1 / np.log(T.max() / T).mean(), T.max()],
    ),
    "a chance known to be at most a half": (
        lambda: typed("θ^x (1-θ)^(1-x)", "x = 0 or 1", r"0 \le \theta \le \frac12", [1, 1, 0]),
        [0.5],
    ),
    "the double exponential's centre": (
        lambda: typed(r"\frac{1}{2} e^{-|x-\theta|}", "-∞ < x < ∞", "-∞ < θ < ∞", T),
        [np.median(T)],
    ),
    "a choice between two densities": (
        lambda: typed("1 if θ = 0; 1/(2√x) if θ = 1", "0 < x < 1", "θ ∈ {0, 1}", U),
        [float(np.prod(2 * np.sqrt(U)) < 1)],
    ),
    "a normal whose variance is its mean": (
        lambda: typed(NORMAL, "x ∈ ℝ", "θ > 0", T),
        [(sqrt(1 + 4 * np.mean(T**2)) - 1) / 2],
    ),
    "the inverse Gaussian": (
        lambda: typed(
            r"\left(\frac{\lambda}{2\pi x^3}\right)^{1/2} \exp\{-\lambda(x-\mu)^2/(2\mu^2 x)\}",
            "x > 0",
            "μ > 0, λ > 0",
            T,
        ),
        [T.mean(), 1 / np.mean(1 / T - 1 / T.mean())],
    ),
    "a binomial with its size unknown too": (
        lambda: typed(
            r"\binom{k}{x} p^x (1-p)^{k-x}",
            r"x = 0, 1, \ldots, k",
            "k = 1, 2, ...; 0 < p < 1",
            [16, 18, 22, 25, 27],
        ),
        [K := max(range(27, 500), key=binomial_profile), 21.6 / K],
    ),
    "a normal mean that cannot be negative": (
        lambda: typed("e^(-(x-θ)²/2) / √(2π)", "all x", "θ ≥ 0", -COSINES),
        [0],
    ),
    "a mass function given as a table": (
        lambda: fit(
            from_cells({"0": "2θ/3", "1": "θ/3", "2": "2(1-θ)/3", "3": "(1-θ)/3"}, "0 ≤ θ ≤ 1"),
            {"0": 3, "1": 4, "2": 2, "3": 1},
        ),
        [0.7],
    ),
    "hops between flights, from a frequency table": (
        lambda: typed(
            "P(X = k) = p(1-p)^{k-1}", "k = 1, 2, …", "0<p<1", [1, 2, 3], weights=[9, 4, 2]
        ),
        [15 / 23],
    ),
    "the angle of a decay": (
        lambda: typed(r"\frac{1 + \alpha x}{2}", r"-1 \le x \le 1", r"|\alpha| \le 1", COSINES),
        [brentq(lambda a: np.sum(COSINES / (1 + a * COSINES)), -1, 1)],
    ),
    "the Rayleigh": (
        lambda: typed(r"f(r) = \frac{r}{\theta^2} e^{-r^2/(2\theta^2)}", "r ≥ 0", "θ > 0", T),
        [sqrt(np.mean(T**2) / 2)],
    ),
    "a Pareto with its minimum given": (
        lambda: typed(r"\theta x_0^\theta x^{-\theta-1}", r"x \ge x_0", "θ > 1, x_0 = 2", T),
        [1 / np.log(T / 2).mean()],
    ),
    "serial numbers": (lambda: typed("1/N", "x ∈ {1, …, N}", "N ∈ ℕ", [888, 41]), [888]),
    "tagged animals caught again": (
        lambda: typed(
            "C(100, x) C(N-100, 50-x) / C(N, 50)", "x = 0, ..., 50", "N = 150, ...", [21]
        ),
        [max(range(150, 999), key=lambda n: comb(n - 100, 29) / comb(n, 50))],
    ),
    "genotypes in equilibrium": (
        lambda: fit(
            from_cells({"AA": "q²", "Aa": "2θq", "aa": "θ²"}, "θ ∈ [0, 1]; q = 1 - θ"),
            {"AA": 10, "Aa": 68, "aa": 112},
        ),
        [(68 + 2 * 112) / 380],
    ),
    "linkage, from its likelihood alone": (
        lambda: fit(
            from_likelihood(
                r"L(\theta) \propto (2+\theta)^{1997} (1-\theta)^{1810} \theta^{32}", "0<θ<1"
            )
        ),
        [brentq(lambda t: 1997 / (2 + t) - 1810 / (1 - t) + 32 / t, 0.001, 0.9)],
    ),
    "a log-likelihood from sums": (
        lambda: fit(from_likelihood(r"\ell(\lambda) = 46 \ln \lambda - 20\lambda", "λ > 0")),
        [2.3],
    ),
    "lamps still burning at the end": (
        lambda: typed(r"\frac{1}{\tau} e^{-t/\tau}", "t ≥ 0", "τ > 0", T, censored=CUT),
        [T.sum() / (1 - CUT).sum()],
    ),
    "households with no case are never seen": (
        lambda: fit("poisson", [1, 2, 3, 4], weights=[65, 22, 3, 1], truncated=(1, inf)),
        [SEEN],
    ),
    "claims above a deductible": (
        lambda: fit("exponential", T, truncated=(2, inf)),
        [T.mean() - 2],
    ),
    "heads in a known number of tosses": (lambda: fit("binomial", [12], trials=20), [0.6]),
    "a straight line with normal errors": (
        lambda: fit("normal", T, covariates={"dose": DOSE}),
        [*(LINE := np.polyfit(DOSE, T, 1))[::-1], np.mean((T - np.polyval(LINE, DOSE)) ** 2)],
    ),
    "turnout by schooling, as a logit": (
        lambda: fit("bernoulli", VOTED, weights=VOTERS, covariates={"schooled": SCHOOLED}),
        [logit(0.4), logit(0.8) - logit(0.4)],
    ),
    "the same as a probit": (
        lambda: fit("bernoulli", VOTED, weights=VOTERS, covariates={"s": SCHOOLED}, link="probit"),
        [stats.norm.ppf(0.4), stats.norm.ppf(0.8) - stats.norm.ppf(0.4)],
    ),
    "vetoes per year in office, by party": (
        lambda: fit(
            "poisson", [3, 9, 4, 2], covariates={"party": list("aabb")}, exposure=[4, 8, 8, 4]
        ),
        [log(12 / 12), log(6 / 12)],
    ),
    "how long cabinets last, some still in office": (
        lambda: fit("exponential", T, censored=CUT, covariates={"kind": ARM}),
        [log(T[:4].sum() / 3), log(T[4:].sum() / T[:4].sum())],
    ),
}


@pytest.mark.parametrize("name", EXERCISES)
def test_an_exercise_gives_its_answer(name):
    solve, answer = EXERCISES[name]
    assert solve().theta == pytest.approx(answer, rel=1e-7, abs=1e-9)


def test_the_usual_second_parts():
    """A standard error, a function of the estimate, and a test."""
    genotypes = EXERCISES["genotypes in equilibrium"][0]()
    (theta,) = genotypes.theta
    assert genotypes.standard_errors["θ"] == pytest.approx(sqrt(theta * (1 - theta) / 380))
    lamps = EXERCISES["lamps still burning at the end"][0]()
    assert lamps.derived("exp(-5/τ)").estimate == pytest.approx(np.exp(-5 * 6 / T.sum()))
    turnout = EXERCISES["turnout by schooling, as a logit"][0]()
    test = likelihood_ratio_test(fit("bernoulli", VOTED, weights=VOTERS), turnout)
    table = stats.chi2_contingency(np.reshape(VOTERS, (2, 2)), False, "log-likelihood")
    assert test.statistic == pytest.approx(table.statistic)

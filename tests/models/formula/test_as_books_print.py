"""Densities as textbooks print them, each against SciPy's at one parameter value."""

import numpy as np
import pytest
from scipy import stats

from mle_core import Sample, fit, from_formula
from mle_core.models.formula.typesetting import typeset

BOOKS = [
    (
        r"\operatorname{sech}(x/λ)/(πλ)",
        "all x",
        r"λ \in \Lambda = (0, ∞)",
        (2,),
        stats.hypsecant(0, 2),
    ),
    (
        r"f(x|\mu,\sigma^2) = \frac{1}{\sqrt{2\pi}\sigma} e^{-(x-\mu)^2/(2\sigma^2)}",
        r"-\infty < x < \infty",
        r"-\infty < \mu < \infty, \sigma > 0",
        (1, 2),
        stats.norm(1, 2),
    ),
    (
        r"f(x) = \frac{1}{\sigma\sqrt{2\pi}} \exp\left\{-\frac{1}{2\sigma^2}(x-\mu)^2\right\}",
        r"x \in \mathbb{R}",
        r"\mu \in \mathbb{R} \text{ and } \sigma > 0",
        (1, 2),
        stats.norm(1, 2),
    ),
    (
        "f(x | α, β) = 1/(Γ(α)β^α) x^(α−1) e^(−x/β)",
        "0 ≤ x < ∞",
        "α, β > 0",
        (2, 3),
        stats.gamma(2, scale=3),
    ),
    (
        r"f(x|\gamma,\beta) = \frac{\gamma}{\beta} x^{\gamma-1} e^{-x^\gamma/\beta}",
        r"0 \le x < \infty",
        r"\gamma > 0, \beta > 0",
        (2, 9),
        stats.weibull_min(2, scale=3),
    ),
    (
        r"f(x|\theta,\sigma) = \frac{1}{\pi\sigma}"
        r"\frac{1}{1+\left(\frac{x-\theta}{\sigma}\right)^2}",
        r"-\infty<x<\infty",
        r"-\infty<\theta<\infty,\ \sigma>0",
        (1, 2),
        stats.cauchy(1, 2),
    ),
    (
        r"f(x|\mu,\beta) = \frac{1}{\beta}\frac{e^{-(x-\mu)/\beta}}{[1+e^{-(x-\mu)/\beta}]^2}",
        "−∞ < x < ∞",
        "−∞ < μ < ∞, β > 0",
        (1, 2),
        stats.logistic(1, 2),
    ),
    (
        r"f(x|\alpha,\beta) = \frac{\beta\alpha^\beta}{x^{\beta+1}}",
        r"\alpha < x < \infty",
        r"\alpha > 0, \beta > 0",
        (1, 2),
        stats.pareto(2),
    ),
    (
        r"P(X = x|r,p) = \binom{r+x-1}{x} p^r (1-p)^x",
        r"x = 0, 1, \ldots",
        r"0 \le p \le 1; r = 3",
        (0.4,),
        stats.nbinom(3, 0.4),
    ),
    (
        r"f(x|\theta) = \frac{x}{\theta^2} e^{-x^2/2\theta^2}",
        r"x \geq 0",
        r"\theta > 0",
        (2,),
        stats.rayleigh(scale=2),
    ),
    (
        r"f(x|x_0,\theta) = \theta x_0^\theta x^{-\theta-1}",
        r"x \ge x_0",
        r"\theta > 1, x_0 = 1",
        (3,),
        stats.pareto(3),
    ),
    (
        r"f(x|\alpha) = \frac{\Gamma(2\alpha)}{\Gamma(\alpha)^2}[x(1-x)]^{\alpha-1}",
        r"x \in [0, 1]",
        r"\alpha > 0",
        (2,),
        stats.beta(2, 2),
    ),
    (
        r"f(x|\sigma) = \frac{1}{2\sigma}\exp\left(-\frac{|x|}{\sigma}\right)",
        r"-\infty < x < \infty",
        r"\sigma > 0",
        (2,),
        stats.laplace(0, 2),
    ),
    (
        "f(x; θ) = θx^(θ−1), 0 < x < 1, zero elsewhere",
        "0 < x < 1",
        "θ ∈ Ω = {θ : 0 < θ < ∞}",
        (3,),
        stats.beta(3, 1),
    ),
    (
        r"f(x;\theta) = (1/\theta^2) x e^{-x/\theta}",
        r"0 < x < \infty",
        r"0 < \theta < \infty",
        (2,),
        stats.gamma(2, scale=2),
    ),
    (
        r"f(x;\theta_1,\theta_2) = (1/\theta_2) e^{-(x-\theta_1)/\theta_2}",
        r"\theta_1 \le x < \infty",
        r"-\infty < \theta_1 < \infty, 0 < \theta_2 < \infty",
        (1, 2),
        stats.expon(1, 2),
    ),
    (
        r"p(x;\theta) = \theta^x e^{-\theta}/x!",
        r"x = 0, 1, 2, \dots",
        r"0 \le \theta < \infty",
        (2,),
        stats.poisson(2),
    ),
    (
        r"f(x) = \frac{\Gamma\left(\frac{\nu+1}{2}\right)}"
        r"{\sqrt{\nu\pi}\,\Gamma\left(\frac{\nu}{2}\right)}"
        r" \frac{1}{\left(1+\frac{x^2}{\nu}\right)^{(\nu+1)/2}}",
        r"x \in \mathbb R",
        r"\nu > 0",
        (4,),
        stats.t(4),
    ),
    (
        r"f(x) = \frac{1}{\Gamma(p/2)2^{p/2}} x^{(p/2)-1} e^{-x/2}",
        "x > 0",
        r"p = 1, 2, \ldots",
        (3,),
        stats.chi2(3),
    ),
    (
        r"\mathbb{P}(X = k) = p(1-p)^{k-1}",
        r"k \ge 1, k \in \mathbb{Z}",
        r"p \in (0,1)",
        (0.3,),
        stats.geom(0.3),
    ),
    (
        r"f_X(x) = \frac{1}{\sqrt{2\pi}\,\sigma x} e^{-(\log x - \mu)^2/2\sigma^2}",
        r"x \in \mathbb{R}^+",
        r"\theta = (\mu, \sigma) \in \mathbb{R} \times \mathbb{R}^+",
        (1, 2),
        stats.lognorm(2, scale=np.e),
    ),
]


@pytest.mark.parametrize(("formula", "support", "parameters", "theta", "reference"), BOOKS)
def test_a_density_is_read_as_printed(formula, support, parameters, theta, reference):
    model, x = from_formula(formula, support, parameters), reference.ppf([0.2, 0.55, 0.9])
    logs = reference.logpmf(x) if hasattr(reference, "pmf") else reference.logpdf(x)
    assert model.density.constant == 1
    assert model.loglik(theta, Sample(x)) == pytest.approx(logs.sum())


NORMAL, INF = "exp(-(x-μ)²/2σ²) / (σ√(2π))", np.inf


@pytest.mark.parametrize(
    "parameters",
    [
        "μ, σ > 0",
        "(μ,σ) ∈ ℝ×(0,∞)",
        r"(\mu, \sigma) \in \Theta = \mathbb{R} \times \mathbb{R}_{>0}",
        "Ω = {(μ, σ) : −∞ < μ < ∞, σ > 0}",
        "μ; σ ∈ Ω = (0,∞)",
    ],
)
def test_the_normals_parameter_space(parameters):
    result = fit(from_formula(NORMAL, "all x", parameters), [-1, -2, -6])
    assert [(p.lower, p.upper) for p in result.model.parameters] == [(-INF, INF), (0, INF)]
    assert result.theta == pytest.approx([-3, np.std([1, 2, 6])])
    assert "a/2b = a/(2b)" in result.reason
    assert ("allows any μ" in result.reason) == (parameters == "μ, σ > 0")


@pytest.mark.parametrize(
    ("formula", "parameters"),
    [
        ("sqrt(λ/(2π x^3)) exp(-λ(x-μ)²/2μ²x)", "μ, λ > 0"),
        ("k x^(k-1) exp(-x^k/s²) / s²", "s, k > 0"),
        ("a s^a/(s+x)^(a+1)", "(a, s) ∈ (0, ∞)²"),
    ],
)
def test_a_range_for_both(formula, parameters):
    assert [p.lower for p in from_formula(formula, "x > 0", parameters).parameters] == [0, 0]


def test_the_total_may_decide_against_the_usual_reading():
    shown = typeset(from_formula("1/2θ e^(-θ|x|)", "all x", "θ > 0"))
    assert r"\frac{1}{2} \theta" in shown.density and "(a/2) b" in shown.reading


def test_a_range_is_shown_as_it_was_typed():
    shown = typeset(
        from_formula("(1 + a cos(x - m))/(2π)", "0 < x < 2π", "0 < a < 1/3; 0 < m < 2π")
    )
    assert r"0 < a < \frac{1}{3},\quad 0 < m < 2 \pi" in shown.density


@pytest.mark.parametrize("formula", ["1e40 t e^(-t x)", "1e-40 t e^(-t x)"])
def test_a_huge_factor_is_divided_out(formula):
    total = from_formula(formula, "x > 0", "t > 0").density.constant
    assert total == pytest.approx(float(formula.split()[0]), abs=0, rel=1e-6)


@pytest.mark.parametrize(
    "formula", ["a s^a/(s+x)^(a+1)", "(a/s) (1 + x/s)^(-a-1)", "(a/(s+x)) (s/(s+x))^a"]
)
def test_a_lomax_interval_is_endless_if_the_exponential_fits(formula):
    model = from_formula(formula, "x > 0", "a > 0; s > 0")
    for seed in (1, 11, 19, 27):
        x = np.random.default_rng(seed).exponential(3, 60)
        result = fit(model, x)
        top = result.loglik if result.estimate else result.supremum
        assert top - stats.expon(scale=x.mean()).logpdf(x).sum() < 1.9
        assert [result.interval(name)[1] for name in "as"] == [INF, INF]


def test_listed_values_are_shown_as_they_were_typed():
    shown = typeset(from_formula("p^x (1-p)^(1-x)", "x = 0, 1", "p ∈ {1/3, 2/3}"))
    assert r"\{\frac{1}{3}, \frac{2}{3}\}" in shown.density

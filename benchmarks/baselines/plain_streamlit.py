"""The four worked examples as one would write them in Streamlit with no thought for speed."""

from collections.abc import Callable
from typing import Any

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from scipy import special

KNOTS, POINTS = 61, 241

st.set_page_config(layout="wide")
lesson = st.query_params.get("lesson", "bus")
st.title(lesson.capitalize())
st.write("Move the probe with the sliders, or draw a new sample.")
st.session_state.setdefault("seed", int(st.query_params.get("seed", 0)))
if st.button("Simulate", key="simulate"):
    st.session_state.seed += 1
random = np.random.default_rng(st.session_state.seed)


def show(place: Any, *traces: Any) -> None:
    layout = {"height": 320, "meta": st.session_state.seed, "showlegend": False}
    place.plotly_chart(go.Figure(list(traces), layout))


def dot(x: Any, y: Any) -> go.Scatter:
    return go.Scatter(x=np.atleast_1d(x), y=np.atleast_1d(y), mode="markers")


def curve(
    place: Any, loglik: Callable[..., Any], x: Any, at: float, best: float, *more: Any
) -> None:
    top = loglik(best)
    show(place, go.Scatter(x=x, y=loglik(x) - top), dot(best, 0), dot(at, loglik(at) - top), *more)


def surface(places: Any, loglik: Callable[..., Any], x: Any, y: Any, at: Any, best: Any) -> None:
    top = loglik(*best)
    heights = go.Contour(x=x, y=y, z=loglik(x, y[:, None]) - top, showscale=False)
    show(places[1], heights, dot(*best), dot(*at))
    show(places[2], go.Scatter(x=x, y=loglik(x, at[1]) - top), dot(at[0], loglik(*at) - top))
    show(places[2], go.Scatter(x=y, y=loglik(at[0], y) - top), dot(at[1], loglik(*at) - top))


def findings(estimate: Any, top: float, hessian: Any) -> None:
    values = np.round(estimate, 4), round(top, 4), np.linalg.eigvalsh(hessian).round(4)
    for place, name, value in zip(
        st.columns(3), ("Estimate", "ℓ", "Eigenvalues"), values, strict=True
    ):
        place.metric(name, str(value))
    st.latex(rf"\ell(\hat\theta) = {top:.4f}")


def bus() -> None:
    times = random.uniform(12, 32, 8)
    first, last = times.min(), times.max()
    at = st.slider("θ₁", 0.0, 20.0, 10.0), st.slider("θ₂", 24.0, 44.0, 33.0)

    def loglik(lower: Any, upper: Any) -> Any:
        return np.where((lower <= first) & (upper >= last), -8 * np.log(upper - lower), np.nan)

    places = st.columns(3)
    window = go.Scatter(x=np.repeat(at, 2), y=np.array([0, 1, 1, 0]) / (at[1] - at[0]))
    show(places[0], dot(times, 0 * times), window)
    surface(
        places, loglik, np.linspace(0, 20, KNOTS), np.linspace(24, 44, KNOTS), at, (first, last)
    )
    findings(
        (first, last),
        float(loglik(first, last)),
        8 / (last - first) ** 2 * np.array([[1, -1], [-1, 1]]),
    )


def threshold() -> None:
    m = np.clip((random.normal(0.5, 1, 20) < 0).sum(), 1, 19)
    at, best = st.slider("μ", -1.0, 2.0, 1.0), -special.ndtri(m / 20)

    def in_theta(theta: Any) -> Any:
        return m * np.log(theta) + (20 - m) * np.log(1 - theta)

    places, x = st.columns(3), np.linspace(-4, 4, 121)
    bell = np.exp(-((x - at) ** 2) / 2) / np.sqrt(2 * np.pi)
    show(
        places[0], go.Scatter(x=x, y=bell), go.Scatter(x=x[x <= 0], y=bell[x <= 0], fill="tozeroy")
    )
    curve(places[1], lambda mu: in_theta(special.ndtr(-mu)), np.linspace(-1, 2, POINTS), at, best)
    curve(places[2], in_theta, np.linspace(0.02, 0.8, POINTS), special.ndtr(-at), m / 20)
    findings(best, in_theta(m / 20), [[-np.exp(-(best**2)) / (2 * np.pi) * 8000 / (m * (20 - m))]])


def censored() -> None:
    times = np.sort(random.exponential(3, 10))
    k = np.clip((times <= 3).sum(), 1, 9)
    at, best = st.slider("β", 0.5, 12.0, 5.0), -3 / np.log(1 - k / 10)

    def loglik(mean: Any) -> Any:
        return k * np.log(1 - np.exp(-3 / mean)) - (10 - k) * 3 / mean

    places, x, means = st.columns(2), np.linspace(0, 12, 81), np.linspace(0.5, 12, POINTS)
    show(places[0], dot(times, np.linspace(0.95, 0.05, 10)), go.Scatter(x=x, y=np.exp(-x / at)))
    rivals = (
        -k * np.log(means) - np.minimum(times, 3).sum() / means,
        -10 * np.log(means) - times.sum() / means,
    )
    curve(places[1], loglik, means, at, best, *(go.Scatter(x=means, y=y - y.max()) for y in rivals))
    findings(best, loglik(best), [[-90 * (10 - k) / (k * best**4)]])


def covariance() -> None:
    rows = random.multivariate_normal([1, 2], [[2, 1], [1, 2]], 200)
    (a, b), (_, c) = estimate = np.cov(rows.T, ddof=0)
    at = st.slider("σ₁₁", 0.1, 4.0, 2.6), st.slider("σ₁₂", -0.4, 0.4, 0.2)

    def loglik(s11: Any, s12: Any) -> Any:
        det = np.where(s11 * c > s12**2, s11 * c - s12**2, np.nan)
        return -100 * (2 * np.log(2 * np.pi) + np.log(det) + (a * c - 2 * b * s12 + c * s11) / det)

    places, angle = st.columns(3), np.linspace(0, 2 * np.pi, 65)
    ring = 2.45 * np.linalg.cholesky([at, [at[1], c]]) @ [np.cos(angle), np.sin(angle)]
    show(
        places[0],
        dot(*rows.T),
        go.Scatter(x=ring[0] + rows[:, 0].mean(), y=ring[1] + rows[:, 1].mean()),
    )
    surface(places, loglik, np.linspace(-0.4, 4, KNOTS), np.linspace(-1, 3, KNOTS), at, (a, b))
    spread, inverse = np.array([[1, 0, 0, 0], [0, 1, 1, 0], [0, 0, 0, 1]]), np.linalg.inv(estimate)
    findings((a, b, c), float(loglik(a, b)), -100 * spread @ np.kron(inverse, inverse) @ spread.T)


{"bus": bus, "threshold": threshold, "censored": censored, "covariance": covariance}[lesson]()

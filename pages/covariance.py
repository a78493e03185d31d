"""A 2×2 covariance matrix, found by a numerical search inside the positive-definite cone."""

import streamlit as st

from mle_core.lessons.covariance import cloud as covariance
from mle_core.lessons.covariance.cloud import EXAMPLE, UNITS, Cloud
from mle_core.lessons.covariance.scripts import covariance_scripts
from mle_core.lessons.covariance.search_scene import View, covariance_scene, probe_start
from pages.parts import controls, covariance_text, lesson, link
from pages.parts.explorer import explorer, position
from pages.parts.lesson import Case

PAIRS = {"11-12": "σ₁₁, σ₁₂", "11-22": "σ₁₁, σ₂₂", "12-22": "σ₁₂, σ₂₂", "all": "All three"}
INDICES = {"11-12": (0, 1), "11-22": (0, 2), "12-22": (1, 2), "all": (0, 1, 2)}
UNIT_NAMES = {"given": "As given", "large": "× 100", "small": "× 0.0001", "shifted": "+ 10⁹"}

lesson.opening(
    "Searching for a covariance matrix",
    "Normal pairs have variances $\\sigma_{11}$ and $\\sigma_{22}$ and covariance $\\sigma_{12}$, "
    "which together make the matrix $\\Sigma$. The possible triples fill only a *cone*: can a "
    "computer find the best $\\Sigma$ inside it?",
)

seed, size = controls.simulation(size=len(EXAMPLE.values))
rows = EXAMPLE.values if seed is None else covariance.simulated_rows(seed, size)
with controls.row():
    cholesky = controls.choice("space", "Coordinates", {"raw": "Raw", "cholesky": "Log-Cholesky"})
    names = PAIRS | {"11-12": "1st, 2nd", "11-22": "1st, 3rd", "12-22": "2nd, 3rd"}
    pair = controls.choice("view", "Show", names if cholesky == "cholesky" else PAIRS)
    close = controls.toggle("close", "Zoom in")
    start_text = controls.text("start", "Search from σ₁₁, σ₁₂, σ₂₂", "1, 0, 1", width=210)
    start_here = st.container(width="content")
    with st.popover("Edit the data"):
        spelled = "\n".join(f"{x}, {y}" for x, y in rows.tolist())
        typed = controls.text(
            "rows", "Two numbers a line", spelled, lines=8, clears=["seed", "size"]
        )
        factor, shift = UNITS[controls.choice("units", "Units", UNIT_NAMES, clears=[link.DRAGGED])]
        centered = controls.toggle("centered", "The mean is known to be zero")
    controls.simulate_button(replaces=["rows"], label="Simulate")

if link.get("rows") is not None:
    rows, seed = covariance.read_rows(typed), None
cloud = Cloud(rows * factor + shift, centered)
view = View(INDICES[pair], cholesky == "cholesky", close)
start = covariance.read_start(start_text)
trail = cloud.search(start, view.log_cholesky)
truth = None if seed is None else covariance.truth_in(factor, shift)
explorer(covariance_scene(cloud, view, start, trail, truth))


def start_at_probe() -> None:
    section = cloud.section(view.indices, view.log_cholesky)
    point = map(position, section.names, probe_start(cloud, view))
    link.update({"start": ", ".join(f"{entry:.4g}" for entry in section.theta(*point)[2:])})


start_here.button("…from the probe", key="from-probe", on_click=start_at_probe)

lesson.what_if(
    [
        Case(
            "we start at the truth",
            {"start": "2, 1, 2"},
            "These data were simulated from this Σ. Their best Σ is close by, but not the same.",
        ),
        Case(
            "we start far away",
            {"start": "6, 0, 23", "view": "11-22"},
            "The search overshoots. Each × is a trial point outside the cone, from which it backs "
            "off. The path runs through all three entries, so this slice shows its shadow.",
        ),
        Case(
            "…in log-Cholesky",
            {"start": "6, 0, 23", "view": "11-22", "space": "cholesky"},
            "The same start, but now there is no outside to step into.",
        ),
        Case(
            "we start outside",
            {"start": "-1, 0, 3"},
            "A variance of −1 is impossible, and so is every point near it. R's `nlm` sees no "
            "slope there, and reports the start as converged.",
        ),
        Case(
            "the units are 100 times smaller",
            {"units": "large"},
            "Σ̂ is 10,000 times larger, so 1, 0, 1 is now a poor start. The verdict is the same.",
        ),
        Case(
            "the points lie on a line",
            {"rows": "1, 2.5\n2, 4\n3, 5.5\n4, 7\n6, 10"},
            "Squeeze the ellipse onto the line and ℓ grows without limit: follow the green arrow. "
            "Elsewhere at the edge of the grey, the ellipse misses the points and ℓ plunges.",
        ),
    ]
)
lesson.stop_if_projected()

lesson.predict(
    "Both variances are 1. Which covariances are allowed?",
    ["Any number.", "Any positive number.", "Only those strictly between −1 and 1."],
    right=2,
    why="Σ must be *positive definite*: $\\sigma_{11} > 0$ and $\\sigma_{12}^2 < "
    "\\sigma_{11}\\sigma_{22}$. Those matrices fill a cone. On its wall the ellipse is squashed "
    "to a line.",
)
lesson.derivation(covariance_text.steps(cloud, trail))
lesson.slips(*covariance_text.slips(cloud))
lesson.scripts(*covariance_scripts(cloud))
lesson.credit(f"The opening data: {EXAMPLE.credit}.")

"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass, replace
from functools import lru_cache

from mle_core import jobs
from mle_core.figures.observations import HANDFUL
from mle_core.figures.scene import Scene
from mle_core.lessons.controls import DRAGGED
from mle_core.lessons.covariance import cloud as covariance
from mle_core.lessons.covariance.cloud import EXAMPLE, UNITS, Cloud
from mle_core.lessons.covariance.cone import Trail, in_cone
from mle_core.lessons.covariance.search_scene import View, covariance_scene, offer_rows, probe_start
from mle_core.lessons.settings import Case, Form, spell
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed

PAIRS = {"11-12": "σ₁₁, σ₁₂", "11-22": "σ₁₁, σ₂₂", "12-22": "σ₁₂, σ₂₂", "all": "All three"}
ORDINALS = PAIRS | {"11-12": "1st, 2nd", "11-22": "1st, 3rd", "12-22": "2nd, 3rd"}
INDICES = {"11-12": (0, 1), "11-22": (0, 2), "12-22": (1, 2), "all": (0, 1, 2)}
UNIT_NAMES = {"given": "As given", "large": "× 100", "small": "× 0.0001", "shifted": "+ 10⁹"}


@dataclass(frozen=True)
class Settings:
    view: View
    start: Typed
    rows: Typed | None
    """None for the example or a simulated sample."""
    seed: int | None
    size: int
    units: str
    centered: bool

    def cloud(self) -> Cloud:
        factor, shift = UNITS[self.units]
        rows = covariance.read_rows(self.rows) if self.rows else _drawn(self.seed, self.size)
        return Cloud(rows * factor + shift, self.centered)

    def trail(self) -> Trail | None:
        """One search serves every slice, and the text."""
        return jobs.shared.call(_search, replace(self, view=View((), self.view.log_cholesky)))


def _search(settings: Settings) -> Trail | None:
    start = covariance.read_start(settings.start)
    return settings.cloud().search(start, settings.view.log_cholesky)


def _drawn(seed: int | None, size: int) -> Array:
    return EXAMPLE.values if seed is None else covariance.simulated_rows(seed, size)


@lru_cache(maxsize=8)
def _spelled(seed: int | None, size: int) -> str:
    return "\n".join(f"{x}, {y}" for x, y in _drawn(seed, size).tolist())


def read(form: Form) -> Settings:
    seed, size = form.simulation(size=len(EXAMPLE.values))
    spaces = {"raw": "Raw", "cholesky": "Log-Cholesky"}
    cholesky = form.choice("space", "Coordinates", spaces) == "cholesky"
    pair = form.choice("view", "Show", ORDINALS if cholesky else PAIRS, advanced=["all"])
    view = View(INDICES[pair], cholesky, form.toggle("close", "Zoom in"))
    start = form.data("start", "Search from σ₁₁, σ₁₂, σ₂₂", "1, 0, 1", holds_data=False, width=20)
    beside_start = form.group("row")
    with form.within(form.group("fold", "Edit the data")):
        rows = form.data(
            "rows",
            "Two numbers a line",
            _spelled(None, size),
            reader=covariance.read_rows,
            shown=_spelled(seed, size),
            clears=["seed", "size", "units"],
            lines=8,
        )
        units = form.choice("units", "Units", UNIT_NAMES, clears=[DRAGGED])
        centered = form.toggle("centered", "The mean is known to be zero")
    form.simulate_button(replaces=["rows"], label="Simulate")
    form.check()
    typed = rows if "rows" in form.values else None
    settings = Settings(view, start, typed, None if typed else seed, size, units, centered)
    with form.within(beside_start):
        form.button("from-probe", "…from the probe", {"start": _at_probe(form, settings)})
    return settings


def _at_probe(form: Form, settings: Settings) -> str:
    cloud, view = settings.cloud(), settings.view
    section = cloud.section(view.indices, view.log_cholesky)
    usual = zip(section.names, probe_start(cloud, view), strict=True)
    point = [start if (at := form.position(name)) is None else at for name, start in usual]
    sigma = section.theta(*point)[2:]
    # Beside the cone's wall, four figures could round the probe onto its other side.
    short = [float(f"{entry:.4g}") for entry in sigma]
    return spell(short if in_cone(short) == in_cone(sigma) else list(map(float, sigma)))


def scene(settings: Settings) -> Scene:
    cloud, start = settings.cloud(), covariance.read_start(settings.start)
    truth = None if settings.seed is None else covariance.truth_in(*UNITS[settings.units])
    drawn = covariance_scene(cloud, settings.view, start, settings.trail(), truth)
    if cloud.size <= HANDFUL and settings.units == "given":  # other units are not the box's
        offer_rows(drawn.panels[0], cloud.sample.values)
    return drawn


CASES = [
    Case(
        "we start at the truth",
        {"start": "2, 1, 2"},
        "These data were simulated from this Σ. Their best Σ is close by, but not the same.",
        "Your data, searched from 2, 1, 2: the Σ from which the example was simulated.",
    ),
    Case(
        "we start far away",
        {"start": "6, 0, 23", "view": "11-22"},
        "The search overshoots. Each × is a trial point outside the cone, from which it backs "
        "off. The path runs through all three entries, so this slice shows its shadow.",
        "Your data, searched from 6, 0, 23. Each × is a trial point outside the cone.",
    ),
    Case(
        "…in log-Cholesky",
        {"start": "6, 0, 23", "view": "11-22", "space": "cholesky"},
        "The same start, but now there is no outside to step into.",
        "The same start, but now there is no outside to step into.",
    ),
    Case(
        "we start outside",
        {"start": "-1, 0, 3"},
        "A variance of −1 is impossible, and so is every point near it. R's `nlm` sees no "
        "slope there, and reports the start as converged.",
        "A variance of −1 is impossible whatever the data, so the search cannot start.",
    ),
    Case(
        "the units are 100 times smaller",
        {"units": "large"},
        "Σ̂ is 10,000 times larger, so 1, 0, 1 is now a poor start. The verdict is the same.",
        "Your data times 100, so Σ̂ is 10,000 times larger. The verdict is the same.",
    ),
    Case(
        "the points lie on a line",
        {"rows": "1, 2.5\n2, 4\n3, 5.5\n4, 7\n6, 10"},
        "Squeeze the ellipse onto the line and ℓ grows without limit: follow the green arrow. "
        "Elsewhere at the edge of the grey, the ellipse misses the points and ℓ plunges.",
    ),
]

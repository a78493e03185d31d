"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.normal.curvature import curvature_scene
from mle_core.lessons.normal.peak import peak_scene, spike_scene
from mle_core.lessons.normal.proof import proof_scene
from mle_core.lessons.normal.variants import SPREADS, VARIANTS, NormalFit
from mle_core.lessons.settings import Case, Form
from mle_core.reading import Typed

VIEWS = {"peak": "Peak", "curvature": "Curvature", "proof": "ψ proof"}
_PROBE = ["at.mu", *(f"at.{name}" for name in SPREADS)]
_WHY_THE_TOP = (
    r"$\ell$ peaks at the data's own mean and variance, $s^2$ (for a lognormal, those of the "
    "logs). How do we know that nowhere is higher?"
)
_KNOWN_MEAN = (
    r"The logs of these data are normal with a known centre, $\mu = 0$, so $\ell$ peaks where "
    r"$\sigma^2$ is their mean *square*, $s^2$. How do we know that nowhere is higher?"
)


@dataclass(frozen=True)
class Settings:
    model: str
    data: Typed
    view: str
    spread: str
    simulated: bool

    def fitted(self) -> NormalFit:
        return NormalFit.read(VARIANTS[self.model], self.data)


def read(form: Form) -> Settings:
    seed, size = form.simulation(size=12)
    titles = {name: each.title for name, each in VARIANTS.items()}
    model = form.choice("model", "Model", titles, style="list", clears=["data", *_PROBE])
    drawn = None if seed is None else VARIANTS[model].simulated(seed, size)
    data = form.data(
        "data", "Data, x", VARIANTS[model].example, shown=drawn, clears=["seed", "size", *_PROBE]
    )
    form.simulate_button(replaces=["data", *_PROBE], label="Simulate")
    view = form.choice("view", "View", VIEWS, clears=_PROBE, advanced=["curvature", "proof"])
    if VARIANTS[model].fixed:
        form.question = _KNOWN_MEAN
    elif view != "peak" or VARIANTS[model].logged:
        form.question = _WHY_THE_TOP
    symbols = {name: each.parameter.symbol for name, each in SPREADS.items()}
    spread = form.choice("spread", "Spread as", symbols, clears=_PROBE)
    for name in () if view == "peak" else ("mu", spread):
        form.position(name)  # the script follows it
    return Settings(model, data, view, spread, data.text == drawn)


def scene(settings: Settings) -> Scene:
    fitted, spread = settings.fitted(), SPREADS[settings.spread]
    if fitted.result.loglik is None:
        return spike_scene(fitted)
    if settings.view == "proof":
        return proof_scene(fitted, spread)
    draw = peak_scene if settings.view == "peak" else curvature_scene
    return draw(fitted, spread, settings.simulated)


CASES = [
    Case(
        "σ² is far too large",
        {"view": "curvature", "at.mu": "19", "at.sigma2": "70"},
        "Once σ² passes twice its estimate, one eigenvalue turns positive. With one of each "
        "sign the Hessian is *indefinite*, and ℓ is no simple dome.",
    ),
    Case(
        "we work in ln σ",
        {"view": "curvature", "spread": "log_sigma"},
        "The same peak, but a new eigenvalue and a new indefinite region.",
    ),
    Case(
        "one value is wild",
        {"data": VARIANTS["normal"].example + ", 58"},
        "Distances are squared, so one far value moves μ a little and σ² a great deal.",
    ),
    Case(
        "n is 200",
        {"seed": "1", "size": "200"},
        "The contours shrink to near-ellipses. Switch on the quadratic approximation.",
    ),
    Case(
        "the data are skewed",
        {"model": "lognormal"},
        "Data are lognormal if their logarithms are normal. Press “Take logs” to see the bell.",
    ),
    Case(
        "μ is known",
        {"model": "lognormal0"},
        "These five values have logarithms −2, −1, 0, 1 and 2. One unknown makes ℓ a curve.",
    ),
    Case(
        "all values are equal",
        {"data": "18, 18, 18"},
        "Centre the curve on the dots and squeeze it: ℓ grows without limit.",
    ),
]

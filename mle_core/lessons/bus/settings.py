"""The lesson's settings, its picture and its telling cases."""

from dataclasses import dataclass

from mle_core.figures.scene import Scene
from mle_core.lessons.bus.arrivals import EXAMPLE, Arrivals, simulated_times
from mle_core.lessons.bus.scenes import bus_scene
from mle_core.lessons.settings import Case, Form


@dataclass(frozen=True)
class Settings:
    times: str
    simulated: bool

    def arrivals(self) -> Arrivals:
        return Arrivals.read(self.times, self.simulated)


def read(form: Form) -> Settings:
    seed, days = form.simulation(size=8)
    drawn = None if seed is None else simulated_times(seed, days)
    times = form.text(
        "times", "Arrival times", EXAMPLE, shown=drawn, clears=["seed", "size"], holds_data=True
    )
    form.simulate_button(replaces=["times"])
    return Settings(times, times == drawn)


def scene(settings: Settings) -> Scene:
    return bus_scene(settings.arrivals())


CASES = [
    Case(
        "one bus is very late",
        {"times": EXAMPLE + ", 5:58 PM"},
        "One arrival moves θ₂ all the way. Only the first and last arrivals matter.",
    ),
    Case(
        "we watch for 60 days",
        {"seed": "1", "size": "60"},
        "The estimate closes in on the true window, always from inside.",
    ),
    Case(
        "it runs at midnight",
        {"times": "23:55, 0:04, 23:58, 0:01, 23:52"},
        "The window simply crosses midnight.",
    ),
    Case(
        "it is never late",
        {"times": "5:15 PM, 5:15 PM, 5:15 PM"},
        "Squeeze the window round the dots: ℓ grows without limit, so there is no estimate.",
    ),
]

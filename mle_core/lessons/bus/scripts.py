"""The lesson's Python and R."""

from mle_core.lessons.bus.arrivals import Arrivals
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.writing import Scripts, define, joined, show

_CLOCK = Scripts(
    """\
seconds = round(60 * (<origin> + minutes))
parts = seconds // 3600 % 24, seconds // 60 % 60, seconds % 60""",
    """\
seconds <- round(60 * (<origin> + minutes))
parts <- c(seconds %/% 3600 %% 24, seconds %/% 60 %% 60, seconds %% 60)""",
)
_DIGITS = '"%d:%02d:%02d" % parts', 'sprintf("%d:%02d:%02d", parts[1], parts[2], parts[3])'


def bus_scripts(arrivals: Arrivals) -> Scripts:
    record = [f"The data are minutes after {arrivals.clock(0)}."]
    clock = define("clock", "minutes", _CLOCK.filled(origin=arrivals.origin), gives=_DIGITS)
    window = joined(
        show(
            '"from"', "clock(min(mle))", '"to"', "clock(max(mle))", '"mean"', "clock(sum(mle) / 2)"
        ),
        show('"standard deviation"', "(max(mle) - min(mle)) / 12**0.5"),
    )
    more = [clock, window] if arrivals.result.theta else []
    return write_scripts(arrivals.result, *more, record=record)

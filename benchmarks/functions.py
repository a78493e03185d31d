"""Every public function on a small input and on a large one."""

import math
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from mle_core import Sample, fit, from_formula, minus_two_loglik, read_table
from mle_core.draws import Draws
from mle_core.figures.explore import Explorer
from mle_core.figures.packing import pack
from mle_core.lessons.common.examples import EXAMPLES
from mle_core.models import FAMILIES

_SIZES = (37, 300_000)


def _calls(size: int) -> dict[str, Callable[[], Any]]:
    random = np.random.default_rng(size)
    rows, times, shares = (
        random.normal(size=(size, 3)),
        random.gamma(2.2, 9, size),
        random.random(size),
    )
    text = "a;b\n" + "\n".join(f"{a:.4f};{b:.4f}".replace(".", ",") for a, b in rows[:, :2])
    power = "theta * x^(theta - 1)", (0, 1), {"theta": (0, math.inf)}
    weibull, formula = fit("weibull", times), from_formula(*power)
    samples = {
        name: FAMILIES[name].draw(example.experiment.truth, size, Draws(size))
        for name, example in EXAMPLES.items()
        if name in FAMILIES
    }
    samples |= {"uniform": shares, "normal_mixture": rows[:, 0] + 4 * (shares < 0.4)}
    fits: dict[str, Callable[[], Any]] = {
        f"fit {name}": lambda name=name, values=values: fit(name, values)  # type: ignore[misc]
        for name, values in (samples | {"multivariate_normal": rows}).items()
    }
    return {
        "Sample": lambda: Sample(times, censored=shares < 0.3),
        "read_table": lambda: read_table(text),
        "minus_two_loglik": lambda: minus_two_loglik(np.eye(3), rows),
        "from_formula": lambda: from_formula(*power),
        "fit a formula": lambda: fit(formula, shares),
        **fits,
        "fit weibull, censored": lambda: fit("weibull", times, censored=shares < 0.3),
        "fit gamma, censored": lambda: fit("gamma", times, censored=shares < 0.3),
        "interval": lambda: weibull.interval("shape"),
        "explorer's scene": lambda: pack(Explorer(weibull).scene()),
    }


def _milliseconds(call: Callable[[], Any]) -> float:
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    print(f"Public functions in ms, the better of two calls, at n = {_SIZES[0]} and {_SIZES[1]:,}")
    tables = [_calls(size) for size in _SIZES]
    for name in tables[0]:
        small, large = (min(_milliseconds(table[name]) for _ in range(2)) for table in tables)
        print(f"  {name:26} {small:8.2f} {large:9.1f}", flush=True)

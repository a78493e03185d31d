"""A likelihood as code: its data, `loglik(par)`, its expected information and its random draws.

`par` holds the free parameters. The data are global, so a simulation need only assign new ones.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
import sympy as sp

from mle_core.models.recording import Recording
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.scripts.formulas import identifier, written
from mle_core.scripts.writing import (
    Piece,
    Scripts,
    assign,
    comment,
    define,
    entry,
    joined,
    local,
    vector,
)
from mle_core.search.likelihood import Likelihood
from mle_core.search.parameter import Theta

DATA_FILE = "data.csv"
MOST_VALUES_WRITTEN_OUT = 1000


def has_upper_ends(sample: Sample) -> bool:
    return bool(np.isfinite(sample.upper).any())


def data_columns(sample: Sample) -> dict[str, Array]:
    """The rows that count, as columns under the names that the scripts use."""
    lower, upper, frequency = (each[sample.rows.weights > 0] for each in sample.rows)
    if has_upper_ends(sample):
        columns = {"lower": lower, "upper": upper}
    elif lower.ndim == 2:
        columns = {f"x{place}": column for place, column in enumerate(lower.T, start=1)}
    else:
        columns = {"x": lower}
    if (frequency != 1).any():
        columns["frequency"] = frequency
    if sample.is_censored and not has_upper_ends(sample):
        columns["censored"] = (lower < upper).astype(float)
    return columns


def is_too_long(columns: Mapping[str, Array]) -> bool:
    """Whether the data are too many to write out, so that a fit's scripts read `DATA_FILE`."""
    return sum(map(len, columns.values())) > MOST_VALUES_WRITTEN_OUT


class Listing:
    """With a `recording`, the data are to be drawn by the script and recorded in that way."""

    is_spelled = False
    """Whether ready-made code calls the parameters by name, so that they cannot be renamed."""

    def __init__(self, likelihood: Likelihood, recording: Recording | None = None) -> None:
        self.likelihood, self.recording = likelihood, recording
        self.free = [likelihood.parameters[place] for place in likelihood.free]

    @property
    def columns(self) -> dict[str, Array]:
        return {}

    def functions(self) -> list[Piece]:
        """What `terms` calls."""
        return []

    def terms(self) -> Scripts:
        """Lines that set `terms` to each row's part in ℓ."""
        raise NotImplementedError

    def information(self) -> Scripts:
        """`information(par)`, where the likelihood has one. It needs `n` and the `quantile`."""
        raise NotImplementedError

    def expectation(self, theta: Theta) -> Scripts:
        """`information`, with what it calls."""
        return joined(self.quantile(theta), self.information(), by="\n\n")

    def quantile(self, theta: Theta) -> Piece:
        """What turns uniform random numbers into data, for parameters like `theta`."""
        return ""

    def draw(self) -> Scripts:
        """Lines that replace the data with `n` new values from `truth`."""
        raise NotImplementedError

    def restrictions(self) -> list[Piece]:
        """What `par` must satisfy."""
        ranges: list[Piece] = [
            joined(entry("par", place), sign + "=" * (end in each.closed_ends), end, by=" ")
            for place, each in enumerate(self.free)
            for sign, end in ((">", each.lower), ("<", each.upper))
            if math.isfinite(end)
        ]
        return [*ranges, *["allowed(par)"] * bool(self.constraints())]

    def constraints(self) -> Sequence[sp.Basic]:
        """Inequalities between parameters."""
        return ()

    def _allowed(self) -> Piece:
        tests = [*map(self.written, self.constraints())]
        every = joined(*tests, by=" and ").python, joined(*tests, by=" && ").r
        return define("allowed", "par", self.unpacked(), gives=every) if tests else ""

    def named(self, name: str) -> str:
        """What a formula's symbol is called in a function that has `unpacked` the parameters."""
        return identifier(name) if self.is_spelled else local(identifier(name))

    def variable(self, name: str) -> str:
        return self.named(name)

    def written(self, formula: sp.Expr | float) -> Scripts:
        return written(formula, self.named)

    def unpacked(self) -> Scripts:
        """Lines that give each parameter its name."""
        names = [self.variable(each.name) for each in self.free]
        in_r = "; ".join(f"{name} <- par[{place}]" for place, name in enumerate(names, 1))
        python = f"{', '.join(names)} = par{'[0]' * (len(names) == 1)}"
        held = self.likelihood.fixed.items()
        return joined(
            (python, in_r) if names else "",
            *(assign(self.variable(name), float(value), "held fixed") for name, value in held),
        )

    def data(self, from_file: bool = False) -> Scripts:
        read = Scripts(
            f'data = np.genfromtxt("{DATA_FILE}", delimiter=",", names=True)',
            f'data <- read.csv("{DATA_FILE}")',
        )
        note = "Each value lies in (lower, upper]. Equal ends mean that it is known exactly."
        return joined(
            read if from_file else "",
            comment(note) if "upper" in self.columns else "",
            *(
                assign(name, (f'data["{name}"]', f"data${name}") if from_file else vector(values))
                for name, values in self.columns.items()
            ),
        )

    def loglik(self) -> Scripts:
        tests = self.restrictions()
        guard = Scripts(
            f"if not ({joined(*tests, by=' and ').python}):\n    return -np.inf",
            f"if (!isTRUE({joined(*tests, by=' && ').r})) return(-Inf)",
        )
        total = Scripts(
            "np.fmax(np.sum(<terms>), -np.inf)", "max(sum(<terms>), -Inf, na.rm = TRUE)"
        ).filled(terms="frequency * terms" if "frequency" in self.columns else "terms")
        note = "The log-likelihood, which is minus infinity where the data are impossible."
        loglik = define("loglik", "par", guard if tests else "", self.terms(), gives=total,
                        note=note)  # fmt: skip
        return joined(self._allowed(), *self.functions(), loglik, by="\n\n")

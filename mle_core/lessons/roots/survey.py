"""The roots of one likelihood equation, and what each of the four statements proves about them."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import log_expit

from mle_core.figures.live import Value
from mle_core.formatting import plain
from mle_core.lessons.common import one_parameter
from mle_core.lessons.common.roots import Root, RootKind, cauchy_roots, two_means_roots
from mle_core.numerics.arrays import Array
from mle_core.reading import Typed, read_numbers

LINES = {
    "cauchy": one_parameter.CAUCHY_LOCATION,
    "normal": one_parameter.NORMAL_MEAN,
    "exponential": one_parameter.EXPONENTIAL_MEAN,
    "uniform": one_parameter.UNIFORM_END,
}
TITLES = {key: model.title for key, model in LINES.items()} | {
    "mixture": "Two means: ½N(a, 1) + ½N(b, 1)",
    "logit": "One success, with two parameters",
}
EXAMPLES = {
    "cauchy": "-8, -7.5, 0, 6, 12",
    "normal": "1.2, 1.9, 2.4, 4.5",
    "exponential": "0.8, 1.5, 2.6, 4.7, 6.4",
    "uniform": "2.1, 0.7, 3.4, 1.8, 2.9",
    "mixture": "-3, -2, -1, 1, 2, 3",
}
#: A point of the one-success model that is far higher than its only root.
HIGH_GROUND = (-3.0, 2.0)


def logit_loglik(a: Value, b: Value) -> Value:
    """ℓ for one Bernoulli success with logit p = −a² − b²(1 + a)³."""
    return log_expit(-(a**2) - b**2 * (1 + a) ** 3)


class Check(NamedTuple):
    """Whether a statement's conditions hold, in a few words and then in full."""

    applies: bool
    headline: str
    detail: str


class Conclusion(NamedTuple):
    """Whether a global maximum is proved by any argument, and how: briefly, then in full."""

    proved: bool
    headline: str
    how: str
    detail: str


@dataclass(frozen=True, eq=False)
class Survey:
    key: str
    values: Array
    roots: list[Root]

    @classmethod
    def read(cls, key: str, text: str | Typed) -> "Survey":
        if key == "logit":
            # The logit is level at the origin, with Hessian −2I, and there dℓ/dlogit = ½.
            origin = Root((0.0, 0.0), RootKind.MAXIMUM, float(logit_loglik(0.0, 0.0)), (-1.0, -1.0))
            return cls(key, np.ones(1), [origin])
        if key == "mixture":
            return cls(key, x := read_numbers(text), two_means_roots(x))
        model = LINES[key]
        x = model.read(text)
        if key in ("cauchy", "uniform"):
            return cls(key, x, cauchy_roots(x) if key == "cauchy" else [])
        mean = float(x.mean())
        loglik, second_derivative = (
            float(model.loglik(mean, x)),
            float(model.second_derivative(mean, x)),
        )
        return cls(key, x, [Root((mean,), RootKind.MAXIMUM, loglik, (second_derivative,))])

    @property
    def symbol(self) -> str:
        return LINES[self.key].symbol if self.key in LINES else "(a, b)"

    @property
    def best(self) -> list[Root]:
        """The roots that are maximum-likelihood estimates."""
        return [root for root in self.roots if root.highest and self.key != "logit"]

    def place(self, root: Root, digits: int = 4) -> str:
        """Where a root is, with as many figures as tell it from the others."""

        def spelled(each: Root) -> str:
            words = ", ".join(plain(value, digits) for value in each.theta)
            return words if self.key in LINES else f"({words})"

        digits += int(np.log10(max(1, np.abs(root.theta).max() / 10)))
        while digits < 17 and sum(spelled(other) == spelled(root) for other in self.roots) > 1:
            digits += 1
        return spelled(root)

    @property
    def census(self) -> str:
        """How many roots there are of each kind, in words."""
        counts = Counter(root.kind for root in self.roots)
        return ", ".join(_counted(counts[kind], kind.value) for kind in RootKind if counts[kind])

    @property
    def checks(self) -> list[Check]:
        return [self._stationary(), self._curved(), self._concave(), self._single()]

    def _stationary(self) -> Check:
        if self.key == "uniform":
            jump = f"ℓ jumps from −∞ at θ = {plain(self.values.max())}, so it has no slope there."
            return Check(False, "ℓ is not smooth", f"{jump} The MLE need not be a root.")
        return Check(
            True,
            "Any MLE is a root",
            "ℓ is differentiable and every point is interior, so an MLE must be a root. This does "
            "not say which root, or that there is an MLE.",
        )

    def _curved(self) -> Check:
        test = "ℓ″ < 0" if self.key in LINES else "H is negative definite"
        passed = sum(root.curves_down for root in self.roots)
        flat = [root for root in self.roots if root.eigenvalues[-1] == 0]
        zero = "ℓ″ = 0" if self.key in LINES else "H has a zero eigenvalue"
        silent = "".join(f" At {self.place(root)}, {zero}: the test is silent." for root in flat)
        if not self.roots:
            return Check(False, "No root to test", "The score is never zero.")
        if not passed:
            return Check(False, "Silent: no curvature", f"No root passes the test.{silent}")
        where = "the root" if len(self.roots) == 1 else f"{passed} of the {len(self.roots)} roots"
        return Check(
            True,
            _counted(passed, RootKind.MAXIMUM.value),
            f"{test} at {where}, so nothing close by is as high. This says nothing about "
            f"points further off.{silent}",
        )

    def _concave(self) -> Check:
        x = self.values
        if self.key == "normal":
            detail = f"ℓ″ = −n = −{len(x)} at every μ, so the root is a global maximum."
            return Check(True, "The root is global", detail)
        if self.key not in LINES:
            detail = "It has a version for several parameters, but that needs a concave ℓ too."
            return Check(False, "ℓ is not concave", detail)
        beyond = {"cauchy": x.max() + 1, "exponential": 2 * x.mean(), "uniform": x.max()}[self.key]
        detail = f"ℓ″ > 0 at every {self.symbol} above {plain(beyond, 10)}, so ℓ is not concave."
        return Check(False, "ℓ″ > 0 in places", detail)

    def _single(self) -> Check:
        count = len(self.roots)
        if self.key not in LINES:
            detail = "It needs the parameter space to be an interval, and this one is a plane."
            return Check(False, "Two parameters", detail)
        if count != 1:
            found = _counted(count, "root") if count else "no root"
            return Check(
                False, found.capitalize(), f"It needs just one root. The score has {found}."
            )
        if not self.roots[0].curves_down:
            return Check(
                False, "One root, but ℓ″ = 0", "The root is unique, but it needs ℓ″ < 0 too."
            )
        detail = "The score has just one root and ℓ″ < 0 there, so it is the only global maximum."
        return Check(True, "The root is global", detail)

    @property
    def conclusion(self) -> Conclusion:
        if self.key == "logit":
            return Conclusion(
                False,
                "No MLE exists",
                "Other points are higher than the only root.",
                f"The only root has ℓ = {plain(self.roots[0].loglik, 6)}, yet ℓ(−3, 2) = "
                f"{plain(float(logit_loglik(*HIGH_GROUND)), 1)}. By 1 an MLE would be a root, so "
                "there is none. ℓ creeps up towards 0 and never gets there.",
            )
        if self.key == "uniform":
            return Conclusion(
                True,
                f"MLE: θ = {plain(self.values.max(), 10)}",
                "Proved directly: ℓ falls away from its corner.",
                "None of the four helps. But L is 0 below the largest value and falls steadily "
                "above it, so that corner is the global maximum.",
            )
        if self.key == "mixture":
            mirrored = " and its mirror" * (len(self.best) > 1)
            return Conclusion(
                False,
                f"Best found: {self.place(self.best[0])}{mirrored}",
                "Found by search, and not proved global.",
                "An MLE exists: moving a mean in to the data's range raises ℓ, and on that closed "
                "square ℓ has a maximum. By 1 it is a root. These roots come from a search with "
                "many starts, which does not prove that none was missed.",
            )
        places = " and ".join(map(self.place, self.best))
        headline = f"MLE{'s' * (len(self.best) > 1)}: {self.symbol} = {places}"
        proofs = [f"by statement {number}" for number in (3, 4) if self.checks[number - 1].applies]
        if proofs:
            how = f"Proved {' and '.join(proofs)}."
            return Conclusion(True, headline, how, f"{how} No heights need comparing.")
        how = f"Proved by comparing all {len(self.roots)} roots."
        ending = "The list of roots is complete, so comparing their heights settles it."
        if len(self.roots) == 1:
            how, ending = "Proved: an MLE exists, and must be this root.", "There is only one."
        return Conclusion(
            True,
            headline,
            how,
            "The four statements alone do not prove this. But ℓ → −∞ both ways, so an MLE exists, "
            f"and by 1 it is a root. {ending}",
        )


def _counted(count: int, noun: str) -> str:
    plural = noun.removesuffix("um") + "a" if noun.endswith("um") else noun + "s"
    return f"{count} {noun if count == 1 or noun == RootKind.UNDECIDED else plural}"

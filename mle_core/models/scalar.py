"""A model for one number, built from a log-density that is stated once, in SymPy."""

import math
from collections.abc import Set
from functools import cached_property, partial
from typing import Any

import numpy as np
import sympy as sp

from mle_core.draws import Draws
from mle_core.errors import DataError, UnsuitableError
from mle_core.formatting import plain
from mle_core.models.base import Model
from mle_core.models.censoring import (
    Tail,
    TailByFormula,
    censored_jet,
    censored_jet_by_differences,
    censored_loglik,
)
from mle_core.models.compiled import Compiled, X, as_columns, as_numbers, unpack
from mle_core.models.distribution import expectation_nodes, invert_cdf
from mle_core.models.em import Split, em_step, summands
from mle_core.models.latex import latex
from mle_core.models.scalar_likelihood import ScalarLikelihood
from mle_core.models.scan import scan_for_starts
from mle_core.models.special import in_textbook_form
from mle_core.numerics.arrays import Array, Numbers, Truths, stack
from mle_core.sample import Sample
from mle_core.search.likelihood import Derivatives, EMStep
from mle_core.search.parameter import Fixed, Theta

_KINKS = (sp.Abs, sp.sign, sp.Max, sp.Min, sp.Piecewise, sp.Heaviside, sp.floor, sp.ceiling)
_CODE = ("_density", "_components", "_regrouped", "_end_code", "_tails")


class ScalarModel(Model):
    """Subclasses set `name`, `title`, `parameters` and `formula`; everything else is optional.

    In each SymPy expression a symbol with a parameter's name is that parameter, and `X` is the
    observation. Code is derived on first use, once a process.
    """

    formula: sp.Expr  # the log-density inside the support
    ends: tuple[sp.Expr, sp.Expr] = (
        -sp.oo,
        sp.oo,
    )  # of the support: numbers, or formulas in parameters
    open_support = False  # True if a value exactly on an end is impossible
    log_cdf_formula: sp.Expr | None = None  # censoring needs both tails
    log_survival_formula: sp.Expr | None = None
    lifetime = False  # True if the family is a usual model for right-censored times

    def difference_steps(self, theta: Theta) -> Theta | None:
        """For tails that SymPy cannot differentiate: how far each parameter moves them a lot."""
        return None

    def steady_loglik(self, theta: Theta, sample: Sample) -> Array | None:
        """The exact values' ℓ, for data on which `formula`'s terms cancel badly; otherwise None."""
        return None

    @cached_property
    def expression(self) -> sp.Expr:
        """The log-density in ordinary SymPy functions."""
        return in_textbook_form(self.formula)

    @cached_property
    def latex(self) -> str:
        own = {p.name: f"{{{p.latex}}}" if "^" in p.latex else p.latex for p in self.parameters}
        return latex(self.expression, {s: own[s.name] for s in self.expression.free_symbols - {X}})

    def support(self, theta: Theta) -> tuple[Any, Any]:
        if self.constant_support:
            return self.constant_support
        low, high = (end.value(0.0, *as_numbers(theta))[0] for end in self._end_code)
        return low, high

    @cached_property
    def constant_support(self) -> tuple[float, float] | None:
        """The support's ends, unless they depend on a parameter."""
        if any(getattr(end, "free_symbols", ()) for end in self.ends):
            return None
        return float(self.ends[0]), float(self.ends[1])

    @np.errstate(all="ignore")
    def log_density(self, x: Numbers, theta: Theta) -> Array:
        x, *theta = as_numbers([x, *theta])
        possible = self._covers(theta, x, x)
        if self.discrete:
            possible = possible & (np.floor(x) == x)
        return _where_possible(possible, self._density.value(x, *theta)[0])

    def log_formula(self, x: Numbers, theta: Theta) -> Array:
        """The log-density's formula, whether or not x is a possible value."""
        return self._density.value(*as_numbers([x, *theta]))[0]

    def formula_derivatives(self, x: Array, theta: Theta) -> Derivatives:
        return unpack(stack([*self._density.jet(x, *theta), x, *theta]), len(theta))

    @np.errstate(all="ignore")
    def log_cdf(self, x: Numbers, theta: Theta) -> Array:
        x, *theta = as_numbers([x, *theta])
        return _where_possible(self.contains(theta), self._tails[0].value(x, theta))

    @np.errstate(all="ignore")
    def log_survival(self, x: Numbers, theta: Theta) -> Array:
        x, *theta = as_numbers([x, *theta])
        return _where_possible(self.contains(theta), self._tails[1].value(x, theta))

    def quantile(self, u: Numbers, theta: Theta) -> Array:
        return invert_cdf(self.log_cdf, u, theta, self.support(theta), self.discrete)

    def draw(self, theta: Theta, shape: int | tuple[int, ...], draws: Draws) -> Array:
        return self.quantile(draws.uniform(*np.atleast_1d(shape)), theta)

    @np.errstate(all="ignore")
    def loglik(self, theta: Theta, sample: Sample) -> Array:
        theta = as_numbers(theta)
        total = self.steady_loglik(theta, sample) if sample.exact_size else 0.0
        if total is None:
            total = self._density_for(sample).summed_value(theta, *self._exact(sample), sample)[0]
        if sample.is_censored:
            total = total + censored_loglik(*self._tails, theta, sample)
        return _where_possible(self._allows(theta, sample), total)

    @np.errstate(all="ignore")
    def derivatives(self, theta: Theta, sample: Sample) -> Derivatives:
        theta = as_numbers(theta)
        inner = self._off_closed_ends(theta)
        if sample.exact_size:
            value, *slopes = self._density_for(sample).summed_jet(
                inner, *self._exact(sample), sample
            )
            steady = self.steady_loglik(inner, sample)
            jet = stack([value if steady is None else steady, *slopes])
        else:
            jet = np.zeros(math.comb(len(theta) + 2, 2))
        if sample.is_censored:
            jet = jet + self._censored_jet(inner, sample)
        value, score, hessian = self._unpack(jet, self._allows(theta, sample))
        return (value if inner is theta else self.loglik(theta, sample)), score, hessian

    @np.errstate(all="ignore")
    def row_derivatives(self, theta: Theta, rows: Array) -> Derivatives:
        """`derivatives` for many exact samples at once: `rows` is (samples, n)."""
        theta = as_numbers(theta)
        jet = self._density.summed_jet(self._off_closed_ends(theta), rows, np.ones(rows.shape[-1]))
        return self._unpack(stack(jet), self._covers(theta, rows.min(axis=-1), rows.max(axis=-1)))

    def exact_information(self, *theta: Array) -> Array | None:
        """The information by formula, which keeps its digits where quadrature would not."""
        return None

    @np.errstate(all="ignore")
    def information(self, theta: Theta) -> Array | None:
        exact = self.exact_information(*np.moveaxis(stack(theta), -1, 0))
        if exact is not None or not self.is_smooth({}):
            return exact
        return self.information_by_quadrature(theta)

    def information_by_quadrature(self, theta: Theta) -> Array:
        columns = as_columns(as_numbers(theta))
        x, chances = expectation_nodes(self.quantile, self.log_density, columns, self.discrete)
        return self.expected_curvature(x, chances, theta)

    @np.errstate(all="ignore")
    def expected_curvature(self, x: Array, chances: Array, theta: Theta) -> Array:
        """Minus the log-density's Hessian, averaged along the last axis of `x`."""
        hessians = self.formula_derivatives(x, as_columns(as_numbers(theta)))[2]
        hessians = np.nan_to_num(hessians, posinf=0, neginf=0)  # nodes rounded onto an end
        return -np.sum(chances[..., None, None] * hessians, axis=-3)

    def em(self, likelihood: ScalarLikelihood) -> EMStep | None:
        """A mixture has EM: the missing datum is the component that gave each value."""
        sample = likelihood.sample
        if sample.is_censored or not likelihood.smooth or len(self._components) < 2:
            return None
        return partial(em_step, likelihood, [Split(*self._exact(sample), self._components)])

    @cached_property
    def _components(self) -> list[Compiled]:
        return [Compiled(part, self.names) for part in summands(self.formula)]

    def starts(self, sample: Sample, fixed: Fixed) -> list[Theta]:
        return scan_for_starts(self, sample, fixed)

    def likelihood(self, sample: Sample, fixed: Fixed) -> ScalarLikelihood:
        likelihood = ScalarLikelihood(self, sample, fixed)
        likelihood.has_cliffs = self.constant_support is None
        return likelihood

    def check(self, sample: Sample) -> None:
        who = f"The {self.title} model"
        if sample.values.ndim > 1:
            raise DataError(f"{who} takes one column of values, not {sample.values.shape[1]}.")
        low, high = self.widest_support
        # An end that is a parameter never quite reaches the end of that parameter's range.
        is_open = self.open_support or (isinstance(self.ends[0], sp.Symbol) and not self.discrete)
        for value in sample.extremes if sample.exact_size else ():
            if not (low < value < high if is_open else low <= value <= high):
                raise UnsuitableError(
                    f"{who} needs {_range_words(low, high, is_open, self.discrete)}, but the "
                    f"data include {value:.15g}",
                    "correct that value or choose another model",
                )
        if self.discrete and np.count_nonzero(broken := np.floor(sample.values) != sample.values):
            least = sample.values[broken].min()
            raise UnsuitableError(
                f"{who} is for whole numbers, but the data include {least:.15g}",
                "correct that value or choose a continuous model",
            )
        if sample.is_censored:
            self._check_censored(sample, who)

    @property
    def takes_censoring(self) -> bool:
        return self.log_cdf_formula is not None

    def _check_censored(self, sample: Sample, who: str) -> None:
        if not self.takes_censoring:
            raise UnsuitableError(f"{who} cannot use censored values", "give exact ones")
        lower, upper = self.clip_to_support(sample)
        if (empty := lower >= upper).any():
            raise UnsuitableError(
                f"{who} can give no value above {plain(sample.lower[empty][0], 15)} and up to "
                f"{plain(sample.upper[empty][0], 15)}",
                "correct that row or choose another model",
            )
        low, high = self.widest_support
        if not sample.exact_size and not ((lower > low - self.discrete) | (upper < high)).any():
            raise UnsuitableError(
                "Every censored row covers all possible values, so the data say nothing",
                "add an exact value or a narrower interval",
            )

    def clip_to_support(self, sample: Sample) -> tuple[Array, Array]:
        """The censored observations' ends (lower, upper], cut down to the possible values."""
        low, high = self.widest_support
        if self.discrete:
            lower, upper = np.floor(sample.lower), np.floor(sample.upper)
            return np.maximum(lower, low - 1), np.minimum(upper, high)
        return np.maximum(sample.lower, low), np.minimum(sample.upper, high)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key not in _CODE}

    @cached_property
    def _density(self) -> Compiled:
        return Compiled(self.formula, self.names)

    def _density_for(self, sample: Sample) -> Compiled:
        return self._density

    @cached_property
    def _end_code(self) -> list[Compiled]:
        return [Compiled(end, self.names) for end in self.ends]

    @cached_property
    def _tails(self) -> tuple[Tail, Tail]:
        if self.log_cdf_formula is None:
            raise DataError(f"The {self.title} model has no distribution function.")
        below, above = (
            TailByFormula(Compiled(formula, self.names), self.support, is_above, self.discrete)
            for formula, is_above in (
                (self.log_cdf_formula, False),
                (self.log_survival_formula, True),
            )
        )
        return below, above

    @cached_property
    def widest_support(self) -> tuple[float, float]:
        ranges = {p.name: (p.lower, p.upper) for p in self.parameters}
        low, high = (
            ranges.get(str(end), (-math.inf, math.inf))[side]
            if getattr(end, "free_symbols", ())
            else float(end)
            for side, end in enumerate(self.ends)
        )
        return low, high

    @cached_property
    def nonsmooth(self) -> Set[str]:  # type: ignore[override]
        """The parameters that move an end of the support or a kink in the density."""
        parts = [*self.ends, *self.formula.atoms(*_KINKS)]
        return {s.name for part in parts for s in getattr(part, "free_symbols", ())} & {*self.names}

    def _exact(self, sample: Sample) -> tuple[Array, Array]:
        return sample.tally if self.discrete else (sample.values, sample.weights)

    def _covers(self, theta: Theta, least: Numbers, most: Numbers) -> Truths:
        low, high = self.support(theta)
        if self.open_support:
            covered = (least > low) & (most < high)
        else:
            covered = (least >= low) & (most <= high)
        return self.contains(theta) if covered is True else self.contains(theta) & covered

    def _allows(self, theta: Theta, sample: Sample) -> Truths:
        return self._covers(theta, *sample.extremes) if sample.exact_size else self.contains(theta)

    def _off_closed_ends(self, theta: Theta) -> Theta:
        """Step just inside, where a term such as 0/p has its limit and not NaN."""
        inner = theta
        for index, parameter in enumerate(self.parameters):
            for end in parameter.closed_ends:
                if (on_end := theta[index] == end) is not np.False_ and np.count_nonzero(on_end):
                    nudge = max(1e-60, math.ulp(end)) * (1 if end == parameter.lower else -1)
                    inner = [*inner[:index], inner[index] + nudge * on_end, *inner[index + 1 :]]
        return inner

    def _censored_jet(self, theta: Theta, sample: Sample) -> Array:
        steps = self.difference_steps(theta)
        if steps is None:
            return censored_jet(*self._tails, theta, sample)
        return censored_jet_by_differences(*self._tails, theta, steps, sample)

    def _unpack(self, jet: Array, possible: Truths) -> Derivatives:
        if isinstance(possible, np.ndarray) and jet.shape[:-1] != possible.shape:
            jet = jet + np.zeros((*possible.shape, 1))  # a parameter only the support depends on
        value, score, hessian = unpack(jet, len(self.parameters))
        return _where_possible(possible, value), score, hessian


def _where_possible(possible: Truths, value: Numbers) -> Any:
    """`value`, but -inf where it is not possible or is NaN."""
    if type(value) is np.float64 and type(possible) is np.bool_:
        return value if possible and value == value else np.float64(-np.inf)
    result = np.where(possible & (value > -np.inf), value, -np.inf)
    return result[()] if isinstance(result, np.ndarray) else result


def _range_words(low: float, high: float, is_open: bool, whole: bool) -> str:
    if whole and high - low == 1:
        return f"each value to be {plain(low)} or {plain(high)}"
    if whole and math.isfinite(high - low):
        return f"whole numbers from {plain(low)} to {plain(high)}"
    if high == math.inf:
        return f"values above {plain(low)}" if is_open else f"values of {plain(low)} or more"
    if low == -math.inf:
        return f"values below {plain(high)}" if is_open else f"values of {plain(high)} or less"
    return f"values {'strictly ' * is_open}between {plain(low)} and {plain(high)}"

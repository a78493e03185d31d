"""A likelihood typed directly, with the data already in it."""

import re
from functools import cached_property

import numpy as np
import sympy as sp

from mle_core.errors import DataError
from mle_core.models.compiled import Compiled, unpack
from mle_core.models.direct.space import MODERATE, OnTypedSpace, TypedSpace, on_ranges
from mle_core.models.formula.declaration import ParameterRanges
from mle_core.models.formula.logarithm import signs
from mle_core.models.formula.proofs import CONCAVE
from mle_core.models.special import in_textbook_form
from mle_core.numerics.arrays import Array, stack
from mle_core.reading.formula import in_box
from mle_core.search.likelihood import Derivatives, Likelihood
from mle_core.search.parameter import Fixed, Theta
from mle_core.search.verdict import Proof, ProofKind

_AS_LOGARITHM = re.compile(
    r"[\s$]*(ℓ|\\ell|l|\\?(ln|log)\s*(L|lik|\\mathcal\{L\}))\s*(\([^()]*\))?\s*="
)


def from_likelihood(formula: str, parameters: ParameterRanges = "theta") -> "TypedLikelihood":
    """The likelihood `formula`, or the log-likelihood if it begins “ℓ(θ) =” or “ln L =”.

    >>> from_likelihood("p^7 (1 - p)^3", "0 <= p <= 1").expression
    7*log(p) + 3*log(1 - p)
    """
    return on_ranges(lambda ranges: TypedLikelihood(formula, ranges), parameters)


class TypedLikelihood(OnTypedSpace):
    """`typed` is L, and `expression` is ℓ. Nothing says how many observations lie behind them."""

    rows, cost = 0, 1

    def __init__(self, text: str, ranges: ParameterRanges) -> None:
        self.text, self.ranges, self.space = text, ranges, (space := TypedSpace(ranges))
        self.parameters, self.region = space.parameters, space.region
        logged = _AS_LOGARITHM.match(text)
        with in_box("likelihood"):
            read = space.read(text[logged.end() :].strip("$ ") if logged else text)
        space.require_used([read], "The likelihood does not depend")
        self.typed_as_logarithm = bool(logged)
        if logged:
            self.typed, self._logarithm = sp.exp(read, evaluate=False), read
        else:
            _require_not_negative(space, read)
            self.typed, self._logarithm = read, space.logarithm(read)
        self._require_defined()
        self.nonsmooth = space.nonsmooth([read])
        self.has_cliffs = read.has(sp.Piecewise)
        sizes = [float(number) for number in read.atoms(sp.Number) if number.is_finite]
        self.landmarks = [sign * size for size in sizes for sign in (-1, 1)]

    def __getstate__(self) -> dict[str, object]:
        return {key: value for key, value in vars(self).items() if key != "_code"}

    def __repr__(self) -> str:
        return f"<typed likelihood: {', '.join(self.names)}>"

    def reduction_to(self, smaller: Likelihood) -> Fixed | None:
        if not isinstance(smaller, TypedLikelihood):
            return None
        same = smaller.typed == self.typed and smaller.ranges == self.ranges
        return smaller.fixed if same else None

    def _require_defined(self) -> None:
        space = self.space
        values = space.values(self._logarithm)
        undefined = np.isnan(values) & (np.abs(space.points) < MODERATE).all(axis=1)
        if undefined.any():
            raise DataError(
                f"The likelihood is undefined when {space.where(space.points[undefined][0])}: "
                "check it and the parameters' ranges."
            )

    @cached_property
    def expression(self) -> sp.Expr:
        return in_textbook_form(self._logarithm)

    @cached_property
    def _code(self) -> Compiled:
        return Compiled(self._logarithm, self.names)

    def formula(self, theta: Theta) -> Array:
        return self._code.value(0.0, *self.space.nearest(theta))[0]

    def formula_derivatives(self, theta: Theta) -> Derivatives:
        jet = stack([*self._code.jet(0.0, *self.space.nearest(theta)), *theta])
        return unpack(jet, len(self.names))

    def kinks(self) -> Array:
        return np.array(self.landmarks)

    def proof(self) -> Proof | None:
        return self._proof

    @cached_property
    def _proof(self) -> Proof | None:
        factors = self.typed
        if self.typed_as_logarithm:
            terms = (term.as_coeff_Mul() for term in sp.Add.make_args(self._logarithm))
            powers = (
                sp.Pow(f.args[0], c, evaluate=False) if isinstance(f, sp.log) else sp.exp(c * f)
                for c, f in terms
            )
            factors = sp.Mul(*powers, evaluate=False)
        return Proof(ProofKind.BEST_PEAK, CONCAVE) if self.space.is_log_concave(factors) else None


def _require_not_negative(space: TypedSpace, likelihood: sp.Expr) -> None:
    negative = space.values(signs(likelihood)) < 0
    if negative.any():
        raise DataError(
            f"The likelihood is negative when {space.where(space.points[negative][0])}, and a "
            "probability cannot be. Check it and the parameters' ranges. If it is a "
            "log-likelihood, begin it with “ln L =”."
        )

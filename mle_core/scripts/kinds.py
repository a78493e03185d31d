"""The listing for each kind of likelihood."""

from operator import mul

import sympy as sp

from mle_core.errors import DataError
from mle_core.models import ScalarModel
from mle_core.models.base import SampleLikelihood
from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.direct.likelihood import TypedLikelihood
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.models.recording import Recording
from mle_core.models.regression.likelihood import Regression
from mle_core.models.truncation import TruncatedModel
from mle_core.numerics.arrays import Array
from mle_core.sample import Sample
from mle_core.scripts.listing import Listing, data_columns
from mle_core.scripts.of_values import OfRegression, OfTruncated, OfValues
from mle_core.scripts.writing import Piece, Scripts, array, assign, define, joined, literal, row
from mle_core.search.likelihood import Likelihood


class OfRows(Listing):
    """The multivariate normal."""

    is_spelled = True

    def __init__(
        self, likelihood: Likelihood, model: MultivariateNormal, sample: Sample,
        recording: Recording | None = None,
    ) -> None:  # fmt: skip
        super().__init__(likelihood, recording)
        self.model, self.sample = model, sample

    @property
    def columns(self) -> dict[str, Array]:
        return {} if self.recording else data_columns(self.sample)

    def data(self, from_file: bool = False) -> Scripts:
        names = ", ".join(name for name in self.columns if name != "frequency")
        stacked = assign("x", (f"np.column_stack([{names}])", f"cbind({names})"))
        return joined(super().data(from_file), stacked if names else "")

    def functions(self) -> list[Piece]:
        model = self.model
        lines = joined(*(row(*(model.names[at] for at in each)) for each in model.places), by=", ")
        sigma = Scripts("np.array([<lines>])", "rbind(<lines>)").filled(lines=lines)
        mean = array(*model.names[: model.dimension])
        return [
            define("centre", "par", self.unpacked(), gives=mean),
            define("sigma", "par", self.unpacked(), gives=sigma),
        ]

    def restrictions(self) -> list[Piece]:
        in_r = "min(eigen(sigma(par), symmetric = TRUE)$values) > 0"  # testing for it is slow
        return [("np.linalg.eigvalsh(sigma(par))[0] > 0", in_r)]

    def terms(self) -> Scripts:
        return Scripts(
            "root = np.linalg.cholesky(sigma(par))\n"
            "whitened = np.linalg.solve(root, (x - centre(par)).T)\n"
            "terms = stats.norm.logpdf(whitened).sum(axis=0) - np.log(root.diagonal()).sum()",
            "root <- t(chol(sigma(par)))\n"
            "whitened <- forwardsolve(root, t(x) - centre(par))\n"
            "terms <- colSums(dnorm(whitened, log = TRUE)) - sum(log(diag(root)))",
        )

    def information(self) -> Scripts:
        lines = Scripts(
            "inverse = np.linalg.inv(sigma(par))\n"
            "shifts, stretches = slopes(centre, par), slopes(sigma, par).reshape(len(par), -1)\n"
            "of_sigma = stretches @ np.kron(inverse, inverse) @ stretches.T / 2",
            "inverse <- solve(sigma(par))\n"
            "shifts <- slopes(centre, par); stretches <- slopes(sigma, par)\n"
            "of_sigma <- t(stretches) %*% kronecker(inverse, inverse) %*% stretches / 2",
        )
        total = (
            "n * (shifts @ inverse @ shifts.T + of_sigma)",
            "n * (t(shifts) %*% inverse %*% shifts + of_sigma)",
        )
        return define("information", "par", lines, gives=total)

    def draw(self) -> Scripts:
        return Scripts(
            "normals = stats.norm.ppf(rng.random((n, <p>)))\n"
            "x = centre(truth) + normals @ np.linalg.cholesky(sigma(truth)).T",
            "normals <- matrix(rnorm(n * <p>), <p>)\n"
            "x <- t(centre(truth) + t(chol(sigma(truth))) %*% normals)",
        ).filled(p=literal(self.model.dimension))


class OfTyped(Listing):
    """A likelihood typed directly, in a region that may have constraints."""

    def __init__(
        self, likelihood: TypedLikelihood | CellLikelihood, recording: Recording | None = None
    ) -> None:
        super().__init__(likelihood, recording)
        self.typed = likelihood

    def constraints(self) -> list[sp.Basic]:
        symbols = [*map(sp.Symbol, self.typed.names), 1]
        return [
            (sp.Gt if rule.strict else sp.Ge)(sum(map(mul, rule.form, symbols)), 0)
            for rule in self.typed.region.joint
        ]

    def terms(self) -> Scripts:
        assert isinstance(self.typed, TypedLikelihood)
        return joined(self.unpacked(), assign("terms", self.written(self.typed.expression)))


class OfCells(OfTyped):
    typed: CellLikelihood

    @property
    def columns(self) -> dict[str, Array]:
        return {} if self.recording else {"counts": self.typed.counts}

    def functions(self) -> list[Piece]:
        chances = array(*map(self.written, self.typed.model.formulas))
        return [define("chances", "par", self.unpacked(), gives=chances)]

    def terms(self) -> Scripts:
        terms = "special.xlogy(counts, chances(par))", "(counts * log(chances(par)))[counts > 0]"
        return assign("terms", terms)

    def information(self) -> Scripts:
        total = "n * rates / chances(par) @ rates.T", "n * t(rates / chances(par)) %*% rates"
        return define("information", "par", assign("rates", "slopes(chances, par)"), gives=total)

    def draw(self) -> Scripts:
        return Scripts(
            "cells = np.searchsorted(np.cumsum(chances(truth)), rng.random(n))\n"
            "counts = np.bincount(cells, minlength=len(chances(truth)))",
            "counts <- c(rmultinom(1, n, chances(truth)))",
        )


def listing_of(likelihood: Likelihood, recording: Recording | None = None) -> Listing:
    match likelihood:
        case Regression():
            return OfRegression(likelihood, recording)
        case CellLikelihood():
            return OfCells(likelihood, recording)
        case TypedLikelihood():
            return OfTyped(likelihood)
        case SampleLikelihood(model=TruncatedModel() as model, sample=sample):
            return OfTruncated(likelihood, model, sample, recording)
        case SampleLikelihood(model=ScalarModel() as model, sample=sample):
            return OfValues(likelihood, model, sample, recording)
        case SampleLikelihood(model=MultivariateNormal() as model, sample=sample):
            return OfRows(likelihood, model, sample, recording)
    raise DataError("No script can be written for this kind of model.")

"""EM as code: `em_step(par)`, for a likelihood that has one."""

import sympy as sp

from mle_core.models.base import SampleLikelihood
from mle_core.models.direct.cells import CellLikelihood
from mle_core.models.em import summands
from mle_core.models.scalar import ScalarModel
from mle_core.scripts.listing import Listing
from mle_core.scripts.writing import Piece, Scripts, define, joined, row

_SHARE_OUT = Scripts(
    """\
shares = <counts> * special.softmax(log_parts(par), axis=0)  # the E step
def completed(p):
    return np.sum(shares * log_parts(p), where=shares > 0) if loglik(p) > -np.inf else -np.inf""",
    """\
logs <- log_parts(par)
shares <- <counts> * proportions(exp(logs - apply(logs, 1, max)), 1)  # the E step
completed <- function(p) {
  if (loglik(p) > -Inf) sum((shares * log_parts(p))[shares > 0]) else -Inf
}""",
)
_MAXIMISE = Scripts(
    'optimize.minimize(lambda p: -completed(p), par, method="Nelder-Mead", tol=1e-8).x',
    "optim(par, completed, function(p) ifelse(is.finite(s <- slopes(completed, p)), s, 0),\n"
    '      method = "BFGS", control = list(fnscale = -1, parscale = step, reltol = 1e-14))$par',
)
_TABLE = Scripts("np.array(np.broadcast_arrays(<parts>))", "cbind(<parts>)")


def _from_parts(listing: Listing, parts: list[Piece], counts: Piece) -> Scripts:
    note = "Each probability is a sum. These are the logarithms of its parts."
    table = _TABLE.filled(parts=joined(*parts, by=", "))
    return joined(
        define("log_parts", "par", listing.unpacked(), gives=table, note=note),
        define("em_step", "par", _SHARE_OUT.filled(counts=counts), gives=_MAXIMISE),
        by="\n\n",
    )


def em_step(listing: Listing) -> Scripts:
    """It needs `loglik`, `slopes`, `step` and `n`."""
    likelihood = listing.likelihood
    if isinstance(likelihood, CellLikelihood):
        cells = [likelihood.model.parts[cell] for cell in likelihood.counts.nonzero()[0]]
        layers = (
            row(
                *(
                    listing.written(each[place] if place < len(each) else sp.S.Zero)
                    for each in cells
                )
            )
            for place in range(max(map(len, cells)))
        )
        logs = [Scripts("np.log(<row>)", "log(<row>)").filled(row=each) for each in layers]
        return _from_parts(listing, [*logs], "counts[counts > 0]")
    assert isinstance(likelihood, SampleLikelihood) and isinstance(likelihood.model, ScalarModel)
    if likelihood.sample.is_censored:
        note = "The mean of the expected lifetimes, whose total is n × mean + mean² × the score."
        step = "par + par**2 * slopes(loglik, par) / n", "par + par^2 * c(slopes(loglik, par)) / n"
        return define("em_step", "par", gives=step, note=note)
    counts = "frequency" if "frequency" in listing.columns else 1
    return _from_parts(listing, [*map(listing.written, summands(likelihood.model.formula))], counts)

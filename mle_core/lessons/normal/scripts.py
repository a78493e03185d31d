"""The lesson's Python and R."""

from collections.abc import Mapping

import numpy as np
import sympy as sp

from mle_core.lessons.normal.settings import Settings
from mle_core.lessons.normal.variants import SPREADS
from mle_core.scripts import tools
from mle_core.scripts.any_fit import rewritten, write_scripts
from mle_core.scripts.writing import Scripts, assign, joined, show, vector

_MU, _VARIANCE, _SIGMA, _LOG = sp.symbols("mu sigma2 sigma log_sigma")
#: Each other way to write the spread, from the variance and back to it.
_FORMULAS = {
    "sigma": (_SIGMA, sp.sqrt(_VARIANCE), _SIGMA**2),
    "log_sigma": (_LOG, sp.log(_VARIANCE) / 2, sp.exp(2 * _LOG)),
}
_HALF_WAY = Scripts("np.append(mle[:-1], probe[-1])", "c(head(mle, -1), tail(probe, 1))")
_AT_THE_PROBE = {
    "curvature": joined(
        show('"Hessian at the probe"', ("*hessian(probe).ravel()", "hessian(probe)")),
        show('"its eigenvalues"', tools.eigenvalues("hessian(probe)")),
    ),
    "proof": joined(
        assign("half_way", _HALF_WAY, "only the spread has changed"),
        show('"the spread costs"', "loglik(mle) - loglik(half_way)"),
        show('"the centre costs"', "loglik(half_way) - loglik(probe)"),
    ),
}


def normal_scripts(settings: Settings, positions: Mapping[str, float]) -> Scripts:
    fitted, spread = settings.fitted(), settings.spread
    result, more = fitted.result, []
    if result.theta is None:
        return write_scripts(result)
    centre = {} if result.fixed else {_MU: _MU}
    if spread in _FORMULAS:
        symbol, there, back = _FORMULAS[spread]
        errors = np.abs(fitted.peak_hessian(SPREADS[spread]).diagonal()) ** -0.5
        more.append(rewritten(centre | {symbol: there}, centre | {_VARIANCE: back}, errors))
    if settings.view in _AT_THE_PROBE:
        probe = vector(positions[name] for name in (*map(str, centre), spread))
        more.append(joined(assign("probe", probe), _AT_THE_PROBE[settings.view]))
    return write_scripts(result, *more)

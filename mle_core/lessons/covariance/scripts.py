"""The lesson's Python and R."""

import sympy as sp

from mle_core.lessons.covariance.cloud import Cloud
from mle_core.scripts.any_fit import rewritten, write_scripts
from mle_core.scripts.writing import Scripts

_A, _B, _C, _S11, _S12, _S22 = sp.symbols("log_L11 L21 log_L22 sigma11 sigma12 sigma22")
_LOG_CHOLESKY = {
    _A: sp.log(_S11) / 2,
    _B: _S12 / sp.sqrt(_S11),
    _C: sp.log(_S22 - _S12**2 / _S11) / 2,
}
_RAW = {_S11: sp.exp(2 * _A), _S12: _B * sp.exp(_A), _S22: _B**2 + sp.exp(2 * _C)}


def covariance_scripts(cloud: Cloud, log_cholesky: bool) -> Scripts:
    section = cloud.section((0, 1, 2), log_cholesky)
    more = (
        [rewritten(_LOG_CHOLESKY, _RAW, section.errors())]
        if log_cholesky and section.regular
        else []
    )
    return write_scripts(cloud.result, *more)

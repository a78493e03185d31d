"""The function behind the proofs that a normal's peak is global."""

import numpy as np

from mle_core.figures.live import SameKind


def psi(t: SameKind) -> SameKind:
    """How far ln t lies below its tangent at 1."""
    return t - 1 - np.log(t)

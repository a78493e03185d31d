"""The function behind the proofs that a normal's peak is global."""

from typing import Any

import numpy as np

from mle_core.figures.live import Value


def psi(t: Value) -> Any:
    """How far ln t lies below its tangent at 1."""
    return t - 1 - np.log(t)

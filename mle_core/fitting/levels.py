"""What a confidence level asks of a statistic."""

import math

from scipy.special import chdtri

from mle_core.errors import DataError


def require_level(level: float) -> None:
    if not 0 < level < 1:
        raise DataError(f"The level is {level}: use a number between 0 and 1, such as 0.95.")


def cut_off(level: float, parameters: int = 1) -> float:
    """The χ² value that a statistic stays below with probability `level`."""
    require_level(level)
    return float(chdtri(parameters, 1 - level))


def z_for(level: float) -> float:
    """How many standard errors an interval reaches each way."""
    return math.sqrt(cut_off(level))

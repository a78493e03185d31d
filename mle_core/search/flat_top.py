"""The exact place of a peak whose curvature vanishes on top."""

import math

import numpy as np
from scipy.optimize import brentq

from mle_core.numerics.arrays import Array
from mle_core.search.likelihood import Likelihood, restrict
from mle_core.search.newton import climb

_DROP = 1e-6  # in ℓ: well above rounding, and still on the top


def flattest_point(likelihood: Likelihood, theta: Array) -> Array:
    """The point near `theta` at which the curvature is least.

    The score has a triple root there and the curvature a double one, so rounding hides two thirds
    or half of the digits. The curvature's slope has a simple root.
    """
    free = likelihood.free

    def curvature(point: Array) -> Array:
        return -restrict(likelihood.derivatives(point), free)[2]

    index = free[int(np.argmax(np.abs(np.linalg.eigh(curvature(theta))[1][:, 0])))]
    others = [other for other in free if other != index]

    def along(values: Array) -> tuple[Array, Array]:
        points = np.tile(theta, (len(values), 1))
        points[:, index] = values
        return climb(likelihood, points, others)[:2]

    reaches = (abs(theta[index]) + likelihood.step_scales[index]) * 2.0 ** np.arange(-52, 1)
    logliks = along(theta[index] + reaches)[1]
    reach = reaches[np.argmax(logliks < logliks[0] - _DROP)]

    def tilt(value: float) -> float:
        before, after = along(value + reach * np.array([-1e-3, 1e-3]))[0]
        return float(np.linalg.det(curvature(after)) - np.linalg.det(curvature(before)))

    low, high = theta[index] - reach, theta[index] + reach
    if not tilt(low) < 0 < tilt(high):
        return theta
    root = brentq(tilt, low, high, xtol=1e-9 * reach, disp=False)
    known = round(root, -math.floor(math.log10(1e-7 * reach))) + 0.0  # later digits are noise
    return along(np.array([known]))[0][0]

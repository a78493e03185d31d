"""The exact place of a peak whose curvature vanishes on top."""

import math

import numpy as np
from scipy.optimize import brentq

from mle_core.models import Model
from mle_core.sample import Array, Sample
from mle_core.search.newton import climb, restrict

_DROP = 1e-6  # in ℓ: well above rounding, and still on the top


def flattest_point(model: Model, sample: Sample, free: list[int], theta: Array) -> Array:
    """The point near `theta` at which the curvature is least.

    The score has a triple root there and the curvature a double one, so rounding hides two thirds
    or half of the digits. The curvature's slope has a simple root.
    """

    def curvature(point: Array) -> Array:
        return -restrict(model.derivatives(point, sample), free)[2]

    index = free[int(np.argmax(np.abs(np.linalg.eigh(curvature(theta))[1][:, 0])))]
    others = [other for other in free if other != index]

    def along(values: Array) -> tuple[Array, Array]:
        points = np.tile(theta, (len(values), 1))
        points[:, index] = values
        return climb(model, sample, points, others)[:2]

    reaches = (abs(theta[index]) + sample.spread) * 2.0 ** np.arange(-52, 1)
    heights = along(theta[index] + reaches)[1]
    reach = reaches[np.argmax(heights < heights[0] - _DROP)]

    def tilt(value: float) -> float:
        before, after = along(value + reach * np.array([-1e-3, 1e-3]))[0]
        return float(np.linalg.det(curvature(after)) - np.linalg.det(curvature(before)))

    low, high = theta[index] - reach, theta[index] + reach
    if not tilt(low) < 0 < tilt(high):
        return theta
    root = brentq(tilt, low, high, xtol=1e-9 * reach, disp=False)
    known = round(root, -math.floor(math.log10(1e-7 * reach))) + 0.0  # later digits are noise
    return along(np.array([known]))[0][0]

"""Set-ups that the practice problems of several lessons share."""

from statistics import pvariance

from mle_core.practice.codes import Dice

NORMAL = "come from a normal distribution with unknown mean $\\mu$ and variance $\\sigma^2$."
SIGNS = (
    "A reading is normal with mean $\\mu$ and variance 1, but a sensor records only whether it "
    "is negative."
)


def tidy_sample(dice: Dice) -> list[int]:
    """Five whole numbers with a whole mean, and a variance well away from its square root."""
    return dice.several(5, 2, 14, lambda x: sum(x) % 5 == 0 and pvariance(x) >= 4)

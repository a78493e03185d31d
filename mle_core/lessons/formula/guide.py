"""A typed density with a smooth peak, and one with a corner."""

from mle_core.lessons.guide import Move, Predict, at

_BOX = {"f": "1/θ", "support": "0 < x <= θ", "data": "2.1, 0.7, 3.4, 1.8, 2.9", "at.θ": "4.2"}

GUIDE = [
    Move(
        ask="This page fits any **density** that you type: a formula for the curve's height. Here "
        "it is $\\theta x^{\\theta - 1}$, for $x$ between 0 and 1. Drag the probe to the top.",
        done=at("gap") > -0.06,
        solution={"θ": 2.466},
        see="The recipe is always the same: take the height at each dot, add the "
        "logarithms, and find the peak. Here $\\hat\\theta = 2.47$.",
        reveals=("maximum",),
    ),
    Predict(
        ask="Now the density is $1/\\theta$, for $x$ from 0 to $\\theta$: a flat box. Where "
        "will $\\ell$ be highest?",
        answers=["Where it is level", "At the largest dot"],
        right=1,
        see="As with the bus, a shorter box is taller, until it loses a dot. The score is "
        "zero nowhere.",
        link=_BOX,
        reveals=("Log-likelihood", "maximum", "likelihood"),
    ),
    Move(
        ask="Drag the probe to the left, past the top, and watch the box.",
        done=at("θ") < 3.4,
        solution={"θ": 3.1},
        see="A dot fell outside, so $L = 0$. The range of $x$ is part of the formula. Now "
        "press **Explore**, and type one from your own textbook.",
        link=_BOX,
    ),
]

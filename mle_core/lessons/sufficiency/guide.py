"""Change the data but not their sum, then the sum, then the model."""

from mle_core.lessons.guide import Move, Predict, at

_SHAPES = ("Log-likelihoods", "ℓ for", "gap")

GUIDE = [
    Predict(
        ask="Samples A and B have the same sum, but B is more spread out. We fit a bell of "
        "known width to each. Whose $\\ell$ has the sharper peak?",
        answers=["A's", "B's", "Neither"],
        right=2,
        see="Lift both to the same height, and the two curves are one. Spreading the values "
        "lowers the curve without bending it.",
        hides=(*_SHAPES, "μ ="),
        reveals=("Each lifted",),
    ),
    Move(
        ask="Try to pull the curves apart. Drag B's top value to the left, below 3. Another "
        "value moves to keep the sum.",
        done=at("x1") < 3,
        solution={"x1": 2.4, "x2": 5.6},
        see="They still match. The sum alone fixes the shape of $\\ell$, so it is called "
        "**sufficient**: the rest of the data add nothing about $\\mu$.",
        hides=(*_SHAPES, "μ ="),
    ),
    Move(
        ask="Now the sum is free to change. Drag B's top value to the left again, below 3.",
        done=at("x1") < 3,
        solution={"x1": 1.5},
        see="A new sum, and so a new peak. The MLE depends on the data only through the sum.",
        link={"at.hold": "0"},
        hides=(*_SHAPES, "μ ="),
    ),
    Predict(
        ask="These two samples also have the same sum. This time we fit the heavy-tailed "
        "Cauchy. Will their curves match?",
        answers=["Yes", "No"],
        right=1,
        see="The Cauchy cares where each value lies, so the sum is not enough. What is "
        "sufficient depends on the model.",
        link={"model": "cauchy"},
        hides=(*_SHAPES, "θ ="),
        reveals=("Each lifted",),
    ),
]

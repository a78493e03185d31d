"""Plugging in, and why it works when two values of p give one γ."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Predict(
        ask="A coin gave 6 heads in 20, so the MLE of $p$ is 0.3. A toss, as 1 or 0, has variance "
        "$\\gamma = p(1-p)$: the arch. What is the MLE of $\\gamma$?",
        answers=["0.21", "0.25", "0.3"],
        right=0,
        see="Just plug in: 0.3 × 0.7. That rule is called **invariance**. The next two "
        "steps show why it works.",
        hides=("Data", "3. Call", "M(γ)", "p "),
    ),
    Move(
        ask="Drag the probe to the top of the blue hill. Watch where the level line cuts the arch.",
        done=abs(at("gamma") - 0.21) < 0.013,
        solution={"gamma": 0.21},
        see="It cuts twice: $p = 0.3$ and $p = 0.7$ give the same $\\gamma$. The data like "
        "0.3 far better. For each $\\gamma$, we keep its likeliest $p$.",
        hides=("Data", "3. Call", "M(γ)"),
    ),
    Move(
        ask="Call that $p$'s likelihood $M(\\gamma)$. Can $M$ ever beat the top of $L$? Drag "
        "the probe to the right, until $\\gamma$ passes 0.24.",
        done=at("gamma") > 0.24,
        solution={"gamma": 0.247},
        see="No: each height of $M$ is borrowed from $L$. So $M$ is highest at the $\\gamma$ "
        "that the best $p$ gives. The same holds for any function.",
        hides=("Data", "1. Pick", "p "),
    ),
]

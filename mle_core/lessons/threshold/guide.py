"""A mean from a share, and two ways for the estimate to fail."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

_BELL_AND_CURVE = (*EXTRAS, "The same ℓ", "Data")

GUIDE = [
    Move(
        ask="Values scatter in a bell around $\\mu$, but we are told only that 6 of 20 were "
        "below 0. Drag the probe until the shaded tail, $\\theta$, is 6/20 = 0.3.",
        done=abs(at("mu") - 0.524) < 0.1,
        solution={"mu": 0.524},
        see="That is also the top of $\\ell$. Each value is a coin toss: below 0 with chance "
        "$\\theta$. So the best $\\theta$ is 0.3, and the best $\\mu$ is the one that gives "
        "it: 0.52.",
        hides=(*_BELL_AND_CURVE, "approximate"),
        reveals=("maximum",),
    ),
    Predict(
        ask="One more value arrives, and it is below 0. Which way does the estimate of "
        "$\\mu$ move?",
        answers=["Up", "Down", "It stays"],
        right=1,
        see="The share below 0 is now 7/21. A larger tail needs the bell further to the left.",
        link={"at.mu": "0.524"},
        hides=(*_BELL_AND_CURVE, "approximate"),
    ),
    Move(
        ask="What if none of the 20 had been below 0? Drag the ring all the way to the left, and "
        "watch the green diamond.",
        done=at("m") == 0,
        solution={"m": 0},
        see="It ran off to the right. A tail of zero needs a bell that is infinitely far away.",
        hides=(*EXTRAS, "The same ℓ", "Model", "approximate", "the usual", "probe", "ℓ =", "ℓ − ℓ"),
    ),
    Move(
        ask="So none of the 20 is below 0. Drag the probe far to the right, and look for the top.",
        done=at("mu") > 3.5,
        solution={"mu": 4},
        see="$\\ell$ keeps rising, ever more slowly. Every $\\mu$ is beaten by a larger one, "
        "so there is **no MLE**. Always check that a maximum exists.",
        link={"m": "0"},
        hides=(*_BELL_AND_CURVE, "the usual"),
        reveals=("maximum",),
    ),
    Move(
        ask="Back to 6 of 20, but now the bell's width $\\sigma$ is unknown too. Drag the "
        "probe onto the green line, high up on the map.",
        done=(at("gap") > -0.15) & (at("sigma") > 1.5),
        solution={"mu": 1.0, "sigma": 1.9},
        see="Every point on this **ridge** gives the same tail, 0.3, so they all tie. The count "
        "fixes only the ratio $\\mu/\\sigma$.",
        link={"view": "ridge"},
        hides=(*EXTRAS, "Data"),
    ),
]

"""From fitting a curve by eye to the likelihood, its slope and its width."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Move(
        ask="A shaky scale weighed one key five times: the dots. The bell shows where "
        "readings tend to fall if the key weighs $\\mu$. Drag it to where it fits best.",
        done=abs(at("mu") - 12.4) < 0.4,
        solution={"mu": 12.4},
        see="Each line is the bell's height at one reading: how readily the scale would "
        "give it. A good fit leaves no line tiny.",
        hides=("Multiply", "Or add", "L =", "ℓ ="),
    ),
    Move(
        ask="Multiply the five heights, and you have the **likelihood**, $L$. Drag the bell from "
        "side to side to trace $L$ on the second plot. Let go at its peak.",
        done=abs(at("mu") - 12.4) < 0.25,
        solution={"mu": 12.4},
        see="The peak is the **maximum-likelihood estimate**, or **MLE**: 12.4 g. Here it "
        "is simply the mean of the readings.",
        link={"at.answer": "1"},
        hides=("Or add", "ℓ ="),
        reveals=("likelihood", "maximum"),
    ),
    Move(
        ask="What if the last reading had been heavier? Drag the ringed dot to the right, past 15.",
        done=at("x5") > 15,
        solution={"x5": 15.8},
        see="The peak followed it. One tiny height ruins a product, so a far reading pulls "
        "the estimate towards itself.",
        link={"at.answer": "1", "at.mu": "12.4"},
        hides=("Or add", "ℓ ="),
    ),
    Move(
        ask="Products get tiny, so we use their logarithm, $\\ell = \\ln L$, which peaks in "
        "the same place. Drag the dot until the orange line is level.",
        done=abs(at("mu") - 12.4) < 0.15,
        solution={"mu": 12.4},
        see="The slope of $\\ell$ is the **score**. At a smooth peak it is zero, and that is "
        "how most MLEs are found. How fast the score falls is the **curvature**.",
        link={"view": "slope"},
        hides=(),
        reveals=("maximum", "curvature"),
    ),
    Predict(
        ask="This peak comes from 4 readings of a new key, whose true weight is dashed. With 16 "
        "readings, how wide will it be?",
        answers=["Just as wide", "Half as wide", "A quarter"],
        right=1,
        see="Slide $n$ to 16 and see. The width gives the **standard error**: how far the "
        "estimate typically lands from the truth.",
        link={"view": "more"},
        hides=("Readings so far", "with one"),
        reveals=("standard error",),
        tools=("n",),
    ),
]

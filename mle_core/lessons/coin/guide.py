"""From one likelihood's peak to its width, its edge and a prior."""

from mle_core.lessons.guide import Move, Predict, at

_CUT_OFF = ("1.92", "plausible")

GUIDE = [
    Predict(
        ask="A bent coin shows heads with chance $p$. Ten tosses gave 8 heads and 2 tails. "
        "Which $p$ makes that most likely?",
        answers=["0.5", "0.8", "1"],
        right=1,
        see="Each bar is one toss's chance, and the likelihood $L$ multiplies them: "
        "$L = p^8(1-p)^2$. At $p = 1$, a tail could never happen.",
        hides=("Log-likelihood", "ℓ", "maximum"),
        reveals=("likelihood",),
    ),
    Move(
        ask="The hill is $L$, as a share of its highest value. Drag the orange dot to the top, and "
        "watch the bars as you go.",
        done=at("gap") > -0.04,
        solution={"p": 0.8},
        see="Raising $p$ helps 8 bars and hurts 2. They balance at the share of heads, 8/10. "
        "That is the MLE, $\\hat p$.",
        hides=("Log-likelihood", "ℓ"),
        reveals=("maximum",),
    ),
    Move(
        ask="This is $\\ell = \\ln L$, with its top moved to 0. A common rule calls $p$ "
        "**plausible** if $\\ell$ is within 1.92 of the top. Drag left, down to the dashed "
        "line.",
        done=abs(at("p") - 0.5) < 0.035,
        solution={"p": 0.5},
        see="You stopped near 0.5, a fair coin. So 8 heads in 10 is only borderline evidence of a "
        "bend: any $p$ from 0.50 to 0.96 is plausible.",
        link={"at.p": "0.8"},
        hides=("Likelihood",),
    ),
    Move(
        ask="Now change the data. Drag the ringed dot to the right, until every toss is heads.",
        done=at("heads") == 10,
        solution={"heads": 10},
        see="With no tails to hold it back, $\\ell$ climbs all the way to $p = 1$. A maximum can "
        "sit on an **edge**, where the slope need not be zero.",
        hides=("Likelihood", *_CUT_OFF),
    ),
    Move(
        ask="A **prior** (dashed) is what you believed before tossing. Multiply it by $L$ to get "
        "the purple curve. Raise $b$, your belief in tails, to 10 or more.",
        done=at("b") >= 10,
        solution={"b": 14},
        see="The product's peak moves towards the prior. The MLE stays at 0.8: it listens to the "
        "data alone.",
        link={"view": "prior"},
        hides=(),
    ),
]

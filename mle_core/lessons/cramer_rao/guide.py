"""A floor under the variance, and the straight line that says when it is reached."""

from mle_core.lessons.guide import Move, Predict, at

_SCORES = ("Data", "Log-likelihood")

GUIDE = [
    Move(
        ask="We draw 4,000 samples of $n$ bulbs. Each sample's mean, $\\bar x$, estimates the mean "
        "life. Each dot is the variance of those estimates. Drag the probe to the largest $n$.",
        done=at("doublings") > 2.5,
        solution={"doublings": 3},
        see="The dots sit on the **Cramér–Rao floor**, $1/I$. The **information** $I$ is how "
        "sharply $\\ell$ curves, on average. In a smooth model, no **unbiased** rule (one "
        "right on average) goes lower.",
        link={"view": "variance"},
        hides=("A closer",),
    ),
    Move(
        ask="Why does $\\bar x$ reach the floor? Take one sample. From your guess $\\beta$, the "
        "arrow steps by score ÷ $I$. Drag the probe left of the green diamond, and watch the "
        "arrow's tip.",
        done=at("theta") < 3.1,
        solution={"theta": 2.0},
        see="It always lands on 3.2, this sample's $\\bar x$, because score ÷ $I$ is a straight "
        "line. An unbiased rule reaches the floor only if every guess lands on it like this.",
        hides=_SCORES,
    ),
    Predict(
        ask="Now we want the failure rate, $\\lambda = 1/\\beta$. By invariance its MLE is "
        "$1/\\bar x$. Does that reach its floor too?",
        answers=["Yes", "No"],
        right=1,
        see="Invariance carries the MLE over, but not the straight line. Score ÷ $I$ is now "
        "curved.",
        link={"model": "rate"},
        hides=_SCORES,
        reveals=("The score ÷",),
    ),
    Move(
        ask="Drag the probe to the left of the green diamond, and watch where the arrow lands now.",
        done=at("theta") < 0.3,
        solution={"theta": 0.18},
        see="The landing place moves with your guess. So no unbiased rule for the rate reaches the "
        "floor.",
        link={"model": "rate"},
        hides=_SCORES,
    ),
]

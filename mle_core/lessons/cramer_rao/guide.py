"""A floor under the variance, and the straight line that says when it is reached."""

from mle_core.lessons.guide import Move, Predict, at

_SCORES = ("Data", "Log-likelihood")

GUIDE = [
    Move(
        ask="We draw 4,000 samples of bulbs' lives, and estimate the mean life by each "
        "one's mean, $\\bar x$. Each dot is the variance of those estimates. Drag the "
        "probe to the largest $n$.",
        done=at("doublings") > 2.5,
        solution={"doublings": 3},
        see="The dots sit on a floor, $1/I$. The **information** $I$ is how sharply $\\ell$ "
        "curves, on average. No **unbiased** estimator, one that is right on average, "
        "can go lower in a smooth model.",
        link={"view": "variance"},
        hides=("A closer",),
    ),
    Move(
        ask="Why does $\\bar x$ reach the floor? Take one sample. From your guess $\\beta$, the "
        "arrow steps by score ÷ $I$. Drag the probe left of the green diamond, and watch where it "
        "lands.",
        done=at("theta") < 2.7,
        solution={"theta": 2.0},
        see="Always at 3.2, this sample's $\\bar x$. An unbiased estimator reaches the floor "
        "exactly when this step lands on it from everywhere: a straight line.",
        hides=_SCORES,
    ),
    Predict(
        ask="Now we want the failure rate, $\\lambda = 1/\\beta$. By invariance its MLE is "
        "$1/\\bar x$. Does that reach its floor too?",
        answers=["Yes", "No"],
        right=1,
        see="Invariance carries the MLE over, but not the straight line. This one is curved.",
        link={"model": "rate"},
        hides=_SCORES,
        reveals=("The score ÷", "likelihood"),
    ),
    Move(
        ask="Drag the probe to the left of the green diamond, and watch where the arrow lands now.",
        done=at("theta") < 0.26,
        solution={"theta": 0.18},
        see="The landing place moves with your guess. So no unbiased estimator of the rate "
        "reaches the floor.",
        link={"model": "rate"},
        hides=_SCORES,
    ),
]

"""From a contest that the MLE wins to one that it loses, then the bootstrap and its limit."""

from mle_core.lessons.guide import Move, Predict, at

_ONE_SAMPLE = ("One sample", "Its ℓ")
_ERRORS = ("Mean squared error", "Closest")
_INTERVALS = ("middle 95%", "likelihood")

GUIDE = [
    Predict(
        ask="Ten values fall evenly between 0 and an unknown $\\theta$. The MLE is the largest. "
        "A rival rule is twice the mean. Over many samples, which lands closer?",
        answers=["The MLE", "Twice the mean", "A tie"],
        right=0,
        see="Each pile holds one rule's estimates from 2,000 samples. The MLE is always a little "
        "low, but twice the mean scatters much further.",
        hides=(*_ONE_SAMPLE, "θ =", *_ERRORS, "second", "Stretched"),
        reveals=("maximum", "first"),
    ),
    Predict(
        ask="Judge a rule by its **mean squared error**: its miss, squared, then averaged. The MLE "
        "is always low, so stretch it by $(n+1)/n$. Does its error fall?",
        answers=["It falls", "It rises", "No change"],
        right=0,
        see="The purple line is near 0.5: about half the MLE's error. So the MLE is a good rule, "
        "but not always the best.",
        hides=(*_ONE_SAMPLE, "θ ="),
        reveals=("second", "Closest"),
    ),
    Move(
        ask="Cauchy data throw up wild values now and then. Drag the orange dot right, to samples "
        "of 100 or more. Watch the mean's pile.",
        done=at("n") >= 85,
        solution={"n": 150},
        see="The MLE and the median close in on the truth. The mean never does: a larger sample "
        "just brings wilder values.",
        link={"model": "cauchy"},
        hides=(*_ONE_SAMPLE, "μ ="),
    ),
    Move(
        ask="Now $n$ things are each measured twice, and each has its own unknown mean. We want "
        "the variance of one measurement. Drag $n$ to 100 or more.",
        done=at("n") >= 85,
        solution={"n": 150},
        see="The MLE closes in on **half** the truth. Each new pair brings a new unknown, so more "
        "data never mend it.",
        link={"model": "pairs"},
        hides=(*_ONE_SAMPLE, "σ² ="),
    ),
    Move(
        ask="In life you get one sample. The **bootstrap** pretends that your fit is the truth, "
        "simulates samples from it and fits each. Drag to 300 refits or more.",
        done=at("refits") >= 250,
        solution={"refits": 700},
        see="The pile shows how the MLE, here of a curve's shape $k$, would vary. Its spread is a "
        "standard error. It leans right: with 12 values, this MLE tends to be too high.",
        link={"view": "bootstrap", "at.refits": "10"},
        hides=(*_INTERVALS, "Simulate from"),
    ),
    Predict(
        ask="Back to values between 0 and $\\theta$. The MLE is the largest, 8.8, so the "
        "bootstrap's samples fall between 0 and 8.8. Where will the refits be?",
        answers=["Around 8.8", "All below", "All above"],
        right=1,
        see="Yet the true $\\theta$ must be above 8.8. So the middle 95% of the refits never holds "
        "the truth. On an edge, the bootstrap can fail.",
        link={"view": "bootstrap", "model": "uniform"},
        hides=("Simulate from", "Their spread"),
        reveals=("first", "likelihood"),
    ),
]

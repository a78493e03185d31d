"""The scatter of estimates, their bias, and how often an interval is right."""

from mle_core.lessons.guide import Move, Predict, at

GUIDE = [
    Move(
        ask="Here we know the truth: a normal bell with variance $\\sigma^2 = 1$. Each sample of "
        "10 values gives its own $\\ell$, and so its own MLE. Slide **Sample** past 80.",
        done=at("sample") >= 80,
        solution={"sample": 95},
        see="The estimates scatter, and more fall below the dashed truth than above it. Their "
        "average miss is the **bias**. An MLE can be biased.",
        link={"at.sample": "1"},
        hides=("This sample", "Its estimate", "probe"),
    ),
    Predict(
        ask="With 10 values, this MLE is 0.1 too low on average. What happens to that bias "
        "with 500 values?",
        answers=["It stays", "It fades away"],
        right=1,
        see="It is $-1/n$ here, and the scatter shrinks too. So with enough data the MLE "
        "closes in on the truth. That is called **consistency**.",
        link={"view": "growth"},
        hides=(),
        reveals=("maximum", "curvature"),
    ),
    Move(
        ask="The purple line is the Cramér–Rao floor. Drag the probe to $n = 500$, and compare the "
        "MLE's variance, in green, with it.",
        done=at("size") > 5.5,
        solution={"size": 6},
        see="They meet: in large samples from a smooth model, the MLE is as precise as an unbiased "
        "rule can be. At small $n$ it dips under the floor, which only a biased rule can do.",
        link={"view": "growth"},
        hides=(),
    ),
    Predict(
        ask="Each line is one sample's 95% Wald interval, from 10 values. In the long run, "
        "how many will hold the truth?",
        answers=["About 80%", "95%", "All"],
        right=0,
        see="That share is the **coverage**. The promised 95% needs a large sample. The "
        "likelihood-ratio interval, marked Profile, comes closer: 92%.",
        link={"view": "coverage"},
        hides=("Profile, first",),
        reveals=("Coverage so far", "After"),
    ),
]

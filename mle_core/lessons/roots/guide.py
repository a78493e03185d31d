"""One root that is the top, a model with heavy tails, and seven roots."""

from mle_core.lessons.guide import Move, Predict, at

_CLUSTER = {"data": "-0.6, 0, 0.4, 2", "at.theta": "-1.5"}
_TWO_PLOTS = ("Score", "Curvature", "ℓ′", "ℓ″")

GUIDE = [
    Move(
        ask="A **root** is a value where the score, the slope of $\\ell$, is zero. Drag the "
        "probe to the root.",
        done=abs(at("theta") - 2.5) < 0.15,
        solution={"theta": 2.5},
        see="For a normal mean the score only ever falls. So there is one root, and it is "
        "the top. Other models are less kind.",
        link={"model": "normal"},
        hides=("Data", "Curvature", "ℓ″"),
        reveals=("maximum",),
    ),
    Predict(
        ask="A **Cauchy** curve is a bell with heavy tails: far values hardly surprise it. If one "
        "dot moves far to the right, what does the MLE of its centre do?",
        answers=["It follows", "It hardly moves"],
        right=1,
        see="A normal model's MLE is the mean, which must follow. The Cauchy can write a "
        "far value off as bad luck. Try it next.",
        link=_CLUSTER,
        hides=_TWO_PLOTS,
    ),
    Move(
        ask="Drag the ringed dot as far to the right as it will go, and let go. Watch the "
        "purple mean and the green MLE.",
        done=at("x4") > 4.3,
        solution={"x4": 5.0},
        see="The mean went after it. The Cauchy's peak stayed with the other three.",
        link=_CLUSTER,
        hides=_TWO_PLOTS,
    ),
    Move(
        ask="When the data are scattered, each clump raises its own peak. Drag the probe "
        "left, to the bottom of the nearest valley.",
        done=abs(at("theta") + 3.6) < 0.9,
        solution={"theta": -3.6},
        see="The score is zero at the bottom too. A root can be a valley, or a **local** "
        "peak: one that beats only its neighbours.",
        link={"at.theta": "0"},
        hides=("Data", "Curvature", "ℓ″", "curvature", "maximum"),
    ),
    Move(
        ask="The score has seven roots here. Drag the probe to the one that is the MLE.",
        done=abs(at("theta") + 7.6) < 0.9,
        solution={"theta": -7.6},
        see="That is the **global** maximum. Solving “score = 0” only lists the candidates. "
        "To choose, compare $\\ell$ at every one.",
        hides=("Data", "Curvature", "ℓ″"),
        reveals=("maximum", "curvature"),
    ),
]

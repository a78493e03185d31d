"""From counting genes, through a test of fit, to EM and where it can end."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

GUIDE = [
    Move(
        ask="Each of your two blood genes is N with chance $t$, or else M. So types M, MN and N "
        "have chances $(1-t)^2$, $2t(1-t)$ and $t^2$. Drag the probe until stems and bars match.",
        done=at("gap") > -0.1,
        solution={"t": 0.4247},
        see="The top is at the share of N genes: 500 in the MN people and 2 × 187 in the N people, "
        "out of 2,058. That is 0.425.",
        reveals=("maximum",),
    ),
    Move(
        ask="The best $t$, in green, matches all three bars. Will it always? Drag the ring on the "
        "MN bar down to 300 or less.",
        done=at("n2") <= 300,
        solution={"n2": 220},
        see="There is still a best $t$, but now it misses every bar. Pearson's $X^2$ adds up the "
        "misses. A best fit need not be a good fit.",
        hides=(*EXTRAS, "probe", "ℓ =", "ℓ − ℓmax"),
        cards=("Does it fit?",),
    ),
    Predict(
        ask="Now four kinds of offspring are counted. The first, seen 125 times, has chance "
        "$\\tfrac12 + t/4$. If $t = 0.5$, how many of the 125 should come from the $t/4$ part?",
        answers=["about 16", "25", "about 62"],
        right=1,
        see="The parts are ½ and ⅛, so a fifth of them. Guessing this missing count, $y$, is the "
        "**E step**. With $y$ known, the best $t$ is just a share, as for a coin.",
        link={"view": "em", "at.t": "0.5"},
        hides=("lower bound", "next t"),
        reveals=("curvature",),
    ),
    Move(
        ask="With $y$ filled in, we get the dashed curve. It touches $\\ell$ at our $t$ and is "
        "never above it. The **M step** jumps to its top. Move Step to 3 or more.",
        done=at("step") >= 3,
        solution={"step": 4},
        see="The dashed curve rises at each jump, and $\\ell$ is at least as high. So $\\ell$ "
        "never falls. E and M in turn make the **EM algorithm**.",
        link={"view": "em"},
        hides=(),
    ),
    Move(
        ask="Two bells with unknown means gave these values, but which gave which? The line is "
        "EM's path. Drag its orange start to the lower right, until it ends somewhere else.",
        done=at("ending") == 1,
        solution={"a": 4.5, "b": 2},
        see="The big bell has taken the small cluster, and EM is stuck on a lower peak. Every way "
        "out starts downhill, and EM never goes down. Try several starts.",
        link={"view": "mixture"},
        hides=(),
    ),
]

"""An ellipse, the matrices that make none, and a search among the rest."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

_NO_SEARCH = {"at.search": "0"}
_PLAIN = (*EXTRAS, "−2ℓ", "ℓ − ℓmax")

GUIDE = [
    Move(
        ask="Each dot is a pair of values. The variance $\\sigma_{11}$ sets the ellipse's "
        "width, and the **covariance** $\\sigma_{12}$ its tilt. Drag the probe until it "
        "fits the cloud.",
        done=(abs(at("sigma11") - 2) < 0.3) & (abs(at("sigma12") - 1.09) < 0.3),
        solution={"sigma11": 2.0, "sigma12": 1.09},
        see="A positive covariance tilts it upwards: the two values rise together. With the "
        "second variance, $\\sigma_{22}$, these numbers make the matrix $\\Sigma$.",
        link=_NO_SEARCH,
        hides=(*_PLAIN, "impossible"),
        reveals=("maximum",),
    ),
    Predict(
        ask="Keep both variances as they are. Can the covariance be as large as we like?",
        answers=["Yes", "No"],
        right=1,
        see="It must obey $\\sigma_{12}^2 < \\sigma_{11}\\sigma_{22}$. Such a $\\Sigma$ is "
        "called **positive definite**. The grey points are not.",
        link=_NO_SEARCH,
        hides=_PLAIN,
        reveals=("impossible",),
    ),
    Move(
        ask="Drag the probe slowly up and to the left, into the grey. Watch the ellipse.",
        done=at("ℓ") < -1e300,
        solution={"sigma11": 0.8, "sigma12": 2.2},
        see="It is squashed to a line, and then there is none. With all three numbers free, "
        "the possible $\\Sigma$ fill a **cone**.",
        link=_NO_SEARCH,
        hides=_PLAIN,
    ),
    Move(
        ask="A computer cannot see the map. It picks a start and steps uphill. Press "
        "**Search** to see its path from a poor start, ○.",
        done=at("search") == 1,
        solution={"search": 1},
        see="Each × is a trial step that left the cone, where there is no likelihood. The "
        "search backed off each time, and still reached the top.",
        link=_NO_SEARCH | {"start": "6, 0, 23", "view": "11-22"},
        hides=(*_PLAIN, "probe", "ℓ ="),
    ),
    Move(
        ask="**Log-Cholesky** coordinates describe the same $\\Sigma$ by three other numbers, the "
        "$L_{ij}$. Go looking for the grey: drag the probe to the top left corner.",
        done=(at("a") < -0.15) & (at("b") > 1.4),
        solution={"a": -0.35, "b": 1.7},
        see="There is none. Every point is a valid $\\Sigma$, so a search has no outside to "
        "fall into.",
        link=_NO_SEARCH | {"space": "cholesky"},
        hides=_PLAIN,
    ),
]

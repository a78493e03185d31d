"""Two unknowns: a map of ℓ, what moves its top, and its curvatures."""

from mle_core.lessons.guide import EXTRAS, Move, Predict, at

_AT_THE_TOP = {"at.mu": "19", "at.sigma2": "22.75"}

GUIDE = [
    Move(
        ask="A **normal** bell has two unknowns: its centre $\\mu$, and its variance $\\sigma^2$, "
        "which sets its width. Each point of the map is one bell. Drag the orange **probe** into "
        "the innermost ring.",
        done=at("gap") > -0.75,
        solution={"mu": 19, "sigma2": 22.75},
        see="The rings are contours of $\\ell$, as on a walker's map. The top is at the "
        "data's mean, 19, and their average squared distance from it, 22.75.",
        reveals=("maximum",),
    ),
    Move(
        ask="A narrower bell is taller. So why not a very narrow one? Drag the probe "
        "straight down, to the bottom of the map.",
        done=at("sigma2") < 9,
        solution={"mu": 19, "sigma2": 4},
        see="It is tall in the middle, but almost zero at the outer dots. One tiny height "
        "ruins the product, so $\\ell$ plunges.",
        link=_AT_THE_TOP,
    ),
    Predict(
        ask="Suppose that the largest value were larger still. What would the best bell, in "
        "green, do?",
        answers=["Slide right", "Widen", "Both"],
        right=2,
        see="The mean rises, and so does the average squared distance from it. Try it in "
        "the next step.",
        hides=(*EXTRAS, "probe", "ℓ =", "ℓ − ℓmax"),
    ),
    Move(
        ask="Orange marks the best fit so far. Drag the ringed dot as far to the right as it will "
        "go, and watch the new best, in green, pull away.",
        done=at("x5") > 32,
        solution={"x5": 33.8},
        see="The bell slid and widened. $\\mu$ moved a little and $\\sigma^2$ a lot, because "
        "distances are squared.",
        link=_AT_THE_TOP,
    ),
    Move(
        ask="A hill can be sharp one way and gentle another. Press **Eigenvectors** to see "
        "its two main directions.",
        done=at("eigenvectors") == 1,
        solution={"eigenvectors": 1},
        see="Each $\\lambda$ is an **eigenvalue**: the curvature along its arrow. They come "
        "from the **Hessian**, the table of second derivatives. Level ground with every "
        "$\\lambda < 0$ is a peak.",
        link={"at.eigenvectors": "0"},
        hides=("Slice along", "eigenvalues here"),
    ),
]

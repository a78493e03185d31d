"""Problems on telling one root of the score from another."""

import math

from mle_core.formatting import plain, tex
from mle_core.practice.codes import Dice
from mle_core.practice.problem import Kind, MultipleChoice, Number, Problem, Slip, listed, tenths


def read_eigenvalues(dice: Dice) -> Problem:
    # The root is a peak if the mean square is below 1, and a saddle if it is above.
    sizes = sorted(dice.pick(dice.several(3, 2, 9), dice.several(3, 11, 30)))
    x = tenths([*(-size for size in reversed(sizes)), *sizes])
    other = sum(size * size for size in sizes) / 100 - 3
    peak, saddle = "A local maximum, and the signs prove no more.", "A saddle point."
    if other < 0:
        right, wrong = peak, Slip("A saddle", saddle, "A saddle needs a direction that leads up.")
        overall = "Eigenvalues describe one point. They cannot rule out a higher peak elsewhere."
        verdict = "Both are negative, so ℓ falls in every direction: a local maximum. To call it "
        verdict += "global takes an argument about the whole surface."
    else:
        why = "A maximum needs ℓ to fall in *every* direction."
        right, wrong, overall = saddle, Slip("Reading one eigenvalue", peak, why), why
        verdict = "The signs differ, so ℓ falls in one direction and rises in another: a saddle. "
        verdict += "It rises as the two means move apart."
    known = [
        wrong,
        Slip("Every root an MLE", "The global maximum, as the signs prove.", overall),
        Slip("A minimum", "A local minimum.", "A minimum cannot have a negative eigenvalue."),
    ]
    return Problem(
        {"x": x},
        rf"The mixture $\frac12 N(a, 1) + \frac12 N(b, 1)$ is fitted to {listed(x)}. At "
        rf"$a = b = 0$ the score is zero, and the Hessian of $\ell$ has eigenvalues −3 and "
        f"{plain(other)}.\n\n**What do the eigenvalues say this point is?**",
        MultipleChoice.shuffle(dice, right, known),
        [
            "Each eigenvalue is the curvature of ℓ along one direction through the point.",
            "A negative one bends ℓ down and a positive one bends it up, near this point only.",
        ],
        f"The eigenvalues, −3 and {plain(other)}, are the curvatures of ℓ along two perpendicular "
        f"directions. {verdict}",
        link={"model": "mixture", "data": x, "at.a": 0, "at.b": 0},
    )


def cauchy_pair(dice: Dice) -> Problem:
    # Only a short gap keeps the peak well inside the larger value.
    half, centre = dice.whole(12, 18), dice.whole(-4, 4)
    x = tenths([centre - half, centre + half])
    half_gap, middle = half / 10, centre / 10
    reach = math.sqrt(half * half - 100) / 10
    known = [
        Slip("Any root for a maximum", middle, "The score is zero there, but ℓ is at a minimum."),
        Slip("The other peak", middle - reach, "That is an MLE too, but it is the smaller one."),
        Slip("The data point", x[1], "The other value pulls the peak inwards."),
    ]
    return Problem(
        {"x": x},
        f"The values {plain(x[0])} and {plain(x[1])} come from a Cauchy distribution, with density "
        r"$1/(\pi(1 + (x-\theta)^2))$. The likelihood has two equally high peaks."
        "\n\n**Find the larger MLE of $\\theta$.**",
        Number(middle + reach, known),
        [
            f"Let $t$ be the distance of $\\theta$ from the midpoint, {plain(middle)}, and "
            f"$d = {tex(half_gap)}$. You need to minimise $(1 + (t-d)^2)(1 + (t+d)^2)$.",
            "That product is $(t^2 + 1 - d^2)^2 + 4d^2$.",
        ],
        f"Measure $t$ from the midpoint, {plain(middle)}, and let $d = {tex(half_gap)}$ be half "
        "the gap. Then $1/L$ is proportional to $(t^2 + 1 - d^2)^2 + 4d^2$. The score has three "
        r"roots: $t = 0$, a minimum of $L$, and the peaks $t = \pm\sqrt{d^2-1}$."
        rf"$$\hat\theta = {tex(middle)} + \sqrt{{{tex(half_gap)}^2 - 1}} = {tex(middle + reach)}$$",
        link={"model": "cauchy", "data": x},
    )


KINDS = [
    Kind("read-eigenvalues", "roots", "Reading eigenvalues", read_eigenvalues),
    Kind("cauchy-pair", "roots", "Three roots", cauchy_pair),
]

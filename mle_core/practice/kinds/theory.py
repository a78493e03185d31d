"""Problems on invariance, the likelihood equation, sufficiency and the Cramér–Rao bound."""

import math
from statistics import pvariance

from mle_core.formatting import plain, tex
from mle_core.practice import slips
from mle_core.practice.codes import Dice, apart
from mle_core.practice.problem import Choice, Kind, Number, Problem, Slip, listed, tenths


def bernoulli_variance(dice: Dice) -> Problem:
    n = dice.whole(5, 10)
    k = dice.whole(2, n - 1)
    p = k / n
    variance = p * (1 - p)
    known = [
        slips.divisor(variance * n / (n - 1)),
        Slip("p for its function", p, "That is $\\hat p$. Now put it into $p(1-p)$."),
        slips.deviation_for_variance(math.sqrt(variance)),
        Slip("The count's variance", n * variance, "That is for all the trials added up."),
    ]
    return Problem(
        {"n": n, "k": k},
        f"In {n} independent trials, each a success with probability $p$, there were {k} "
        "successes.\n\n**Find the MLE of one trial's variance, $p(1-p)$.**",
        Number(variance, known),
        [
            "The MLE of $p$ is the share of successes.",
            r"The MLE of $g(p)$ is $g(\hat p)$, even when $g$ is not one-to-one.",
        ],
        rf"The MLE of $p$ is ${k}/{n}$. Invariance holds for any function, so"
        rf"$$\hat p(1-\hat p) = \frac{{{k}}}{{{n}}} \times \frac{{{n - k}}}{{{n}}} "
        rf"= {tex(variance)}$$",
    )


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
        Choice.shuffle(dice, right, known),
        [
            "Each eigenvalue is the curvature of ℓ along one direction through the point.",
            "A negative one bends ℓ down and a positive one bends it up, near this point only.",
        ],
        f"The eigenvalues, −3 and {plain(other)}, are the curvatures of ℓ along two perpendicular "
        f"directions. {verdict}",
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
    )


def same_curve(dice: Dice) -> Problem:
    x = dice.several(4, 0, 7, lambda x: len(set(x)) == 4)
    total = sum(x)
    twin = dice.several(4, 0, 9, lambda y: sum(y) == total and pvariance(y) != pvariance(x))
    shifted, longer = [each + 1 for each in x], [*x, 0]
    known = [
        Slip("Matching the spread", listed(shifted), "The spread is the same, but not the total."),
        Slip("Forgetting n", listed(longer), "A count of 0 is data too: it changes $n$."),
        Slip(
            "Matching the estimate",
            listed(x + x),
            "The peak is in the same place, but twice the data make it sharper.",
        ),
    ]
    return Problem(
        {"x": x, "twin": twin},
        rf"The counts {listed(x)} are Poisson with mean $\lambda$."
        "\n\n**Which sample has the same log-likelihood curve, up to an added constant?**",
        Choice.shuffle(dice, listed(twin), known),
        [
            r"$\ell(\lambda) = \sum x_i \ln\lambda - n\lambda - \sum\ln x_i!$",
            r"The last term has no $\lambda$ in it. What do the other two need from the data?",
        ],
        r"Up to a constant, $\ell(\lambda) = T\ln\lambda - n\lambda$, where the total $T$ is "
        f"sufficient. Only {listed(twin)} also has $n = 4$ and $T = {total}$. Both samples give "
        rf"$\hat\lambda = {tex(total / 4)}$.",
    )


def many_estimates(dice: Dice) -> Problem:
    def suits(t: list[int]) -> bool:
        return 3 <= max(t) - min(t) <= 7 and apart(min(t) + 5, max(t), max(t) - 5, sum(t) / 4)

    x = tenths(dice.several(4, 1, 14, suits))
    low, high = round(max(x) - 0.5, 1), round(min(x) + 0.5, 1)
    known = [
        Slip("The other end", low, "That is the smallest MLE."),
        Slip("The midrange", (low + high) / 2, "That is one MLE, but there are larger ones."),
        Slip("The wrong extreme", max(x) + 0.5, "That window would miss the smallest value."),
        Slip("Not unique taken for none", None, "There is no *single* MLE, but there are many."),
    ]
    return Problem(
        {"x": x},
        rf"The values {listed(x)} are uniform between $\theta - \frac12$ and $\theta + \frac12$, "
        "ends included.\n\n**Find the largest MLE of $\\theta$.**",
        Number(high, known),
        [
            "The density is 1 inside the window, so $L$ is 1 if it holds every value, or else 0.",
            "Slide the window to the right. Which value does it lose first?",
        ],
        "$L = 1$ whenever the window holds every value, so the data matter only through their "
        r"minimum and maximum. Every $\theta$ from $\max - \frac12$ to $\min + \frac12$ is an MLE."
        rf"$${tex(low)} \le \hat\theta \le {tex(high)}$$",
    )


def lower_bound(dice: Dice) -> Problem:
    mean = dice.whole(2, 6)
    # A bound near 1 would pass for its own reciprocal and square root.
    n = dice.pick(*(n for n in (5, 10, 20, 50, 100) if not mean**2 / 2 < n < 2 * mean**2))
    bound = mean**2 / n
    known = [
        Slip("Information for variance", 1 / bound, "That is the information. Invert it."),
        slips.deviation_for_variance(math.sqrt(bound)),
        Slip("One observation", mean**2, f"The information adds up over all {n} lifetimes."),
        Slip("Rate for mean", 1 / (n * mean**2), r"That is the bound for the rate, $1/\beta$."),
    ]
    return Problem(
        {"mean": mean, "n": n},
        rf"You will observe {n} exponential lifetimes with mean $\beta$."
        "\n\n**Find the Cramér–Rao bound** on the variance of an unbiased estimator of $\\beta$, "
        rf"at $\beta = {mean}$.",
        Number(bound, known, is_estimate=False),
        [
            r"The bound is $1/I$, where $I = -E[\ell''(\beta)]$ is the whole sample's information.",
            r"$\ell = -n\ln\beta - \sum x_i/\beta$, and each $x_i$ has mean $\beta$.",
        ],
        r"$\ell'' = n/\beta^2 - 2\sum x_i/\beta^3$ has mean $-n/\beta^2$, so the information is "
        r"$n/\beta^2$ and the bound is"
        rf"$$\frac{{\beta^2}}{{n}} = \frac{{{mean**2}}}{{{n}}} = {tex(bound)}$$"
        "The sample mean is unbiased and attains the bound at every $\\beta$, so it is also the "
        "MLE.",
    )


KINDS = [
    Kind("bernoulli-variance", "invariance", "A function of p", bernoulli_variance),
    Kind("read-eigenvalues", "roots", "Reading eigenvalues", read_eigenvalues),
    Kind("cauchy-pair", "roots", "Three roots", cauchy_pair),
    Kind("same-curve", "sufficiency", "The same curve", same_curve),
    Kind("many-estimates", "sufficiency", "A sliding window", many_estimates),
    Kind("lower-bound", "cramer-rao", "The least possible variance", lower_bound),
]

"""The MLE of a function of the parameter is that function of the MLE."""

from mle_core.formatting import plain, tex
from mle_core.lessons.invariance import LESSON
from mle_core.lessons.invariance.induced import FUNCTIONS, expected_estimate
from mle_core.lessons.invariance.scripts import invariance_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
successes, trials = settings.successes, settings.trials
example = settings.induced()

lesson.predict(
    "Six successes in 20 give the variance $p(1-p)$ an MLE of 0.21. What would 14 in 20 give?",
    ["0.79", "0.49", "0.21 again"],
    right=2,
    why="Now $\\hat p = 0.7$, and $0.7 \\times 0.3 = 0.21$. Reset the page and type 14: $L$ "
    "flips over, the other preimage wins, and $M$ does not move at all.",
)

p_hat = f"{successes}/{trials}"
here = rf"Here $g(p) = {example.function.latex}$ and $\hat p = {p_hat}$, "
here += (
    "where $g$ is not defined."
    if example.estimate is None
    else rf"so $\hat\gamma = g({p_hat}) = {tex(example.estimate)}$."
)
lesson.theorem(
    "The invariance theorem",
    "Let $\\hat\\theta$ be an MLE of a parameter $\\theta$, such as the coin's $p$, and $g$ any "
    "function defined at $\\hat\\theta$. Give each value $\\gamma$ of $g$ the *induced likelihood*"
    r"$$M(\gamma) = \sup\{L(\theta) : g(\theta) = \gamma\}$$"
    "where sup means the highest value, reached or only approached. "
    "Then $g(\\hat\\theta)$ maximises $M$, and we call it an "
    "MLE of $\\gamma$. The function need be neither one-to-one nor continuous.",
    [
        Step(
            "No γ can beat the best θ.",
            r"$$M(\gamma) \le \sup_\theta L(\theta) = L(\hat\theta) \quad\text{for every } "
            r"\gamma$$",
            "$M(\\gamma)$ looks at only some values of $\\theta$, and $\\hat\\theta$ is the best "
            "of them all.",
        ),
        Step(
            "One γ does as well as the best θ.",
            r"$$M(g(\hat\theta)) \ge L(\hat\theta)$$",
            "$\\hat\\theta$ is itself a *preimage* of $g(\\hat\\theta)$: one of the values that "
            "$g$ sends there.",
        ),
        Step(
            "So that γ is best.",
            rf"$$M(\gamma) \le L(\hat\theta) \le M(g(\hat\theta))$${here}",
            "chain steps 1 and 2. Neither needed $g$ to be one-to-one or continuous.",
        ),
    ],
    breaks="Drop *an MLE exists*, and there is nothing to put into $g$. Drop *defined at "
    "$\\hat\\theta$*, and step 2 fails: in the threshold example with no negative values, "
    "$\\hat\\theta = 0$, but $-\\Phi^{-1}(0)$ is no real number.",
)

p = example.p_hat if 0 < successes < trials else 0.3
variance = FUNCTIONS["variance"]
lesson.slips(
    (
        "“$\\hat p$ is unbiased, so $g(\\hat p)$ is unbiased too.”",
        "*Unbiased* means right on average. Maximising carries over to $g$, but averaging does "
        f"not. If $p = {tex(p)}$, the true variance $p(1-p)$ is {plain(float(variance.g(p)))}. "
        f"Over all samples of $n = {trials}$, its MLE "
        f"$\\hat p(1-\\hat p)$ averages {plain(expected_estimate(variance, p, trials))}, which is "
        "$(n-1)/n$ of that.",
    )
)
lesson.scripts(*invariance_scripts(example))

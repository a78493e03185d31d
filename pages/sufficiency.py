"""A sufficient statistic fixes the shape of the likelihood, and so the MLE."""

from mle_core.lessons.sufficiency import LESSON
from mle_core.lessons.sufficiency.scripts import sufficiency_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
key, example = settings.model, settings.example()

lesson.predict(
    "Two samples from a normal with $\\sigma = 1$ have the same size and the same mean. One is "
    "tightly bunched and one widely spread. Which has the sharper peak in $\\mu$?",
    ["The bunched one.", "The spread one.", "Neither."],
    right=2,
    why="Spreading the values lowers the whole curve without bending it. With $\\sigma$ known, "
    "$\\ell'' = -n$ whatever the data. With the normal model, pull two values of B apart and "
    "watch the right-hand plot.",
)

lesson.theorem(
    "The MLE and a sufficient statistic",
    "Suppose that for every $\\theta$ and every sample $x$ the likelihood factorises as"
    r"$$L(\theta) = g(\theta, T(x))\,h(x)$$"
    "where $g$ sees the data only through $T$, and $h$ is free of $\\theta$ and positive on the "
    "samples that can occur. This is what it takes for $T$ to be sufficient. "
    "If the MLE is unique, it is a function of $T$. If there are several, one can be chosen that "
    "is.",
    [
        Step(
            "Take logarithms.",
            r"$$\ell(\theta) = \ln g(\theta, T(x)) + \ln h(x)$$",
            "the logarithm turns a product into a sum.",
        ),
        Step(
            "Samples with the same T have curves that differ by a constant.",
            "If $T(x) = T(y)$, then at every $\\theta$,"
            r"$$\ell_y(\theta) = \ell_x(\theta) + \ln h(y) - \ln h(x)$$"
            "That constant is the gap in the middle plot.",
            "the $g$ terms are equal, and $h$ does not involve $\\theta$.",
        ),
        Step(
            "So they have the same set of maximisers.",
            "That set is a function of $T$. If it holds just one point, so is the MLE.",
            "sliding a curve up or down does not move its top sideways.",
        ),
        Step(
            "If the set is larger, choose by a rule that looks only at the set.",
            "The midpoint of an interval of MLEs is one such choice.",
            "the choice then depends on the data only through the set, and so only through $T$.",
        ),
    ],
    breaks="Drop *the factorisation*, and step 2 fails: Cauchy samples with equal means can have "
    "different curves and different MLEs. Drop *unique*, and a rule may use more of the data than "
    "$T$ to choose among the maximisers.",
)

factorisations = {
    "normal": r"$$L = \underbrace{e^{\mu T - n\mu^2/2}}_{g}\ "
    r"\underbrace{(2\pi)^{-n/2}\,e^{-\sum x_i^2/2}}_{h}$$Here $T = \sum x_i$.",
    "poisson": r"$$L = \underbrace{\lambda^T e^{-n\lambda}}_{g}\ "
    r"\underbrace{1 / \textstyle\prod x_i!}_{h}$$Here $T = \sum x_i$.",
    "exponential": r"$$L = \underbrace{\beta^{-n} e^{-T/\beta}}_{g} \cdot \underbrace{1}_{h}$$"
    r"Here $T = \sum x_i$.",
    "cauchy": r"$$L = \frac{1}{\pi^n \prod \left(1 + (x_i-\theta)^2\right)}$$"
    "The denominator is a polynomial in $\\theta$ whose complex roots are $x_i \\pm \\sqrt{-1}$. "
    "So the curve's shape gives back every value, and a sufficient $T$ can forget only their "
    "order.",
    "window": r"$$L = \underbrace{\mathbf{1}\{{\max} - \tfrac12 \le \theta \le {\min} + "
    r"\tfrac12\}}_{g} \cdot \underbrace{1}_{h}$$"
    "Here $\\mathbf{1}\\{\\cdot\\}$ is 1 if its condition holds and 0 if not, and $T = (\\min, "
    "\\max)$.",
}
lesson.prose(f"## This model's likelihood\n\n{factorisations[key]}")
lesson.slips(
    (
        "“Every MLE is a function of the sufficient statistic.”",
        "Not if there are several. For the uniform on $[\\theta-\\frac12, \\theta+\\frac12]$, data "
        "0.2, 0.5, 0.9 make every $\\theta$ in $[0.4, 0.7]$ an MLE, so $0.4 + 0.3\\cos^2 x_1$ is "
        "one. Reverse the data and it moves from 0.688 to 0.516, though $T$ stays the same.",
    ),
    (
        "“The mean says all there is to know about a centre.”",
        "Sufficiency belongs to a model. The mean is sufficient for a normal centre with "
        "$\\sigma$ known, and not for a Cauchy one.",
    ),
)
lesson.scripts(*sufficiency_scripts(example, lesson.positions(LESSON, settings)))

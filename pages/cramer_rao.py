"""An unbiased estimator that attains the Cramér–Rao bound is the MLE."""

from mle_core.lessons.cramer_rao import LESSON
from mle_core.lessons.cramer_rao.bound import EXAMPLES
from mle_core.lessons.cramer_rao.scripts import bound_scripts
from pages.parts import lesson
from pages.parts.lesson import Step

settings = lesson.opened(LESSON)
example = EXAMPLES[settings.model]

lesson.predict(
    "For exponential lifetimes, $\\bar x$ attains the bound for the mean $\\beta$. Does $1/\\bar "
    "x$ attain it for the rate $\\lambda = 1/\\beta$?",
    ["Yes, by invariance.", "No, but another unbiased estimator does.", "No, and none does."],
    right=2,
    why="Invariance makes $1/\\bar x$ the MLE, but it is biased. Score ÷ information is "
    "$\\lambda - \\lambda^2\\bar x$, which is curved, so by the theorems below no unbiased "
    "estimator attains the bound at every $\\lambda$.",
)

lesson.prose(
    "## Regular models\n\nWrite $S = \\ell'(\\theta)$ for the score, and $E$ for an average "
    "over all the samples that $\\theta$ could give. The *Fisher information* in the whole sample "
    "is $I(\\theta) = E[S^2]$. It is also minus the average curvature, "
    "$-E[\\ell''(\\theta)]$, if the model meets these *regularity conditions*.\n\n"
    "- $\\theta$ ranges over an open interval, and the possible samples do not depend on it.\n"
    "- $\\ell$ is twice differentiable, and $I(\\theta)$ is positive, finite and continuous.\n"
    "- We may differentiate $\\int L\\,dx$ twice, and $\\int \\hat\\theta L\\,dx$ once, under "
    "the integral sign. For counts, read sums for integrals.\n\n"
    "For the model on screen, the score is $I$ times the step that the arrow takes:"
    f"$$S = {example.factorised}$$"
)
lesson.theorem(
    "The Cramér–Rao bound",
    "Under the regularity conditions, let $\\hat\\theta$ be any *unbiased* estimator: "
    "$E\\,\\hat\\theta = \\theta$ at every $\\theta$. Then"
    r"$$\operatorname{Var}\hat\theta \ge 1/I(\theta)$$"
    "with equality exactly when $S = I(\\theta)(\\hat\\theta - \\theta)$ with probability 1.",
    [
        Step(
            "The score averages zero.",
            r"$$E[S] = \int \frac{\partial L}{\partial\theta}\,dx = \frac{d}{d\theta}\,1 = 0$$",
            "$S \\cdot L = \\partial L/\\partial\\theta$, and a density integrates to 1 at every "
            "$\\theta$.",
        ),
        Step(
            "The estimator's error moves with the score.",
            r"$$E[(\hat\theta - \theta)\,S] = \int \hat\theta\,\frac{\partial L}{\partial\theta}"
            r"\,dx = \frac{d}{d\theta}\,\theta = 1$$",
            "differentiate $E\\,\\hat\\theta = \\theta$. By step 1, subtracting $\\theta$ changes "
            "nothing.",
        ),
        Step(
            "Square the difference between the error and S/I.",
            r"$$0 \le E\left[\left(\hat\theta - \theta - \frac{S}{I}\right)^2\right] = "
            r"\operatorname{Var}\hat\theta - \frac{2}{I} + \frac{1}{I}$$"
            "That is the bound, and it is an equality exactly when the difference is 0.",
            "expand the square, then use step 2 and $E[S^2] = I$.",
        ),
    ],
    breaks="Drop *regular*, and step 1 fails: the uniform on $[0, \\theta]$ has $S = -n/\\theta$, "
    "which cannot average zero. So $I = E[S^2] = n^2/\\theta^2$, which is not $n$ times one "
    "observation's information. An unbiased estimator has variance $\\frac{\\theta^2}{n(n+2)}$, "
    "below $1/I = \\theta^2/n^2$.\n\nDrop *unbiased*, and step 2 fails: the variance of the "
    "normal's MLE $\\hat\\sigma^2$ is only $(n-1)/n$ times the bound.",
)
lesson.theorem(
    "An estimator that attains the bound is the MLE",
    "Under the regularity conditions, let an unbiased $\\hat\\theta$ attain the bound at every "
    "$\\theta$. Then the score is $k(\\theta)(\\hat\\theta - \\theta)$, where the factor "
    "$k(\\theta)$ is the information $I(\\theta)$ itself. Whenever $\\hat\\theta$ lies inside the "
    "parameter space, it is the only root of the score, and it is the MLE.",
    [
        Step(
            "The score is a factor k(θ) times a straight line, and k is the information I.",
            r"$$\ell'(\theta) = k(\theta)\,(\hat\theta - \theta) \quad\text{at every } \theta$$"
            "So score ÷ $k(\\theta)$ is the straight line in the right-hand plot of the score.",
            "this is the case of equality above. No factor but the information will do, since "
            "$I = E[S^2] = k\\,E[(\\hat\\theta-\\theta)S] = k$.",
        ),
        Step(
            "It has one root.",
            "$\\ell'(\\theta) = 0$ only at $\\theta = \\hat\\theta$.",
            "$k$ is the information, which is positive, so only the other factor can vanish.",
        ),
        Step(
            "The root is a peak.",
            r"$$\ell''(\hat\theta) = \lim_{\theta\to\hat\theta} "
            r"\frac{\ell'(\theta)}{\theta-\hat\theta} = -k(\hat\theta) < 0$$",
            "by step 1 the ratio is $-k(\\theta)$, and $k$ is continuous.",
        ),
        Step(
            "The peak is the global maximum.",
            "$\\ell$ rises all the way up to $\\hat\\theta$ and falls all the way after it.",
            "the score has the sign of $\\hat\\theta - \\theta$.",
        ),
    ],
    breaks="Drop *inside the parameter space*, and there is no root: all-zero Poisson data have "
    "$\\bar x = 0$ and a score of $-n$ at every $\\lambda > 0$. Drop *at every $\\theta$*, and "
    "step 1 holds at one point only, which says nothing of the curve.",
)
lesson.slips(
    (
        "“No estimator can have a variance below the bound.”",
        "The bound is for unbiased estimators in regular models. Always answering 7 has variance "
        "0.",
    ),
    (
        "“The MLE attains the bound.”",
        "The theorem runs the other way. The MLE of an exponential rate has variance "
        "$n^2\\lambda^2/((n-1)^2(n-2))$, above the bound $\\lambda^2/n$ at every $n > 2$.",
    ),
)
lesson.scripts(*bound_scripts(settings))

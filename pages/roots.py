"""The likelihood equation: what a root of the score is, and what it takes to prove it best."""

from mle_core.formatting import plain
from mle_core.lessons.roots import LESSON
from mle_core.lessons.roots.scripts import roots_scripts
from mle_core.lessons.roots.survey import LINES
from pages.parts import lesson
from pages.parts.lesson import Step
from pages.parts.tables import markdown_table

settings = lesson.opened(LESSON)
key, (survey, _) = settings.model, settings.surveyed()

statements = (
    "An interior maximum is a root",
    "Curving down makes a root a local maximum",
    "If ℓ is concave, a root is a global maximum",
    "On an interval, a lone peak is the global maximum",
)
ticks = (
    f"1. **{name}.** {':green[✓ Applies.]' if check.applies else ':red[✗ Does not apply.]'}  \n   "
    + lesson.literal(check.detail)
    for name, check in zip(statements, survey.checks, strict=True)
)
rows = (
    [
        survey.place(root, 7),
        plain(root.loglik, 8),
        ", ".join(plain(value, 7) for value in root.eigenvalues),
        f"{root.kind}{', **highest**' * (root in survey.best)}",
    ]
    for root in survey.roots
)
curvature_heading = "ℓ″" if key in LINES else "Eigenvalues of H"
table = markdown_table([f"Root {survey.symbol}", "ℓ", curvature_heading, "Kind"], rows, ">>><")
lesson.prose(
    "## What is proved here\n\nFour statements, each proved below, link roots to maxima. "
    "*Interior* means not on the edge of the allowed values. *Concave* means that $\\ell$ never "
    "curves up. $H$ is the Hessian, the matrix of second derivatives of $\\ell$.\n\n"
    + "\n".join(ticks)
    + f"\n\n**{survey.conclusion.headline}.** {survey.conclusion.detail}\n\n"
    + (table if survey.roots else "")
)

lesson.predict(
    "A smooth ℓ has exactly one root, and it curves down there in every direction. Must that root "
    "be the MLE?",
    [
        "Always.",
        "With one parameter on an interval, but not always with two.",
        "Not even with one.",
    ],
    right=1,
    why="On a line, the way to higher ground leads through a valley floor, which is a second root. "
    "In a plane the valley can slope away sideways for ever. Try “the only root is not the top”.",
)

lesson.theorem(
    f"1. {statements[0]}",
    "If $\\ell$ has a maximum at an interior point $\\hat\\theta$ of the parameter space and is "
    "differentiable there, then $\\ell'(\\hat\\theta) = 0$.",
    [
        Step(
            "A step to the right cannot go up.",
            r"$$\frac{\ell(\hat\theta+h)-\ell(\hat\theta)}{h} \le 0 \quad\text{for small } h > 0$$",
            "$\\hat\\theta$ is a maximum, and being interior leaves room to take the step.",
        ),
        Step(
            "Nor can a step to the left.",
            "For small $h < 0$ the same ratio is at least 0.",
            "the top of the fraction is still at most 0, and now the bottom is negative.",
        ),
        Step(
            "So the slope is zero.",
            "Both ratios tend to $\\ell'(\\hat\\theta)$, which is thus $\\le 0$ and $\\ge 0$. With "
            "several parameters, take each in turn.",
            "differentiable means that the two sides have the same limit.",
        ),
    ],
    breaks="Drop *differentiable*, and the uniform's MLE sits on a corner, while the score has no "
    "root. Drop *interior*, and a coin with no successes has $\\hat p = 0$, with slope $-n$. Nor "
    "does it run backwards: a root may be a maximum, a minimum or a saddle.",
)
lesson.theorem(
    f"2. {statements[1]}",
    "Let $\\ell$ have continuous second derivatives near a root $\\theta_0$. If "
    "$\\ell''(\\theta_0) < 0$, or with several parameters $H$ is *negative definite* there (every "
    "eigenvalue is below 0), then $\\theta_0$ is a strict local maximum.",
    [
        Step(
            "Expand about the root.",
            r"For some $\xi$ between $\theta_0$ and $\theta_0+h$,"
            r"$$\ell(\theta_0+h) = \ell(\theta_0) + \tfrac12\,\ell''(\xi)\,h^2$$",
            "Taylor's theorem with remainder. The term in $h$ is missing because the score is 0.",
        ),
        Step(
            "Close to the root, the last term is negative.",
            "For small $h \\ne 0$, $\\ell''(\\xi) < 0$, so $\\ell(\\theta_0+h) < "
            "\\ell(\\theta_0)$. With several parameters the term is $\\tfrac12 h^\\top H(\\xi)\\,h "
            "< 0$.",
            "a continuous function that is negative at a point is negative near it. So is the "
            "largest eigenvalue.",
        ),
    ],
    breaks="The condition is sufficient, not necessary: Cauchy data −1, 1 have $\\ell'' = 0$ at "
    "the MLE. And the conclusion is only local: in the seven-root example, four roots pass this "
    "test.",
)
lesson.theorem(
    f"3. {statements[2]}",
    "Let the parameter space be an interval, with $\\ell'' \\le 0$ on the whole of it. Then every "
    "root $\\theta_0$ of the score is a global maximum.",
    [
        Step(
            "Expand from the root to any other point.",
            r"For some $\xi$ between $\theta_0$ and $\theta$,"
            r"$$\ell(\theta) = \ell(\theta_0) + \tfrac12\,\ell''(\xi)\,(\theta-\theta_0)^2$$",
            "Taylor's theorem with remainder is exact however far away $\\theta$ is, provided that "
            "the interval holds every point in between.",
        ),
        Step(
            "The last term is never positive.",
            "So $\\ell(\\theta) \\le \\ell(\\theta_0)$ for every $\\theta$.",
            "we do not know where $\\xi$ is, but $\\ell'' \\le 0$ everywhere.",
        ),
    ],
    breaks="Drop *the whole of it*, and $\\xi$ may fall where $\\ell$ curves up, as between two "
    "Cauchy peaks. Concavity does not promise a root, either: $n$ Poisson counts that are all 0 "
    "have $\\ell = -n\\lambda$, which only falls as their mean $\\lambda$ grows.",
)
lesson.theorem(
    f"4. {statements[3]}",
    "Let $\\ell$ be differentiable on an interval parameter space. If the score has exactly one "
    "root $\\theta_0$, which is interior and has $\\ell''(\\theta_0) < 0$, then $\\theta_0$ is the "
    "only global maximum.",
    [
        Step(
            "Suppose that another point is at least as high.",
            "Call it $\\theta_1$, so $\\ell(\\theta_1) \\ge \\ell(\\theta_0)$.",
            "we look for a contradiction.",
        ),
        Step(
            "On the way there, ℓ dips.",
            "Just beside $\\theta_0$, $\\ell$ is below $\\ell(\\theta_0)$, and so below both ends.",
            "the score is 0 at $\\theta_0$ and falling, so $\\ell$ slopes down on either side.",
        ),
        Step(
            "The bottom of the dip is a second root.",
            "$\\ell$ has a lowest point strictly between $\\theta_0$ and $\\theta_1$, and the "
            "score is 0 there. But there is only one root, so no such $\\theta_1$ exists.",
            "a continuous function on a closed interval has a minimum. Apply statement 1 to "
            "$-\\ell$.",
        ),
    ],
    breaks="Drop *interval*, and step 3 fails: the lowest point of a walk across a plane need not "
    "be level sideways. For one success with $\\ln\\frac{p}{1-p} = -a^2 - b^2(1+a)^3$, the "
    "slope in $b$ is zero only if $b = 0$ or $a = -1$, and then the slope in $a$ is zero only at "
    "$(0, 0)$. There both eigenvalues are −1, and $p = \\tfrac12$. Yet at $(-3, 2)$, $p$ "
    "is almost 1.",
)
lesson.slips(
    (
        "“I solved score = 0, so I have the MLE.”",
        "For Cauchy data −5, 5 the median solves it, and is a minimum.",
    ),
    (
        "“The optimiser converged and ℓ″ < 0, so I have the MLE.”",
        "That proves a local maximum. On Cauchy data −8, −7.5, 0, 6, 12 with scale 1, "
        "`scipy.stats.cauchy.fit` stops at the peak beside the median. The peak on the far left is "
        "about four times as likely.",
    ),
)
lesson.scripts(*roots_scripts(survey))

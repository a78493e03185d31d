"""A 2×2 covariance matrix, found by a numerical search inside the positive-definite cone."""

import math
from collections.abc import Sequence

from mle_core.formatting import in_words, plain, tex, tex_matrix
from mle_core.lessons.covariance import LESSON
from mle_core.lessons.covariance.cloud import EXAMPLE, ONE_ROW, Cloud, quadratic_form
from mle_core.lessons.covariance.cone import Trail, matrix
from mle_core.lessons.covariance.scripts import covariance_scripts
from mle_core.numerics.arrays import Array
from pages.parts import lesson
from pages.parts.lesson import Step

_IDENTITY = (1.0, 0.0, 1.0)


def _typeset(rows: Array) -> str:
    return tex_matrix(rows, 5)


def _listed(values: Sequence[float] | Array) -> str:
    return in_words([plain(value) for value in values])


def _one_row() -> Step:
    sigma, row = ONE_ROW
    inverse, distance = quadratic_form(sigma, row)
    return Step(
        "Begin with one row of the data.",
        "Subtract the mean from a row, and write what is left as a column $y$. Its density falls "
        "as $y^\\top\\Sigma^{-1}y$ grows: its squared distance in units of the ellipse (the "
        "*Mahalanobis* distance). Here is a separate example to check with a calculator."
        rf"$$\Sigma = {_typeset(sigma)}$$$$y = {_typeset(row[:, None])}$$"
        rf"$$\Sigma^{{-1}} = {_typeset(inverse)}$$$$y^\top\Sigma^{{-1}}y = "
        rf"{tex(distance, 5)}$$",
    )


_CONE = Step(
    "Not every matrix is possible.",
    r"$$\Sigma = \begin{pmatrix}\sigma_{11}&\sigma_{12}\\ \sigma_{12}&\sigma_{22}\end{pmatrix}$$"
    "It must be *positive definite*: $\\sigma_{11} > 0$, and the determinant $\\det\\Sigma = "
    "\\sigma_{11}\\sigma_{22} - \\sigma_{12}^2 > 0$. These matrices fill a cone, on whose *wall* "
    "the determinant is 0.",
)
_LOG_CHOLESKY = Step(
    "Or remove the wall.",
    "Write $\\Sigma = LL^\\top$. This $L$ is no likelihood but the *Cholesky factor*: a matrix "
    "that is positive on its diagonal and 0 above it. Then "
    "search over $(\\ln L_{11}, L_{21}, \\ln L_{22})$. In these *log-Cholesky* coordinates every "
    "point is a valid $\\Sigma$, and the peak is the same matrix.",
)


def _steps(cloud: Cloud, trail: Trail | None) -> list[Step]:
    result, n = cloud.result, cloud.size
    mean = (
        "known to be zero" if cloud.centered else "best at the average row, whatever $\\Sigma$ is"
    )
    objective = Step(
        "Add up the rows.",
        f"The mean is {mean}, so measure the $n = {n}$ rows $y_i$ from there. Optimisers minimise, "
        "so hand over $-2\\ell$, where $\\ell$ is the log-likelihood and $p = 2$ counts the "
        "columns. The same formula serves for any $p$."
        r"$$-2\ell = np\ln 2\pi + n\ln\det\Sigma + \sum_i y_i^\top\Sigma^{-1}y_i$$"
        "At the *identity* matrix $I$, with variances 1 and covariance 0, this is "
        f"{plain(cloud.objective(_IDENTITY), 7)}.",
    )
    if result.eigenvalues is None or not result.standard_errors:
        line = "line through the origin" if cloud.centered else "line"
        flat = Step(
            f"These rows lie on a {line}.",
            "Squeeze the ellipse onto that line. Then $\\det\\Sigma \\to 0$ while every distance "
            "stays bounded, so $-2\\ell \\to -\\infty$. No $\\Sigma$ is best. An estimate needs "
            f"rows that no single {line} holds.",
        )
        return [_CONE, _one_row(), objective, flat]
    found = "The search above cannot start. Give it a start inside the cone."
    if trail:
        found = (
            f"SciPy's BFGS method knows nothing of that formula. After {trail.evaluations} "
            f"evaluations it stopped at$${_typeset(matrix(trail.end))}, \\quad -2\\ell = "
            f"{tex(cloud.objective(trail.end), 7)}$$"
        )
        if not cloud.reached_by(trail):
            found += "That is not quite the maximum: these rows are too nearly on a line."
    return [
        _CONE,
        _one_row(),
        objective,
        Step(
            "This time there is a formula to check against.",
            "The maximum-likelihood estimate averages the products with divisor $n$."
            + (" It is $(n-1)/n$ times the usual sample covariance." if not cloud.centered else "")
            + rf"$$\hat\Sigma = \frac1n\sum_i y_iy_i^\top = {_typeset(matrix(cloud.scatter))}$$"
            r"There $-2\ell = np(1+\ln 2\pi) + n\ln\det\hat\Sigma = "
            f"{tex(cloud.objective(cloud.scatter), 7)}$.",
        ),
        Step("Check it with a numerical search.", found),
        Step(
            "No other Σ does better.",
            "Let $\\lambda_j$ be the eigenvalues of $\\Sigma^{-1}\\hat\\Sigma$. The squared "
            "distances add up to $n\\sum_j\\lambda_j$, and $\\det\\hat\\Sigma/\\det\\Sigma$ is "
            "the product of the $\\lambda_j$. So with $\\psi(t) = t - 1 - \\ln t$, which is never "
            "negative,"
            r"$$-2\ell(\Sigma) + 2\ell(\hat\Sigma) = n\sum_j\psi(\lambda_j) \ge 0$$"
            f"At the identity, that excess is {plain(cloud.excess_at_identity, 7)}.",
        ),
        Step(
            "Two kinds of eigenvalue.",
            "The *Hessian* holds the second derivatives of $\\ell$ in $(\\sigma_{11}, "
            "\\sigma_{12}, "
            f"\\sigma_{{22}})$. Its eigenvalues, {_listed(result.eigenvalues)}, say how sharp the "
            "peak is. Invert minus the Hessian and take square roots along the diagonal to get "
            "the standard errors, "
            f"{_listed(list(result.standard_errors.values()))}.\n\n$\\hat\\Sigma$ has eigenvalues "
            f"of its own, {_listed(cloud.ellipse_eigenvalues)}. They describe the data: their "
            "square roots are the ellipse's semi-axes at Mahalanobis distance 1.",
        ),
        _LOG_CHOLESKY,
    ]


def _slips(cloud: Cloud) -> list[tuple[str, str]]:
    positive = (
        "“Σ is valid if its determinant is positive.”",
        "$\\Sigma = -I$ passes, and the formula for $-2\\ell$ then gives "
        f"{plain(cloud.unchecked_at_minus_identity)} for two negative variances. Test whether a "
        "Cholesky factor exists instead.",
    )
    errors = cloud.result.standard_errors
    if not errors:
        return [positive]
    determinant, least = cloud.rescaled(1e-4)
    variance = cloud.sample.values[:, 0].var()
    # Rounding spoils the answer only if the shift dwarfs the column's own spread.
    power = 9 + round(math.log10(variance or 1) / 2)
    return [
        positive,
        (
            "“Refuse any determinant below a fixed floor.”",
            f"Multiply these data by 0.0001 and the best determinant is {plain(determinant, 2)}, "
            f"with a perfectly good $-2\\ell$ of {plain(least, 7)}. A floor depends on the units.",
        ),
        (
            "“Variance is the mean square minus the squared mean.”",
            f"True on paper. Add $10^{{{power}}}$ to the first column and a computer gets "
            f"{plain(cloud.variance_by_squaring_first(10.0**power))} that way, where subtracting "
            f"the mean first gives {plain(variance)}.",
        ),
        (
            "“Invert the optimiser's Hessian for the variances.”",
            "That Hessian belongs to $-2\\ell$, so double its inverse. Without the 2, the standard "
            f"error of $\\hat\\sigma_{{11}}$ comes out as "
            f"{plain(errors['sigma11'] / math.sqrt(2), 3)}, not {plain(errors['sigma11'], 3)}.",
        ),
        (
            "“The identity is always a safe start.”",
            "It is valid, but its size ignores the units. With the opening data × 100, R's `nlm` "
            "fails from there. Start from the columns' variances.",
        ),
    ]


settings = lesson.opened(LESSON)
cloud = settings.cloud()
trail = settings.trail()

lesson.predict(
    "Both variances are 1. Which covariances are allowed?",
    ["Any number.", "Any positive number.", "Only those strictly between −1 and 1."],
    right=2,
    why="Σ must be *positive definite*: $\\sigma_{11} > 0$ and $\\sigma_{12}^2 < "
    "\\sigma_{11}\\sigma_{22}$. Those matrices fill a cone. On its wall the ellipse is squashed "
    "to a line.",
)
lesson.derivation(_steps(cloud, trail))
lesson.slips(*_slips(cloud))
lesson.scripts(*covariance_scripts(cloud, settings.view.log_cholesky))
lesson.credit(f"The opening data: {EXAMPLE.credit}.")

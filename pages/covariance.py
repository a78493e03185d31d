"""A 2×2 covariance matrix, found by a numerical search inside the positive-definite cone."""

from mle_core.lessons.covariance import LESSON
from mle_core.lessons.covariance.cloud import EXAMPLE
from mle_core.lessons.covariance.scripts import covariance_scripts
from pages.parts import covariance_text, lesson

settings = lesson.opened(LESSON)
cloud = settings.cloud()
trail = settings.trail(cloud)

lesson.predict(
    "Both variances are 1. Which covariances are allowed?",
    ["Any number.", "Any positive number.", "Only those strictly between −1 and 1."],
    right=2,
    why="Σ must be *positive definite*: $\\sigma_{11} > 0$ and $\\sigma_{12}^2 < "
    "\\sigma_{11}\\sigma_{22}$. Those matrices fill a cone. On its wall the ellipse is squashed "
    "to a line.",
)
lesson.derivation(covariance_text.steps(cloud, trail))
lesson.slips(*covariance_text.slips(cloud))
lesson.scripts(*covariance_scripts(cloud, settings.view.log_cholesky))
lesson.credit(f"The opening data: {EXAMPLE.credit}.")

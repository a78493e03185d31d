"""How a family is written in SciPy and in R, for scripts that reproduce a fit."""

from typing import NamedTuple

Code = tuple[str, str]  # Python, then R
SAMPLE_MEAN = ("x.mean()", "mean(x)")


class Estimator(NamedTuple):
    """The MLE of one parameter, as expressions in the sample `x` and a value `t` of it."""

    parameter: str
    inverse_information: str  # in one observation; the same in both languages
    estimate: Code
    profile_log_density: Code


class Spelling(NamedTuple):
    """Expressions in `x` and the parameters' names. The Python assumes `np` and `stats`."""

    python_log_density: str
    python_log_survival: str
    r_log_density: str
    r_log_survival: str
    draw: Code | None = None  # `n` values, with {0}, {1}… for the parameters and NumPy's `rng`
    estimator: Estimator | None = None


def spell(
    scipy: str,
    r: str,
    *,
    discrete: bool = False,
    draw: Code | None = None,
    estimator: Estimator | None = None,
) -> Spelling:
    """From a frozen `scipy.stats` distribution, and an R call without its leading d or p."""
    call = r.removesuffix(")")
    return Spelling(
        f"stats.{scipy}.{'logpmf' if discrete else 'logpdf'}(x)",
        f"stats.{scipy}.logsf(x)",
        f"d{call}, log = TRUE)",
        f"p{call}, lower.tail = FALSE, log.p = TRUE)",
        draw,
        estimator,
    )

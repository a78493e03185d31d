"""How a family is written in SciPy and in R, for scripts that reproduce a fit."""

from typing import NamedTuple


class Spelling(NamedTuple):
    """Expressions in `x` and the parameters' names. The Python assumes `np` and `stats`."""

    python_log_density: str
    python_log_survival: str
    r_log_density: str
    r_log_survival: str


def spell(scipy: str, r: str, *, discrete: bool = False) -> Spelling:
    """From a frozen `scipy.stats` distribution, and an R call without its leading d or p."""
    call = r.removesuffix(")")
    return Spelling(
        f"stats.{scipy}.{'logpmf' if discrete else 'logpdf'}(x)",
        f"stats.{scipy}.logsf(x)",
        f"d{call}, log = TRUE)",
        f"p{call}, lower.tail = FALSE, log.p = TRUE)",
    )

"""How a family is written in SciPy and in R, for scripts that reproduce a fit."""

from typing import NamedTuple

PythonAndR = tuple[str, str]  # Python, then R


class Spelling(NamedTuple):
    """Expressions in `x` and the parameters' names. The Python assumes `np` and `stats`."""

    log_density: PythonAndR
    log_survival: PythonAndR
    quantile: PythonAndR | None = None  # in `u`


def spell(scipy: str, r: str, *, discrete: bool = False) -> Spelling:
    """From a frozen `scipy.stats` distribution, and an R call without its leading d, p or q."""
    # Freezing a distribution takes ten times as long as using it.
    family, _, arguments = f"stats.{scipy}".partition("(")
    call = r.removesuffix(")")
    return Spelling(
        (f"{family}.{'logpmf' if discrete else 'logpdf'}(x, {arguments}", f"d{call}, log = TRUE)"),
        (f"{family}.logsf(x, {arguments}", f"p{call}, lower.tail = FALSE, log.p = TRUE)"),
        (f"{family}.ppf(u, {arguments}", f"q{r.replace('(x,', '(u,')}") if "(x," in r else None,
    )

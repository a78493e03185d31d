"""Python and R that check a regression, using SciPy or base R alone."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from mle_core.fitting import FitResult
from mle_core.models.families.counts import spell_binomial
from mle_core.models.regression import Regression
from mle_core.numerics.arrays import Array
from mle_core.scripts.any_fit import DATA_FILE, is_too_long
from mle_core.scripts.templates import PYTHON, Language, R
from mle_core.scripts.writing import Scripts, comment, listed
from mle_core.search.newton import ascend
from mle_core.search.profile import profile

_MOVES = "# Steps in which the columns are uncorrelated, so that a long ridge does no harm."
_CLIMB = "# Climb from rough values. The observed information is minus the Hessian at the top."
_TEST = "# The likelihood-ratio test: climb again, with the dropped columns' coefficients at 0."


class _Words(NamedTuple):
    """What a regression's script needs beyond a `Language`."""

    language: Language
    first: int
    design: str
    loglik: str
    exposure: str
    intervals: str
    climb: str
    regular: str
    test: str
    evaluate: str


_PYTHON = _Words(
    PYTHON,
    0,
    design="design = np.column_stack([np.ones(len({rows})), {columns}])",
    loglik="""
def loglik(theta):
    eta = design @ theta[:{count}]{exposure}
    {parameters}
    {terms}
    return np.sum({weighted})
""",
    exposure=" + np.log(exposure)",
    intervals="""exact = lower == upper

    def survival(x):
        return np.exp({survival})

    x = np.where(exact, lower, 1)
    terms = np.where(exact, {density}, np.log(survival(lower) - survival(upper) + exact))""",
    climb=f"""def climb(start, free):
    {_MOVES}
    slopes = [i for i in free if i < {{count}}]
    moves = {{step}} * np.eye(len(start))[:, free]
    moves[slopes, : len(slopes)] = {{unit}} * np.linalg.inv(np.linalg.qr(design[:, slopes], "r"))

    def drop(z):
        return -loglik(start + moves @ z)

    z = np.zeros(len(free))
    if free:
        z = optimize.minimize(drop, z, jac="3-point", tol=1e-8).x
    return start + moves @ z, moves
""",
    regular=f"""{_CLIMB}
free = {{free}}
estimate, moves = climb({{start}}, free)


def bend(u, v):
    heights = [loglik(estimate + move / 10) for move in (u + v, u - v, v - u, -u - v)]
    return 25 * np.dot(heights, [-1, 1, 1, -1])


information = np.array([[bend(u, v) for u in moves.T] for v in moves.T])
errors = np.sqrt(np.sum(moves @ np.linalg.inv(information) * moves, axis=1))
for i in free:
    print(names[i], estimate[i], "standard error", errors[i])
print("loglik", loglik(estimate))""",
    test=f"""{_TEST}
smaller, _ = climb({{start}}, {{free}})
statistic = 2 * (loglik(estimate) - loglik(smaller))
print("statistic", statistic, "p-value", stats.chi2.sf(statistic, {{df}}))""",
    evaluate="""points = [
    {points}
]
for point in np.array(points, dtype=float):
    print("loglik", loglik(point), "at", dict(zip(names, point.tolist())))""",
)
_R = _Words(
    R,
    1,
    design="design <- cbind(rep(1, length({rows})), {columns})",
    loglik="""loglik <- function(theta) {{
  eta <- c(design %*% theta[1:{count}]){exposure}
  {parameters}
  {terms}
  sum({weighted})
}}
options(digits = 15)""",
    exposure=" + log(exposure)",
    intervals="""exact <- lower == upper
  survival <- function(x) exp({survival})
  x <- ifelse(exact, lower, 1)
  terms <- ifelse(exact, {density}, log(survival(lower) - survival(upper)))""",
    climb=f"""climb <- function(start, free) {{{{
  if (!length(free)) return(list(theta = start))
  {_MOVES}
  slopes <- free[free <= {{count}}]
  moves <- {{step}} * diag(length(start))[, free, drop = FALSE]
  if (length(slopes)) {{{{
    root <- qr.R(qr(design[, slopes, drop = FALSE], tol = 0))
    moves[slopes, seq_along(slopes)] <- {{unit}} * backsolve(root, diag(length(slopes)))
  }}}}
  drop <- function(z) -loglik(start + c(moves %*% z))
  control <- list(reltol = 1e-15, maxit = 1000, ndeps = rep(0.1, length(free)))
  top <- optim(0 * free, drop, method = "BFGS", control = control, hessian = TRUE)
  list(theta = start + c(moves %*% top$par), moves = moves, information = top$hessian)
}}}}""",
    regular=f"""{_CLIMB}
free <- {{free}}
top <- climb({{start}}, free)
estimate <- top$theta
errors <- sqrt(rowSums(top$moves %*% solve(top$information) * top$moves))
for (i in free) cat(names[i], estimate[i], "standard error", errors[i], "\\n")
cat("loglik", loglik(estimate), "\\n")""",
    test=f"""{_TEST}
smaller <- climb({{start}}, {{free}})$theta
statistic <- 2 * (loglik(estimate) - loglik(smaller))
cat("statistic", statistic, "p-value", pchisq(statistic, {{df}}, lower.tail = FALSE), "\\n")""",
    evaluate="""points <- list(
    {points}
)
for (point in points) cat("loglik", loglik(point), "at", paste(names, "=", point), "\\n")""",
)


def regression_columns(regression: Regression) -> dict[str, Array]:
    """The rows that were fitted, under the names that the scripts use."""
    (lower, upper, weights), model = regression.sample.rows, regression.model
    columns = {"x": lower}
    if np.isfinite(upper[lower < upper]).any():
        columns = {"lower": lower, "upper": upper}
    elif regression.sample.is_censored:
        columns["censored"] = (lower < upper).astype(float)
    extras = {"trials": model.trials, "exposure": model.exposure}
    columns |= {name: each for name, each in extras.items() if each is not None}
    if (weights != 1).any():
        columns["frequency"] = weights
    columns |= {f"z{at}": each for at, each in enumerate(regression.covariates.matrix) if at}
    return {name: each[weights > 0] for name, each in columns.items()}


def _rough(result: FitResult) -> list[float]:
    """The estimate, rounded to a tenth of the peak's width along each parameter."""
    assert result.estimate and result.hessian is not None
    rough = dict(result.estimate)
    for name, curvature in zip(result.free, result.hessian.diagonal(), strict=True):
        rough[name] = round(rough[name], -math.floor(math.log10(0.1 / math.sqrt(-curvature))))
    return list(rough.values())


@np.errstate(all="ignore")
def _way_up(result: FitResult, regression: Regression) -> Array:
    """A few points, each with a higher ℓ than the one before."""
    last, path = regression.parameters[-1], [np.array(result.anchor)]
    end = (result.limit or {}).get(last.name, 1.0)
    if len(regression.names) > regression.count and not last.contains(end):
        values = 4.0 ** (np.arange(4) * (1 if end else -1))
        path = list(np.column_stack(profile(regression, {last.name: values}).theta))
    else:
        for _ in range(3):
            space = regression.parameters, regression.free
            step = ascend(lambda at, _: regression.derivatives(at.T), path[-1][None], *space, 2)
            path.append(step.theta[0])
    heights = regression.loglik(np.transpose(path))
    return np.array(path)[heights > np.maximum.accumulate(np.append(-np.inf, heights[:-1]))]


class _Writer:
    def __init__(self, result: FitResult, words: _Words) -> None:
        assert isinstance(result.likelihood, Regression)
        self.result, self.regression = result, result.likelihood
        self.words, self.language = words, words.language
        self.columns = regression_columns(self.regression)

    def row(self, items: Iterable[object]) -> str:
        return self.language.row.format(", ".join(map(str, items)))

    def vector(self, values: Iterable[float]) -> str:
        text = listed(values)
        return self.language.vector.format(f"\n    {text}\n" if "\n" in text else text)

    def places(self, result: FitResult) -> str:
        return self.row(place + self.words.first for place in result.likelihood.free)

    def data(self) -> str:
        language, regression = self.language, self.regression
        from_file = is_too_long(self.columns)
        lines = [language.read_file.format(DATA_FILE)] * from_file
        lines += [language.intervals_note] * ("upper" in self.columns)
        for name, values in self.columns.items():
            if name.startswith("z"):
                lines.append(comment(f"b{name[1:]} multiplies {regression.names[int(name[1:])]}"))
            text = language.file_column.format(name) if from_file else self.vector(values)
            lines.append(f"{name} {language.gets} {text}")
        slopes = ", ".join(name for name in self.columns if name.startswith("z"))
        design = self.words.design.format(rows=next(iter(self.columns)), columns=slopes)
        names = [f"b{at}" for at in range(regression.count)] + [
            *regression.names[regression.count :]
        ]
        if len(names) == 1:
            names = list(regression.names)
        quoted = self.row(f'"{name}"' for name in names)
        return "\n".join([*lines, design.replace(", )", ")"), f"names {language.gets} {quoted}"])

    def loglik(self) -> str:
        model, count, first = self.regression.model, self.regression.count, self.words.first
        spelling = model.family.spelling if model.trials is None else spell_binomial("trials")
        assert spelling
        density, survival = spelling.r_log_density, spelling.r_log_survival
        if self.language is PYTHON:
            density, survival = spelling.python_log_density, spelling.python_log_survival
        template = self.language.censored if "censored" in self.columns else self.language.exact
        template = self.words.intervals if "upper" in self.columns else template
        values = {model.family.regressed: model.link.code[first]}
        values |= dict.fromkeys(self.regression.names[count:], f"theta[{count + first}]")
        lines = (f"{name} {self.language.gets} {value}" for name, value in values.items())
        return self.words.loglik.format(
            count=count,
            exposure=self.words.exposure * ("exposure" in self.columns),
            parameters=("\n  " if first else "\n    ").join(lines),
            terms=template.format(density=density, survival=survival),
            weighted="frequency * terms" if "frequency" in self.columns else "terms",
        )

    def check(self, smaller: FitResult | None) -> list[str]:
        result, regression, words = self.result, self.regression, self.words
        if result.covariance is None or result.hessian is None:
            points = [result.theta] if result.theta else list(_way_up(result, regression))
            why = (
                "no single smooth peak" if result.theta else "no estimate: these are on the way up"
            )
            rows = ",\n    ".join(self.language.row.format(listed(point)) for point in points)
            return [f"# There is {why}.\n{words.evaluate.format(points=rows)}"]
        # A step is about a tenth of a standard error.
        matrix, curvatures = regression.covariates.matrix, -result.hessian.diagonal()
        column = matrix[min(regression.free[0], len(matrix) - 1)]
        unit = 0.1 * math.sqrt(column @ column / curvatures[0])
        sizes = {"unit": f"{unit:.0e}", "step": f"{0.1 / math.sqrt(curvatures[-1]):.0e}"}
        parts = [
            words.climb.format(count=regression.count, **sizes),
            words.regular.format(free=self.places(result), start=self.vector(_rough(result))),
        ]
        if smaller and smaller.covariance is not None:
            start, df = self.vector(_rough(smaller)), len(result.free) - len(smaller.free)
            parts.append(words.test.format(start=start, free=self.places(smaller), df=df))
        return parts

    def script(self, record: Sequence[str], smaller: FitResult | None) -> str:
        regression = self.regression
        what = f"Maximum likelihood for the {regression.model.title}: {regression.equation}."
        parts = [
            comment(f"{what} {self.result.reason}"),
            self.language.imports,
            "\n".join(map(comment, record)),
            self.data(),
            self.loglik(),
            *self.check(smaller),
        ]
        return "\n\n".join(part for part in parts if part) + "\n"


def regression_scripts(
    result: FitResult, record: Sequence[str] = (), smaller: FitResult | None = None
) -> Scripts:
    """`smaller` is the same fit with more held, to test. Only comments hold a visitor's words."""
    python, r = (_Writer(result, words).script(record, smaller) for words in (_PYTHON, _R))
    return Scripts(python, r)

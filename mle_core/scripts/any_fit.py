"""Python and R that check a fit of a built-in model, using SciPy or base R alone."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from mle_core.fitting import FitResult
from mle_core.models.multivariate_normal import MultivariateNormal
from mle_core.sample import Array, Sample
from mle_core.scripts.templates import PYTHON, Language, R
from mle_core.scripts.writing import Scripts, comment, listed, literal
from mle_core.search.profile import profile

DATA_FILE = "data.csv"
MOST_VALUES_WRITTEN_OUT = 1000


def _has_upper_ends(sample: Sample) -> bool:
    return bool(np.isfinite(sample.upper).any())


def data_columns(sample: Sample) -> dict[str, Array]:
    """A sample as columns, under the names that the scripts use."""
    if _has_upper_ends(sample):
        ends = {"lower": sample.lower, "upper": sample.upper}
        columns = {name: np.concatenate([sample.values, end]) for name, end in ends.items()}
    elif sample.values.ndim == 2:
        columns = {f"x{place}": column for place, column in enumerate(sample.values.T, start=1)}
    else:
        columns = {"x": np.concatenate([sample.values, sample.lower])}
    frequency = np.concatenate([sample.weights, sample.censored_weights])
    if (frequency != 1).any():
        columns["frequency"] = frequency
    if sample.is_censored and not _has_upper_ends(sample):
        columns["censored"] = np.repeat([0.0, 1.0], [len(sample.values), len(sample.lower)])
    return columns


def is_too_long(columns: Mapping[str, Array]) -> bool:
    """Whether the data are too many to write out, so that the scripts read `DATA_FILE`."""
    return sum(map(len, columns.values())) > MOST_VALUES_WRITTEN_OUT


def _listed(values: Iterable[float]) -> str:
    text = listed(values)
    return f"\n    {text}\n" if "\n" in text else text


@dataclass(frozen=True)
class _Writer:
    result: FitResult
    language: Language

    def vector(self, values: Iterable[float]) -> str:
        return self.language.vector.format(_listed(values))

    def assignments(self, values: Mapping[str, str]) -> str:
        return "\n".join(f"{name} {self.language.gets} {text}" for name, text in values.items())

    def data(self, columns: Mapping[str, Array], from_file: bool) -> str:
        texts = {
            name: self.language.file_column.format(name) if from_file else self.vector(values)
            for name, values in columns.items()
        }
        opening = self.language.read_file.format(DATA_FILE) + "\n" if from_file else ""
        if "upper" in columns:
            opening += self.language.intervals_note + "\n"
        return opening + self.assignments(texts)

    def terms(self) -> str:
        """Each row's contribution to ℓ."""
        model, language = self.result.model, self.language
        if isinstance(model, MultivariateNormal):
            p = model.dimension
            rows = (
                language.row.format(", ".join(model.names[at] for at in row))
                for row in model.places
            )
            return language.multivariate.format(
                x=", ".join(f"x{place + 1}" for place in range(p)) if p > 1 else "x",
                mean=", ".join(model.names[:p]),
                sigma=", ".join(rows),
            )
        assert model.spelling
        spelling = model.spelling
        if language is PYTHON:
            density, survival = spelling.python_log_density, spelling.python_log_survival
        else:
            density, survival = spelling.r_log_density, spelling.r_log_survival
        if _has_upper_ends(self.result.sample):
            return language.intervals.format(density=density, survival=survival)
        if self.result.sample.is_censored:
            return language.censored.format(density=density, survival=survival)
        return language.exact.format(density=density)

    def loglik(self, weighted: bool) -> str:
        return self.language.loglik.format(
            parameters=", ".join(self.result.free),
            terms=self.terms(),
            weighted="frequency * terms" if weighted else "terms",
        )

    def check(self) -> str:
        result, language = self.result, self.language
        if not result.free:
            return language.evaluate
        names = language.row.format(", ".join(f'"{name}"' for name in result.free))
        if result.estimate is None:
            points = (language.row.format(_listed(point)) for point in _way_up(result))
            return language.no_maximum.format(names=names, points=",\n    ".join(points))
        estimate = [result.estimate[name] for name in result.free]
        if result.hessian is None or result.covariance is None:
            steps = (float(f"{1e-3 * unit:.0e}") for unit in _units(result))
            return language.irregular.format(
                names=names, estimate=self.vector(estimate), step=self.vector(steps)
            )
        # A tenth of the peak's width is a safe step, and rounding to it leaves a short climb.
        powers = [math.floor(math.log10(0.1 / math.sqrt(-h))) for h in result.hessian.diagonal()]
        start = (round(value, -power) for value, power in zip(estimate, powers, strict=True))
        steps = (float(f"1e{power}") for power in powers)
        return language.regular.format(
            names=names, start=self.vector(start), step=self.vector(steps)
        )

    def script(self, columns: Mapping[str, Array], from_file: bool, record: Sequence[str]) -> str:
        result = self.result
        fixed = {name: literal(value) for name, value in result.fixed.items()}
        parts = [
            comment(f"Maximum likelihood for the {result.model.title} model. {result.reason}"),
            self.language.imports,
            "\n".join(map(comment, record)),
            self.data(columns, from_file),
            fixed and "# Held fixed\n" + self.assignments(fixed),
            self.loglik("frequency" in columns),
            self.check(),
        ]
        return "\n\n".join(part for part in parts if part) + "\n"


def _units(result: FitResult) -> list[float]:
    """A size for each free parameter: its own, or the data's range for a location."""
    spread = float(np.ptp(result.sample.points[0]))
    return [
        (spread if parameter.lower == -math.inf else abs(value)) or 1.0
        for parameter, value in zip(result.model.parameters, result.anchor, strict=True)
        if parameter.name in result.free
    ]


def _paths_to_limit(result: FitResult) -> Iterator[Array]:
    """Rows of parameters: straight towards the limit, then along the ridge that leads there."""
    model, limit = result.model, result.limit or {}
    shares = 4.0 ** -np.arange(4)
    path = np.tile(result.anchor, (len(shares), 1))
    escaping = {}
    for index, unit in zip(model.free_indices(result.fixed), _units(result), strict=True):
        parameter, start = model.parameters[index], result.anchor[index]
        end = limit.get(parameter.name, start)
        if parameter.contains(end):
            path[:, index] = end
        elif math.isinf(end):
            path[:, index] = start + math.copysign(unit, end) * (1 / shares - 1) / 4
        else:
            path[:, index] = end + (start - end) * shares
        if not parameter.contains(end):
            escaping[parameter.name] = path[:, index]
    if isinstance(model, MultivariateNormal) or not escaping:  # the edge is a joint one
        ends = np.array([limit.get(*pair) for pair in zip(model.names, result.anchor, strict=True)])
        path = ends + shares[:, None] * (result.anchor - ends)
    yield path
    for name, values in escaping.items():
        best = profile(result.likelihood, {name: values}, result.anchor).theta
        yield np.column_stack(np.broadcast_arrays(*best))


def _way_up(result: FitResult) -> list[list[float]]:
    """The free parameters at a few points, each with a higher ℓ than the one before."""
    longest = np.array([result.anchor])
    for path in _paths_to_limit(result):
        heights = result.model.loglik(path.T, result.sample)
        rising = path[heights > np.maximum.accumulate(np.append(-np.inf, heights[:-1]))]
        longest = max(longest, rising, key=len)
        if len(longest) == len(path):
            break
    return longest[:, result.model.free_indices(result.fixed)].tolist()


def write_scripts(result: FitResult, record: Sequence[str] = ()) -> Scripts:
    """The columns get names of our own. Only `record`, in comments, holds a visitor's words."""
    columns = data_columns(result.sample)
    from_file = is_too_long(columns)
    python, r = (
        _Writer(result, language).script(columns, from_file, record) for language in (PYTHON, R)
    )
    return Scripts(python, r)

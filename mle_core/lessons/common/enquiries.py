"""What a visitor can ask of any fit: a function of its parameters, a test and a bootstrap."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from mle_core import workers
from mle_core.errors import DataError
from mle_core.fitting import FitResult, fit, likelihood_ratio_test
from mle_core.fitting.summary import Summary
from mle_core.inference.experiment import Replication
from mle_core.inference.report import Report, report_on
from mle_core.lessons.settings import Form
from mle_core.models.regression import Regression
from mle_core.reading.formula import require_short
from mle_core.reading.formula_words import spell
from mle_core.reading.typed import read_settings
from mle_core.scripts.any_fit import write_scripts
from mle_core.scripts.downloads import bootstrap_rows, function_rows, ratio_test_rows, rows_csv
from mle_core.scripts.enquiries import function_script, ratio_test_lines
from mle_core.scripts.repeating import RepeatScript
from mle_core.scripts.writing import Scripts, both, comment, extended
from mle_core.search.parameter import ParameterSpace

FUNCTION, NULL, REFITS = KEYS = "function", "null", "refits"
_COUNTS = {"0": "None", "200": "200", "2000": "2,000"}
_MOST_VALUES = 20_000_000  # simulated in all, while someone waits
_SEED = 0


class Answer(NamedTuple):
    summary: Summary
    code: Scripts
    """To follow the fit's own script."""
    rows: str
    """To follow the fit's own results, as CSV."""


def function_box(form: Form, example: str = "", help: str = "") -> str:
    return form.text(FUNCTION, "Function", "", placeholder=example, help=help, width=34).strip()


def null_box(form: Form, example: str = "", help: str = "") -> str:
    return form.text(NULL, "Null values", "", placeholder=example, help=help, width=34).strip()


def refits_choice(form: Form) -> str:
    chosen = form.choice(REFITS, "Samples to simulate", _COUNTS)
    return "" if chosen == "0" else chosen


def named_values(text: str, space: ParameterSpace) -> dict[str, float]:
    """The values that `text` gives, whether to the parameters' names or to their symbols."""
    names = {parameter.symbol: parameter.name for parameter in space.parameters}
    if isinstance(space, Regression):  # a column's name may be hard to type
        names |= {f"b{at}": name for at, name in enumerate(space.names[: space.count])}
    names |= {name: name for name in space.names}
    spelled = {spell(typed): name for typed, name in names.items()}  # θ is theta
    given = read_settings(text).items()
    return {names.get(typed) or spelled.get(spell(typed), typed): value for typed, value in given}


def _function(result: FitResult, text: str, level: float) -> Answer:
    function = result.derived(text)
    try:
        ends = function.interval(level)
    except DataError:  # the summary says why
        ends = None
    code = _code(lambda: function_script(function, level, ends))
    return Answer(
        function.summary(level), code, rows_csv(result, function_rows(function, level, ends))
    )


def _test(result: FitResult, text: str, level: float) -> Answer:
    null = named_values(text, result.likelihood)
    if held := sorted(null.keys() & result.fixed.keys()):
        raise DataError(f"{held[0]} is held fixed above, so it cannot be tested. Free it first.")
    smaller = fit(result.likelihood, fixed=null)
    test = likelihood_ratio_test(smaller, result)
    rows = rows_csv(result, ratio_test_rows(test, "test of null values"))
    return Answer(test.summary(), _code(lambda: ratio_test_lines(result, smaller)), rows)


def _bootstrap(result: FitResult, text: str, level: float) -> Answer:
    count, size = int(text), round(result.likelihood.size)
    if count * size > _MOST_VALUES:
        raise DataError(
            f"This page simulates up to {_MOST_VALUES:,} values in all, which is too few for "
            f"{count:,} samples of {size:,}."
        )
    found = result.bootstrap(count, _SEED, workers.report_progress)

    def write() -> Scripts:
        experiment = Replication(result.likelihood, result.anchor)
        return RepeatScript(experiment, result.free[0], size, _SEED).bootstrap(count, level)

    return Answer(
        found.summary(level), _code(write), rows_csv(result, bootstrap_rows(found, level))
    )


def _code(write: Callable[[], Scripts]) -> Scripts:
    """An answer is worth having even where no script can check it."""
    try:
        return write()
    except DataError as refusal:
        return both(comment(str(refusal)))


def _answer(
    key: str, text: str, level: float, fitted: Callable[..., FitResult], *arguments: Hashable
) -> Answer:
    work = {FUNCTION: _function, NULL: _test, REFITS: _bootstrap}[key]
    return work(fitted(*arguments), text, level)


@dataclass(frozen=True)
class Enquiries:
    """`asked` is what each of `KEYS` holds. `fitting` is a function, then its arguments."""

    asked: tuple[str, str, str]
    level: float
    fitting: tuple[Hashable, ...]

    @staticmethod
    def read(form: Form) -> tuple[str, str, str]:
        return function_box(form), null_box(form), refits_choice(form)

    def answers(self, run: Callable[..., Answer]) -> dict[str, Answer | DataError]:
        """Each is a job of its own, so that one refusal leaves the others standing.

        `run` takes a label for whoever waits, the job and its arguments.
        """
        found: dict[str, Answer | DataError] = {}
        for key, text in zip(KEYS, self.asked, strict=True):
            try:
                require_short(text, "text")
                if text:
                    found[key] = run("Working…", _answer, key, text, self.level, *self.fitting)
            except DataError as refusal:
                found[key] = refusal
        return found


def report_of(level: float, fitted: Callable[..., FitResult], *arguments: Hashable) -> Report:
    return report_on(fitted(*arguments), level)


def scripts_of(level: float, fitted: Callable[..., FitResult], *arguments: Hashable) -> Scripts:
    return write_scripts(fitted(*arguments), level=level)


def with_answers(scripts: Scripts, answers: Iterable[Answer | DataError]) -> Scripts:
    return extended(scripts, *(each.code for each in answers if isinstance(each, Answer)))

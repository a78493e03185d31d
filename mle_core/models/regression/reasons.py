"""A regression's verdicts in words, naming the columns and where their coefficients head."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from mle_core.formatting import in_words, plain
from mle_core.models.family import Flexible
from mle_core.models.regression.basis import Basis
from mle_core.models.regression.design import INTERCEPT, Covariates
from mle_core.models.regression.responses import Responses
from mle_core.numerics.arrays import Indices, Mask

ONE_PEAK = "This regression's log-likelihood can have only one peak, and this is it."
NO_MORE_THAN_POISSON = (
    "The search found no size that fits better than the Poisson model, which is the limit as the "
    "size grows. So it found no maximum, though that is not a proof."
)


def _sum(terms: Iterable[tuple[str, float]]) -> str:
    """Such as 1 + 2 × age − dose."""
    text = ""
    for name, multiple in terms:
        if multiple:
            size = plain(abs(multiple), 6)
            term = size if name == INTERCEPT else name if size == "1" else f"{size} × {name}"
            text += (f" {'−' if multiple < 0 else '+'} " if text else "−" * (multiple < 0)) + term
    return text or "0"


def collinear(names: Sequence[str], basis: Basis) -> str:
    relations = [
        f"{names[place]} = {_sum(zip(names, basis.relation(place).tolist(), strict=True))}"
        for place in basis.dependent
    ]
    spare = in_words([names[place] for place in basis.dependent])
    return (
        f"In every row, {in_words(relations)}. The data cannot tell collinear columns' effects "
        f"apart, so many sets of coefficients fit equally well. Leave out {spare}."
    )


def perfect_line(
    responses: Responses, names: Sequence[str], values: Mapping[str, float], family: Flexible
) -> str:
    line = _sum((name, values[name]) for name in names)
    line += " + the known part" * (responses.offset is not None)
    line = f"exp({line})" if responses.on_log_axis else line
    narrows = f"as {family.width} heads for {plain(family.narrows_at)}"
    if not responses.exact.any():
        return (
            f"Every interval holds {line}, so the likelihood keeps rising {narrows} and has no "
            "maximum."
        )
    which = "exact value" if responses.is_censored else "value"
    others = ", and no censored value rules that out" * responses.is_censored
    return (
        f"The fit is perfect: every {which} equals {line}{others}. So the likelihood grows without "
        f"bound {narrows}."
    )


def _groups(covariates: Covariates, rows: Indices | None) -> Iterator[tuple[str, Mask]]:
    """Each level of a text column, or of a column with two values."""
    kept = slice(None) if rows is None else rows
    for column in covariates.columns:
        if column.levels:
            places = covariates.groups(column)[kept]
            for place, level in enumerate(column.levels):
                yield f"{column.name} is {level}", places == place
        elif len(levels := np.unique(values := covariates.matrix[column.first, kept])) == 2:
            for value in levels:
                yield f"{column.name} is {plain(value, 10)}", values == value


def _extreme(responses: Responses, side: float) -> str:
    """What a row that leans this way is."""
    if responses.is_censored:
        return f"known only to be {'above' if side > 0 else 'below'} some limit"
    if responses.link.logs:
        return "all successes" if side > 0 else "all failures"
    return "all 0"


def _how_separated(
    responses: Responses, moved: Mask, columns: str, groups: Iterable[tuple[str, Mask]]
) -> str:
    leanings = responses.leanings()
    values = "outcomes" if responses.link.logs else "values"
    if abs(leanings.sum()) == len(leanings) and moved.all():
        return f"The {values} are {_extreme(responses, leanings[0])}"
    covered, findings = np.zeros(len(moved), dtype=bool), []
    for words, rows in groups:
        if (rows & ~covered).any() and moved[rows].all() and not np.ptp(leanings[rows]):
            covered |= rows
            findings.append(f"where {words} are {_extreme(responses, leanings[rows][0])}")
    if (covered == moved).all():
        return f"The {values} {in_words(findings, ', and those ')}"
    count, rest = int(moved.sum()), int((~moved).sum())
    if responses.link.logs and not responses.is_censored:
        cut = f"A cut in {columns} separates the successes from the failures"
        on_it = f"{rest:,} rows" if rest > 1 else "one row"
        return f"{cut}, but for {on_it} exactly on it" if rest else f"{cut} completely"
    sides = " or ".join(_extreme(responses, side) for side in np.unique(leanings[moved]))
    apart = f"{count:,} rows" if count > 1 else "one row"
    return f"A cut in {columns} sets apart {apart}, where the values are {sides}"


def separated(
    responses: Responses,
    moved: Mask,
    ends: Mapping[str, float],
    covariates: Covariates,
    rows: Indices | None,
) -> str:
    used = [
        column.name
        for column in covariates.columns
        if any(covariates.names[place] in ends for place in column.places)
    ]
    columns = f"a combination of {in_words(used)}" if len(used) > 1 else "".join(used)
    how = _how_separated(responses, moved, columns, _groups(covariates, rows))
    headings = []
    for end, sign in ((math.inf, "+∞"), (-math.inf, "−∞")):
        slopes = [name for name in ends if ends[name] == end and name != INTERCEPT]
        several = "s" * (len(slopes) > 1)
        who = [f"the coefficient{several} of {in_words(slopes)}"] * bool(slopes)
        who += ["the intercept"] * (ends.get(INTERCEPT) == end)
        if who:
            verb = "head" if several or len(who) > 1 else "heads"
            headings.append(f"{' and '.join(who)} {verb} for {sign}")
    return (
        f"{how}. So there is no maximum: the likelihood keeps rising as {' and '.join(headings)}."
    )

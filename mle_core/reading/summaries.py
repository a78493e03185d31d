"""The rows among the data that are not data: summaries, found by arithmetic, and notes.

A row's label says how much arithmetic it takes. One that breaks the labels' series needs only to
match a statistic of the rows above; a name among names must match beyond chance.
"""

import math
from collections import Counter
from typing import Literal, cast

import numpy as np

from mle_core.numerics.arrays import Mask
from mle_core.reading.body import LONGEST_BLOCK, Body
from mle_core.reading.columns import Column
from mle_core.reading.grid import Grid
from mle_core.reading.labels import Sign
from mle_core.reading.layout import Layout, Reason
from mle_core.reading.options import AmbiguousError, Options
from mle_core.reading.statistics import BEYOND_CHANCE, MATCH

_LONGEST_UNLABELLED_BLOCK = 3
_ROWS_ALL_EXAMINED = 5000
_NAMES_ALL_TRIED = 100
_MOST_VAIN_TRIES = 300
_MOST_NAMED_SUMMARIES = 10
_UNLIKELY = 100.0
_SEVERAL_MATCHES = 10.0
_LIKELY = 2.0
_UNMATCHED = 0.05


def _evidence(ratios: list[float]) -> float:
    return math.prod(ratio or _UNMATCHED for ratio in ratios) if any(ratios) else 0.0


class _Search:
    """One pass down the body."""

    def __init__(self, body: Body) -> None:
        self.body = body
        self.summaries: dict[int, float] = {}
        """With the evidence for each one's block."""
        self.ratios: dict[int, float] = {}
        """What arithmetic alone says of each."""
        self.doubtful: set[int] = set()

    def _block(self, first: int) -> dict[int, float]:
        """The labelled rows from `first` that could be summaries, with the ratio for each."""
        body = self.body
        references = body.references(first) if first < body.count else []
        block: dict[int, float] = {}
        for row in range(first, min(first + LONGEST_BLOCK, body.count)):
            if row in body.notes:
                continue
            sign, says_so = body.sign(row), body.says_so(row)
            if (sign <= Sign.NONE and not says_so) or not body.has_figure(row):
                break
            ratio = body.ratio(row, references)
            after_odd = body.sign(first) >= Sign.ODD and not body.ends_section(row)
            if sign == Sign.NAME and ratio <= (_LIKELY if after_odd else 0) and not says_so:
                break
            repeats = any((body.figures[row] == body.figures[other]).all() for other in block)
            block[row] = min(ratio, 1) if repeats else ratio
        return block

    def _has_a_common_statistic(self, block: dict[int, float]) -> bool:
        """Among dozens of rarer ones, some will match by chance."""
        references = self.body.references(min(block), every=False)
        return any(self.body.ratio(row, references) >= MATCH for row in block)

    def _accept(self, block: dict[int, float]) -> None:
        """Rows up to the last that is vouched for are summaries, and the others are in doubt."""
        body = self.body
        closes = body.ends_section(max(block))

        def is_vouched_for(row: int) -> bool:
            if body.sign(row) >= Sign.ODD:
                return bool(block[row]) or body.says_so(row)
            return block[row] >= _UNLIKELY or (bool(block[row]) and (closes or body.says_so(row)))

        vouched = [row for row in block if is_vouched_for(row)]
        while vouched and body.sign(vouched[0]) == Sign.NAME and block[vouched[0]] < MATCH:
            del vouched[0]  # the last observation may well tie with the largest
        evidence = _evidence([block[row] for row in vouched])
        if any(map(body.says_so, vouched)):
            evidence = math.inf
        for row in block:
            if vouched and vouched[0] <= row <= vouched[-1]:
                self.summaries[row], self.ratios[row] = evidence, block[row]
                if any(body.label(row)) and row not in body.displaced:
                    body.known.add(body.label(row))
            else:
                self.doubtful.add(row)
        self._pass_over(block)

    def _doubt(self, block: dict[int, float]) -> None:
        self.doubtful.update(block)
        self._pass_over(block)

    def _pass_over(self, block: dict[int, float]) -> None:
        self.body.is_data[list(block)] = False
        self.body.since = max(block) + 1

    def _try_labelled(self, row: int, sign: Sign) -> None:
        body, block = self.body, self._block(row)
        if row not in block:
            return
        first, *rest = block.values()
        closes, stands_out = body.ends_section(max(block)), sign >= Sign.ODD
        if (
            (body.says_so(row) and (first or stands_out))
            or (stands_out and first >= MATCH and self._has_a_common_statistic(block))
            or (stands_out and closes and rest and all(block.values()))
            or (sign == Sign.DISPLACED and (first or (closes and any(rest))))
        ):
            self._accept(block)
        else:
            self._weigh(row, sign, block)

    def _weigh(self, row: int, sign: Sign, block: dict[int, float]) -> None:
        """Where neither the label nor the arithmetic is enough alone."""
        body, stands_out = self.body, sign >= Sign.ODD
        first, *rest = block.values()
        evidence, closes = _evidence([first, *rest]), body.ends_section(max(block))
        if row < 3 and not (stands_out or body.says_so(row)) and evidence < _UNLIKELY:
            return
        unusual = any(labels.is_unusual(row) for labels in body.labels)
        odds = 10.0 ** (unusual + (closes and row in body.breaks)) / (1 if closes else _UNLIKELY)
        # Even a tie with the largest value is suspect, if the label is unusual as well.
        unusual |= body.hints_so(row)
        suspect = first and closes and (stands_out or (unusual and body.is_ranked(row)))

        # The rows below may be summaries with this one among the data: better so, or as well.
        counting_it = _evidence(list(self._block(row + 1).values()))
        if counting_it >= _UNLIKELY * max(_evidence(rest), 1) and first < BEYOND_CHANCE:
            return
        if any(rest) and counting_it >= _evidence(rest) / 5:
            if first >= BEYOND_CHANCE:
                self._accept(block)
            elif suspect and max(rest) < MATCH:
                self._doubt(block)
            elif suspect or (first >= MATCH and max(first, evidence) * odds >= _LIKELY):
                self.doubtful.add(row)
            return

        short = stands_out or len(block) <= _MOST_NAMED_SUMMARIES
        if short and evidence * (_UNLIKELY if stands_out else odds) >= BEYOND_CHANCE:
            self._accept(block)
            return
        likely = evidence * odds >= _LIKELY and (
            evidence >= _UNLIKELY or self._has_a_common_statistic(block)
        )
        apart = evidence or sign == Sign.DISPLACED or row in body.breaks
        if suspect or likely or (closes and stands_out and (apart or body.is_unlike_data(row))):
            self._doubt(block)
        elif body.says_so(row):
            self.doubtful.add(row)

    def _try_unlabelled(self, first: int) -> None:
        """With no label to say so, a row is at most in doubt."""
        body = self.body
        longest = LONGEST_BLOCK if first in body.breaks else _LONGEST_UNLABELLED_BLOCK
        rows = range(first, min(first + longest, body.count))
        last = next((row for row in rows if body.ends_section(row)), None)
        if last is None or last - first >= first - body.since - 1 + (first in body.breaks):
            return
        if any(body.sign(row) != Sign.NONE for row in range(first, last + 1)):
            return
        references = body.references(first, every=False)
        if not (ratio := body.ratio(first, references)):
            return
        block = {first: ratio} | {
            row: body.ratio(row, references) for row in range(first + 1, last + 1)
        }
        apart = body.has_lost_its_label(first) or (first in body.breaks and last + 1 == body.count)
        if _evidence(list(block.values())) >= (MATCH if apart else _UNLIKELY):
            self._doubt(block)

    def _examined(self) -> list[int]:
        """In a long table: its two ends, and the rows that something else draws attention to."""
        body = self.body
        ends = [*range(LONGEST_BLOCK), *range(body.count - LONGEST_BLOCK, body.count)]
        near_breaks = (row - back for row in body.breaks for back in range(4))
        rows = {*ends, *body.displaced, *near_breaks}
        if body.labels and body.count <= _ROWS_ALL_EXAMINED:
            rows.update(range(body.count))
        elif body.labels:
            cells = body.labels[0].cells
            odd = {cells[row][:3] for row in ends if body.sign(row) >= Sign.ODD}
            rows.update(row for row, cell in enumerate(cells if odd else ()) if cell[:3] in odd)
        return sorted(row for row in rows if 0 < row < body.count)

    def _treat_labels_alike(self) -> None:
        """A label is a summary's everywhere or nowhere."""
        body = self.body
        found = [row for row in {*self.summaries, *self.doubtful} if any(body.label(row))]
        found = [row for row in found if row not in body.displaced]
        if not found:
            return
        times = Counter(map(body.label, found))
        everywhere = Counter(zip(*(labels.cells for labels in body.labels), strict=True))
        suspect = set()
        for row in found:
            label, evidence = body.label(row), self.summaries.get(row, 0)
            # Among groups with names, one that comes once could be a group of one.
            newcomer = times[label] == 1 and not any(each.series for each in body.labels)
            if everywhere[label] == times[label] and not (newcomer and evidence < _UNLIKELY):
                continue
            if evidence < BEYOND_CHANCE:
                self.summaries.pop(row, None)
                self.doubtful.add(row)
            if not evidence and everywhere[label] > 2 * times[label]:
                self.doubtful.remove(row)
            else:
                suspect.add(label)
        rows = (row for row in range(body.count if suspect else 0) if body.label(row) in suspect)
        self.doubtful.update(row for row in rows if row not in self.summaries)

    def _look_below_the_last(self) -> None:
        """Summaries that some data lack need more proof, and a few rows after them are suspect."""
        body = self.body
        if not self.summaries:
            return
        last = max(self.summaries)
        after = [row for row in range(last + 1, body.count) if row not in body.notes]
        after = [row for row in after[: LONGEST_BLOCK + 1] if body.has_figure(row)]
        if after and max(self.summaries.values()) < BEYOND_CHANCE:
            self.doubtful.update(self.summaries)
            self.summaries.clear()
        elif len(after) < _LONGEST_UNLABELLED_BLOCK and body.labels:
            self.doubtful.update(row for row in after if body.sign(row) >= Sign.NAME)

    def _try_first_rows(self) -> None:
        """A table of regions may open with their total, and any table with its mean and SD."""
        body = self.body
        most = _MOST_NAMED_SUMMARIES if body.count <= _ROWS_ALL_EXAMINED else 1
        for size in range(1, min(most, body.count - 3) + 1):
            if body.sign(size - 1) < Sign.NAME or not body.has_figure(size - 1):
                return
            below = body.statistics(size + np.flatnonzero(body.is_data[size:]), every=False)
            ratios = [body.ratio(row, [below]) for row in range(size)]
            apart = body.sign(size) < Sign.NAME and body.displaced.issuperset(range(size))
            if (
                (all(ratios) and math.prod(ratios) >= BEYOND_CHANCE)
                or (apart and max(ratios) >= MATCH)
                or all(map(body.says_so, range(size)))
            ):
                self.doubtful.update(range(size))

    def run(self) -> None:
        body = self.body
        body.find_notes()
        vain_tries = 0
        for row in self._examined():
            if row < body.since or not body.has_figure(row):
                continue
            sign, closing = body.sign(row), body.count - row <= LONGEST_BLOCK
            if vain_tries > _MOST_VAIN_TRIES and not closing:
                continue
            if row in body.notes:
                if (ratio := body.ratio(row, body.references(row))) >= MATCH:
                    body.notes.remove(row)
                    self._accept({row: ratio})
            elif (
                sign >= Sign.ODD
                or body.says_so(row)
                or (sign == Sign.NAME and (closing or row - body.since < _NAMES_ALL_TRIED))
            ):
                self._try_labelled(row, sign)
            elif sign == Sign.NONE:
                self._try_unlabelled(row)
                continue
            else:
                continue
            vain_tries += row >= body.since
        body.find_notes(self.summaries)
        self.doubtful -= body.notes
        self._treat_labels_alike()
        self._look_below_the_last()
        self._try_first_rows()
        if body.is_one_column:
            self._doubt_lone_words()

    def _doubt_lone_words(self) -> None:
        """After a blank line, a word may head a group, stand for a value or label the next."""
        body = self.body
        for row in body.displaced & body.breaks - body.notes - set(self.summaries):
            self.doubtful.add(row)
            rest = range(row, body.count)
            if len(rest) < LONGEST_BLOCK and set(rest[::2]) <= body.displaced:
                self.doubtful.update(rest)

    def may_be_groups(self) -> set[int]:
        """The rows taken for summaries on a label that may be a group's, as Placebo is among doses.

        With them come any others that have the label.
        """
        if not self.summaries:
            return set()
        body = self.body
        filled: Mask = np.invert(np.isnan(body.figures[body.is_data]).all(axis=0))
        rows = {row for row in self.summaries if self._is_thin(row, filled)}
        for group in body.namesakes(self.summaries):
            ratios = [self.ratios[row] if row in self.summaries else 0.0 for row in group]
            takes_turns = all(ratios) and (np.diff(group) > 1).all()
            most_match = 2 * np.count_nonzero(ratios) > len(group)
            if most_match and _evidence(ratios) >= BEYOND_CHANCE:
                rows.difference_update(group)
            elif not takes_turns or rows.intersection(group):
                rows.update(group)
        return rows

    def _is_thin(self, row: int, columns: Mask) -> bool:
        """Whether it matches little better than data would, as any row does a constant column."""
        body, evidence = self.body, self.summaries[row]
        if np.count_nonzero(~np.isnan(body.figures[row, columns])) > 1:
            leads = row - 1 not in self.summaries and not (body.says_so(row) or body.hints_so(row))
            if leads and evidence == math.inf:  # the word Total below does not vouch for it
                evidence = self.ratios[row]
            return evidence < _SEVERAL_MATCHES
        stands_alone = self.summaries.keys().isdisjoint((row - 1, row + 1))
        beside_a_label = row in body.displaced and not (body.is_one_column or body.hints_so(row))
        return stands_alone and beside_a_label and evidence < MATCH


def _strays(body: Body) -> set[int]:
    """Rows of percentages, and blanks or standards. `body` has been searched without those."""
    strays: set[int] = set()
    if body.may_hold_percentages():
        search = _Search(body := Body(body.grid, body.layout, body.columns, percentages=True))
        search.run()
        strays = {*search.summaries, *search.doubtful}
    return strays | (body.beyond_the_series() or body.near_nothing())


def _left_out(
    grid: Grid,
    layout: Layout,
    rows: set[int],
    option: Literal["totals", "strays", "unproved"],
    options: Options,
) -> set[int]:
    """All of these doubtful rows or none, as `option` says."""
    if rows and option not in options:
        doubtful, one = [layout.body[row] for row in sorted(rows)], len(rows) == 1
        it, they_are = ("it", "It is") if one else ("them", "They are")
        raise AmbiguousError(
            f"{grid.shown(doubtful)} could be data, or could sum up or describe the other rows. "
            f"Which {'is it' if one else 'are they'}?",
            {
                f"Not data: leave {it} out": cast(Options, {option: True}),
                f"{they_are} data: keep {it}": cast(Options, {option: False}),
            },
            grid.located(doubtful),
        )
    return rows if options.get(option) else set()


def rows_that_are_not_data(
    grid: Grid, layout: Layout, columns: list[Column], options: Options
) -> dict[int, Reason]:
    if grid.unit == "Entry" or not any(column.is_numeric for column in columns):
        return {}
    body = Body(grid, layout, columns)
    search = _Search(body)
    search.run()
    # Each kind has a question of its own, which a stored answer about another must not settle.
    summaries, doubtful = set(search.summaries), search.doubtful
    groups = search.may_be_groups()
    if not (answered := _left_out(grid, layout, groups & summaries, "unproved", options)):
        summaries, doubtful = summaries - groups, doubtful - groups
    answered |= _left_out(grid, layout, doubtful, "totals", options)
    if body.count <= _ROWS_ALL_EXAMINED and (body.labels or body.displaced):
        strays = _strays(body) - {*search.summaries, *search.doubtful, *body.notes, *groups}
        answered |= _left_out(grid, layout, strays, "strays", options)
    last = body.last_value()
    found = {row: Reason.NOTE if row > last else Reason.SUBHEADING for row in body.notes}
    for rows, reason in ((summaries, Reason.SUMMARY), (answered, Reason.ANSWERED)):
        found |= {row: reason if body.has_figure(row) else Reason.SUBHEADING for row in rows}
    return {layout.body[row]: reason for row, reason in found.items()}

"""With the answer hidden, nothing that is left on a lesson's first screen gives it away."""

import re

import numpy as np
import pytest

from mle_core.course import LESSONS
from mle_core.figures import packing
from mle_core.figures.live import evaluate
from mle_core.figures.marks import Spoiler
from mle_core.figures.scene import Panel
from mle_core.figures.theme import ANSWER_ROLES
from tests.support.scenes import drawn, links, shown

HIDDEN = {"answer": 0}
#: Words that are true of some data and false of others.
VERDICTS = re.compile(
    r"^no MLE(:|$)|sup ℓ|ℓ [−+] \d|keeps rising|never quite|ridge|given that|maximisers|misses"
    r"|no interval|lands at|^midrange|off the scale|\d more|no bound|\d estimates, each"
)


def is_visible(part):
    return getattr(part, "role", None) not in ANSWER_ROLES and evaluate(part.when, HIDDEN)


def visible_words(scene, state):
    words = [scene.hint, *(card.title for card in scene.cards)]
    words += [each.text for each in filter(is_visible, scene.readouts)]
    for panel in filter(is_visible, (each for column in scene.columns for each in column.panels)):
        axes = (panel.x, panel.y) if isinstance(panel, Panel) else panel.axes
        words += [panel.title, panel.description, *(axis.title for axis in axes)]
        for mark in filter(is_visible, getattr(panel, "marks", [])):
            words += [mark.name, mark.text]
    return [each.veiled if isinstance(each, Spoiler) else shown(each, state) for each in words]


def numbers(words):
    """To three figures, leaving out those that are round enough to turn up by chance."""
    found = (f"{float(each):.3g}" for each in re.findall(r"\d+\.\d+", words))
    return {each for each in found if len(each.replace(".", "").strip("0")) > 1}


@pytest.mark.parametrize(
    "lesson",  # a known truth frames the rest, whatever their sample
    [each for each in LESSONS if each.scene and each.name not in ("sampling", "estimators")],
    ids=lambda each: each.name,
)
def test_a_hidden_peak_is_not_in_the_middle_of_its_window(lesson):
    _, scene = drawn(lesson, {})
    (panel,) = (each for each in scene.panels if each.leads == "likelihood")
    level = [each for each in scene.panels if each.x == panel.x]
    drawn_there = (mark for each in [panel, *level] for mark in each.marks)
    summit = next(m for m in drawn_there if (m.role, m.symbol) == ("maximum", "diamond"))
    peak = np.ravel(evaluate(summit.coordinates[0]))[0]
    low, high = panel.x.veiled or (panel.x.low, panel.x.high)
    assert 0.09 < abs((peak - low) / (high - low) - 0.5) < 0.5
    assert low < evaluate(panel.handles[0].x) < high


@pytest.mark.parametrize(
    "lesson", [each for each in LESSONS if each.scene], ids=lambda each: each.name
)
def test_no_words_give_a_hidden_answer_away(lesson):
    leaks = []
    for link in links(lesson):
        stage, scene = drawn(lesson, link | {"count": "200", "at.answer": "0"})
        assert not stage.note
        answers = numbers(" ".join(shown(card.headline) for card in scene.cards))
        # The probe's own numbers may meet the answer by chance, but not wherever it stands.
        probes = (each for each in packing.pack(scene).variables if each.kind == "probe")
        moved = HIDDEN | {each.name: 0.7 * each.low + 0.3 * each.high for each in probes}
        pairs = zip(visible_words(scene, HIDDEN), visible_words(scene, moved), strict=True)
        leaks += [
            (link, words)
            for words, later in pairs
            if VERDICTS.search(words) or numbers(words) & numbers(later) & answers
        ]
    assert not leaks, "\n".join(map(str, leaks))

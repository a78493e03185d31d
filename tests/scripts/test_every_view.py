"""On every view and case of every lesson, the page's script prints the numbers on its cards."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import numpy as np
import pytest

from mle_core.course import LESSONS
from mle_core.figures import packing
from mle_core.lessons.common.examples import SamplingStudy
from mle_core.lessons.controls import Group, Selector
from tests.support.lessons import open_lesson
from tests.support.scenes import shown
from tests.support.scripts import LANGUAGES, output_of

#: A longer list is of models, each of which has its own test.
MOST_OPTIONS = 8
#: Python repeats the page's own samples and starts, so a few of each will do.
FEWER = {
    "sampling.settings.SamplingStudy": lambda *given: replace(SamplingStudy(*given), count=10),
    "estimators.refits._COUNTS": np.array([2, 40]),
    "estimators.refits._PLACES": np.log10([2, 40]),
    "estimators.refits.REFITS": 40,
    "estimators.scripts.REFITS": 40,
    "optimisers.race.map_side": lambda _: 6,
    "estimators.contests.SAMPLES": 20,
    "estimators.scripts.SAMPLES": 20,
    "cramer_rao.bound.SAMPLES": 20,
    "cramer_rao.bound.MOST_SEARCHED": 20,
    "cramer_rao.scripts.SAMPLES": 20,
    "cramer_rao.scripts.MOST_SEARCHED": 20,
}
#: What the cards say that no script prints.
UNPRINTED = re.compile(
    "|".join(
        [
            r"\b\d+/\d+|95% interval|−2ℓ|p \+ q = 1|Held fixed:.*",  # settings and names
            r"L is \S+ of its maximum",  # the visitor's guess
            r"Its preimage.*|M ties at.*",  # a property of the function, not of the fit
            r"\((distance|slope) .*? =|2 × drop \S+ =|Its cut-off.*|\S+ as wide",  # the working
            r"The exact bias.*|Exact( chance)?: \S+",  # theory beside a simulation
            r"\d+ steps|(Went downhill|At a saddle): \S+",  # a path, where slopes are differences
            r"\|score\|\W+(0\.\d+, eigenvalues.*|\S+)",  # rounding, or an ending at a cliff
        ]
    )
)
NUMBER = re.compile(r"(?<![\w.])(-?\d+(?:\.(\d+))?)(?:e([-+]?\d+))?(%?)")
CLOCK = re.compile(r"(\d+):(\d\d)(?::(\d\d))?")
RAISED = str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")


def selectors(group):
    for item in group.items:
        if isinstance(item, Group):
            yield from selectors(item)
        elif isinstance(item, Selector) and len(item.options) <= MOST_OPTIONS:
            yield item


def choices(lesson, link):
    lesson.settings(form := lesson.form(link))
    return {
        each.key: [o for o in each.options if o != each.value] for each in selectors(form.above)
    }


def links(lesson):
    """Each case, each view, and each other choice with the last view that offers it."""
    views = [{}, *({"view": each} for each in choices(lesson, {}).get("view", ()))]
    others = {
        (key, option): view | {key: option}
        for view in views
        for key, options in choices(lesson, view).items()
        for option in options
        if key not in ("view", "source")
    }
    found = [*views, *others.values(), *(dict(case.values) for case in lesson.cases)]
    return {urlencode(link)[:60]: link for link in found}


def numbers(text):
    """Each number's words, its value, and half of its last digit."""
    text = re.sub(
        "×10([⁻⁰¹²³⁴-⁹]+)|−", lambda m: ("e" + m[1] if m[1] else m[0]).translate(RAISED), text
    )
    text = CLOCK.sub(lambda m: f"{int(m[1]) % 12 * 3600 + int(m[2]) * 60 + int(m[3] or 0)}.0", text)
    for found in NUMBER.finditer(text):
        digits, decimals, power, percent = found.groups("")
        unit = 10.0 ** (int(power or 0) - 2 * bool(percent))
        yield found[0], float(digits) * unit, 0.5 * unit * 10.0 ** -len(decimals)


@pytest.fixture
def drawn(monkeypatch):
    """Scenes, caught on their way to being packed."""
    caught = []
    monkeypatch.setattr("mle_core.jobs.shared.run", lambda _, job, *args, **__: job(*args))
    monkeypatch.setattr("mle_core.jobs.shared.call", lambda job, *args: job(*args))
    monkeypatch.setattr(packing, "_veils", lambda scene: caught.append(scene) or {})
    for name, count in FEWER.items():
        monkeypatch.setattr(f"mle_core.lessons.{name}", count)
    return caught


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("lesson", "link"),
    [
        pytest.param(lesson, link, id=f"{lesson.name}?{name}")
        for lesson in LESSONS
        if lesson.scene
        for name, link in links(lesson).items()
    ],
)
def test_the_script_prints_what_the_cards_show(lesson, link, language, drawn):
    view = open_lesson(lesson.path, link | {"code": language})
    if not drawn:
        assert view.errors and not view.text.code
        return
    source = view.text.code[-1].value
    printed = [value for _, value, _ in numbers(output_of(source, language))]
    assert printed
    if language == "r" and "set.seed" in source:
        return  # other random numbers, which each simulation's own test holds to its error
    state = {key[3:]: float(value) for key, value in link.items() if key.startswith("at.")}
    for card in drawn[0].cards:
        text = UNPRINTED.sub("", f"{shown(card.headline, state)} | {shown(card.detail, state)}")
        for words, value, slack in numbers(text):
            # A whole number in a sentence counts something; after a sign it is a result.
            if not words.isdigit() or re.search(rf"(^|[=,]\s){words}", text):
                assert pytest.approx(value, abs=slack + 2e-4 * abs(value)) in printed, text

"""Hardy–Weinberg, linkage and EM, against the values in Rice and in Dempster, Laird and Rubin."""

import math

import numpy as np
import pytest

from mle_core.figures.live import evaluate
from mle_core.lessons.cells import LESSON, scenes
from mle_core.lessons.cells.mixture import mixture_fit, mixture_path
from mle_core.lessons.cells.scripts import cells_scripts
from mle_core.lessons.cells.tables import TABLES, Counted, LinkageEM
from tests.support.lessons import cards, open_lesson, words
from tests.support.scenes import visible_readouts
from tests.support.scripts import LANGUAGES, lines_of

BLOOD, LINKAGE = (Counted(key, table.counts) for key, table in TABLES.items())
FROM_A_HALF = [0.608247, 0.624321, 0.626489, 0.626777]


def test_the_blood_types():
    view = open_lesson("cells")
    assert BLOOD.estimate == pytest.approx(874 / 2058)
    assert cards(view)["Does it fit?"].startswith("X² = 0.0325 On 1 degree of freedom")
    stated = ("{874}{2058}", "340.587", "502.826", "185.587", "0.032504", "1 degree of freedom")
    assert all(each in words(view) for each in stated)


def test_the_linkage_counts():
    text = words(open_lesson("cells", {"table": "linkage"}))
    stated = (r"{15 + \sqrt{53809}}{394} = 0.626821", "0.61561", "0.60313", "2 degrees of freedom")
    assert all(each in text for each in stated)


def test_em_from_a_half():
    em = LinkageEM(LINKAGE)
    assert em.path(0.5)[1:5] == pytest.approx(FROM_A_HALF, abs=5e-7)
    assert em.informations == pytest.approx((377.5169, 435.3179), abs=5e-5)
    *_, before, after = np.array(em.path(0.5)) - (15 + math.sqrt(53809)) / 394
    assert after / before == pytest.approx(0.132779, abs=1e-5)
    text = words(open_lesson("cells", {"view": "em", "at.t": "0.5"}))
    assert all(str(each) in text for each in (*FROM_A_HALF, 0.132779, 0.04793, 0.05147))


@pytest.mark.parametrize("touching", [0.03, 0.4, 0.97])
def test_the_bound_touches_stays_below_and_peaks_at_the_next_step(touching):
    em, t = LinkageEM(LINKAGE), np.linspace(0.001, 0.999, 999)
    bound, loglik = em.bound(t, touching), LINKAGE.likelihood.loglik([t])
    assert (bound <= loglik + 1e-9).all()
    assert t[np.argmin(loglik - bound)] == pytest.approx(touching)
    assert t[bound.argmax()] == pytest.approx(em.step(touching), abs=1e-3)
    assert em.step(touching) == pytest.approx(
        LINKAGE.likelihood.em()(np.array([[touching]])).item()
    )


def test_the_estimate_follows_a_dragged_count():
    readouts = scenes.counts_scene(BLOOD).readouts
    assert "best t = 0.3535" in visible_readouts(readouts, {"n2": 0})  # 187/529
    for counts in ((9, 0, 0, 0), (1, 5, 5, 0), (30, 2, 7, 11)):
        assert TABLES["linkage"].estimate(counts) == pytest.approx(
            Counted("linkage", counts).estimate
        )


@pytest.mark.parametrize(("start", "peak"), [((-1, 1.5), 0), ((2, 1), 1), ((4.5, 2), 1)])
def test_the_start_decides_the_mixtures_peak(start, peak):
    result, path = mixture_fit(), np.array(mixture_path(*start))
    assert path[1] == pytest.approx(result.likelihood.em()(path[:1])[0])
    assert (np.diff(result.likelihood.loglik(path.T)) > -1e-12).all()
    assert path[-1] == pytest.approx(result.peaks[peak][1], abs=0.01)
    assert evaluate(scenes.mixture_scene(start).measures["ending"]) == 2 - peak


def test_the_cases_say_what_is_so():
    rare, empty, _, _, missing, _ = (cards(open_lesson("cells", c.values)) for c in LESSON.cases)
    assert rare["Estimate"].startswith("t\xa0=\xa00.4247") and "seldom" in rare["Does it fit?"]
    assert empty["Verdict"].startswith("Maximum on an edge")
    assert float(missing["Missing information"].partition("%")[0]) > 90


@pytest.mark.parametrize("counts", ["5, 0, 0, 0", "0, 3, 3, 0", "0, 0, 0, 1", "1e9, 1, 1, 1"])
@pytest.mark.parametrize("view", ["counts", "em"])
def test_lopsided_counts_are_drawn_and_explained(view, counts):
    shown = open_lesson("cells", {"view": view, "table": "linkage", "counts": counts})
    assert shown.errors == [] and "undefined" not in words(shown).lower().partition("## ")[2]


def test_typed_counts_survive_a_change_of_view():
    view = open_lesson("cells").set("counts", "10, 20, 30").set("view", "em")
    assert "set aside" in view.stage.text and view.errors == []
    assert view.set("view", "mixture").set("view", "counts").value("counts") == "10, 20, 30"
    assert "each of the 3 cells" in open_lesson("cells").set("counts", "1, 2").errors[0]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_script_takes_the_steps_of_em(language):
    scripts = cells_scripts(LESSON.read(LESSON.form({"view": "em", "at.t": "0.5"})))
    path = [numbers[0] for words, numbers in lines_of(scripts, language) if words == "EM"]
    assert path[:4] == pytest.approx(FROM_A_HALF, abs=1e-6)
    on_edge = LESSON.form({"view": "em", "table": "linkage", "counts": "10, 0, 0, 0"})
    assert dict(lines_of(cells_scripts(LESSON.read(on_edge)), language))["EM"][0] > 0.999


def test_a_rough_p_value_is_given_with_its_warning():
    # X² = 13.36 on one degree of freedom: erfc(√(X²/2)) = 0.00026. N expects 4.6.
    detail = scenes.counts_scene(Counted("blood", (12, 3, 9))).cards[-1].detail
    assert "p = 0.00026" in detail and "only rough" in detail

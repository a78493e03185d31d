import pytest

from mle_core.lessons.cramer_rao import bound as cramer_rao
from mle_core.lessons.invariance import induced as invariance
from mle_core.lessons.roots import survey as root_survey
from mle_core.lessons.sufficiency import twins as sufficiency
from tests.support.lessons import cards, open_lesson, scenes, words

EVERY_VIEW = [
    *(("invariance", {"g": key}) for key in invariance.FUNCTIONS),
    *(("roots", {"model": key}) for key in root_survey.TITLES),
    *(("sufficiency", {"model": key}) for key in sufficiency.TITLES),
    *(("cramer-rao", {"model": key}) for key in cramer_rao.EXAMPLES),
    ("cramer-rao", {"model": "bernoulli", "view": "variance"}),
]


@pytest.mark.parametrize(("path", "values"), EVERY_VIEW)
def test_each_view_has_a_picture_a_question_and_a_proof(path, values):
    app = open_lesson(path, values)
    assert not app.errors and not app.warnings
    assert len(scenes(app)) == len(app.in_text.select("[aria-label='Your prediction']")) == 1
    assert words(app).count("**Proof.**") == words(app).count("**What breaks.**") > 0


def test_the_variance_is_the_image_of_two_chances():
    app = open_lesson("invariance")
    assert cards(app)["MLE of γ"] == "γ = g(6/20) = 0.21 Its preimages are p = 0.3, 0.7."
    assert "averages 0.1995" in words(app)


def test_more_successes_than_trials_is_refused_and_kept():
    app = open_lesson("invariance").set("k", 21)
    assert "21 successes in 20" in app.errors[0]
    assert app.value("k") == "21"


def test_the_table_of_roots_follows_the_data():
    app = open_lesson("roots")
    assert "| −7.59519 | −21.134635 |" in words(app)
    app = app.set("data", "-5, 5")
    assert "MLEs: θ = −4.899 and 4.899" in words(app)
    assert "✗ 3 roots" in cards(app)["4. One root on a line?"]


def test_changing_the_model_brings_its_own_data():
    app = open_lesson("sufficiency")
    app = app.set("model", "window")
    assert "Every θ in [0.4, 0.7]" in cards(app)["Verdict for A"]


def test_dozens_of_distant_values_list_every_root():
    app = open_lesson("roots", {"data": ",".join(str(k * k) for k in range(1, 40))})
    assert words(app).count("| local maximum") == words(app).count("| local minimum") + 1 > 30

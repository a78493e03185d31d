import re

from mle_core.course import LESSONS
from tests.support.lessons import cards, open_lesson, scenes, words


def test_opens_with_the_answer_hidden():
    app = open_lesson("")
    assert scenes(app)[0]["state"]["answer"] == 0
    assert "μ = 12.4 g" in cards(app)["Estimate"]


def test_defines_the_words_that_later_lessons_use():
    text = words(open_lesson(""))
    for word in ("likelihood", "log-likelihood", "score", "curvature", "Hessian", "eigenvalues"):
        assert f"**{word}**" in text


def test_the_map_leads_to_every_lesson():
    html = "".join(each.proto.body for each in open_lesson("").text.get("html"))
    links = set(re.findall(r'href="./(.*?)"', html))
    assert links == {each.path for each in LESSONS}


def test_a_new_key_hides_the_answer_again():
    app = open_lesson("", {"at.answer": "1", "at.mu": "12", "readings": "11, 12"})
    app = app.press("simulate")
    assert app.link == {"seed": "1"} and scenes(app)[0]["state"]["answer"] == 0
    assert app.value("readings").count(",") == 4


def test_a_projector_can_show_each_picture():
    app = open_lesson("", {"projector": "1"})
    assert scenes(app)[0]["scene"]["guessFirst"]
    app = app.set("view", "coin")
    (shown,) = scenes(app)
    assert set(shown["state"]) == {"theta", "heads", "answer"}

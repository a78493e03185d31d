from mle_core.course import LESSONS
from tests.support.lessons import cards, open_lesson, run, scenes, words


def test_opens_with_the_answer_hidden():
    app = open_lesson("")
    assert scenes(app)[0]["state"]["answer"] == 0
    assert "μ = 12.4 g" in cards(app)["Estimate"]


def test_defines_the_words_that_later_lessons_use():
    text = words(open_lesson(""))
    for word in ("likelihood", "log-likelihood", "score", "curvature", "Hessian", "eigenvalues"):
        assert f"**{word}**" in text


def test_the_map_leads_to_every_other_lesson():
    links = {each.proto.page for each in open_lesson("").get("page_link")}
    assert links == {each.path for each in LESSONS if each.path}


def test_a_new_key_hides_the_answer_again():
    app = open_lesson("", {"at.answer": "1", "at.mu": "12", "readings": "11, 12"})
    run(app.button("simulate").click())
    assert scenes(app)[0]["state"]["answer"] == 0
    assert app.text_input("readings").value.count(",") == 4


def test_a_projector_can_show_each_picture():
    app = open_lesson("", {"projector": "1"})
    assert scenes(app)[0]["scene"]["guessFirst"]
    run(app.segmented_control("view").set_value("coin"))
    (shown,) = scenes(app)
    assert set(shown["state"]) == {"theta", "heads", "answer"}

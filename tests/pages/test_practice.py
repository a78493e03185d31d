import pytest

from mle_core.course import KINDS, kinds_for
from mle_core.lessons.practice.settings import PROGRESS, action
from mle_core.practice import Code
from mle_core.practice.progress import Attempt, Progress
from tests.support.lessons import open_lesson, words
from tests.support.practice import problem_for

CODE = Code("WEEK3")


def open_problem(kind):
    number = kinds_for(CODE).index(KINDS[kind]) + 1
    return open_lesson("practice", {"code": "week 3", "problem": str(number)})


def answer(app, kind, text):
    return app.set(action(CODE, kind, "answer"), text)


def key(kind):
    return problem_for(CODE, kind).key


def solved(app):
    return app.text.get("progress")[0].proto.text


def test_a_slip_is_named_and_then_the_right_answer_counts():
    mean = key("count-only").value
    app = answer(open_problem("count-only"), "count-only", f"{1 / mean:.3f}")
    assert "Rate for mean" in app.warnings[0]
    assert "**Answer:**" not in words(app)
    app = answer(app, "count-only", f"{mean:.2f}".replace(".", ","))
    assert "Right" in app.text.success[0].value
    assert "1 of" in solved(app)
    assert "**Answer:**" in words(app)


def test_there_is_no_mle_is_right_only_where_there_is_none():
    assert open_problem("threshold-one-sided").press("no-mle").text.success
    assert not open_problem("threshold-mean").press("no-mle").text.success


def test_a_choice_is_marked():
    app, choice = open_problem("valid-start"), key("valid-start")
    slipped = answer(app, "valid-start", choice.letter(choice.slips[0].answer))
    assert "Testing only the determinant" in slipped.warnings[0]
    assert answer(slipped, "valid-start", choice.letter(choice.right)).text.success


def test_a_formula_is_marked_and_shown_as_it_was_read():
    app = answer(open_problem("lognormal-curvature"), "lognormal-curvature", "-n/(2 (S/n)²)")
    assert r"\frac{n^{3}}{2 S^{2}}" in app.text.success[0].value


def test_nonsense_is_named_as_text_and_kept():
    app = answer(open_problem("count-only"), "count-only", "3 **b** $x$")
    assert "“b”" in app.text.info[0].value
    assert app.value(action(CODE, "count-only", "answer")) == "3 **b** $x$"


def test_hints_come_one_at_a_time_and_a_solution_seen_does_not_count():
    app, hints = open_problem("count-only"), problem_for(CODE, "count-only").hints
    for taken in range(len(hints)):
        assert [hint in words(app) for hint in hints] == [n < taken for n in range(len(hints))]
        app = app.press("hint")
    assert not app.control("hint")
    app = answer(app.press("reveal"), "count-only", str(key("count-only").value))
    assert app.text.success and "0 of" in solved(app)


def test_an_answer_is_still_there_after_a_visit_to_another_problem():
    app = answer(open_problem("count-only"), "count-only", "123")
    app = app.press("next")
    assert not app.warnings
    app = app.set("problem", "7")
    assert app.value(action(CODE, "count-only", "answer")) == "123"


def test_new_numbers_and_starting_again_each_give_a_clean_slate():
    app = answer(open_problem("count-only"), "count-only", str(key("count-only").value))
    app = app.press("new-code")
    assert app.value("code") != "week 3" and "0 of" in solved(app)
    assert app.value("problem") == "1"
    app = app.set("code", "WEEK3").set("problem", 7)
    assert "1 of" in solved(app)
    app = app.press("forget")
    assert "0 of" in solved(app) and app.value(action(CODE, "count-only", "answer")) == ""


@pytest.mark.parametrize(
    ("values", "named"),
    [({"code": "é!"}, "not a practice code"), ({"problem": "99"}, "problem=99")],
)
def test_a_links_bad_value_is_named(values, named):
    assert named in words(open_lesson("practice", values))


def test_checking_an_empty_box_asks_for_an_answer():
    app = answer(open_problem("count-only"), "count-only", "")
    assert app.text.info[0].value == "Type an answer first."
    assert answer(app, "count-only", str(key("count-only").value)).text.success


def test_what_was_done_offline_is_added_to_what_the_browser_holds():
    earlier = Progress()
    earlier.record(CODE, "bus-spread", Attempt(solved=True))
    right = {action(CODE, "count-only", "answer"): str(key("count-only").value)}
    done = {PROGRESS: earlier.dumps(), action(CODE, "count-only", "hints"): "1", **right}
    app = open_lesson("practice", {"code": "WEEK3", "problem": "7", **done})
    assert "2 of" in solved(app)
    assert Progress.loads(app.link[PROGRESS], KINDS).attempt(CODE, "count-only").hints == 1
    assert set(app.link) == {"code", "problem", PROGRESS}


def test_a_first_visit_and_new_numbers_give_every_kind_and_an_old_code_its_own_numbering():
    old = open_lesson("practice", {"code": "WEEK3"})
    assert len(old.options("problem")) == 31
    assert old.options("problem")[2] == "3. How much the bus varies"
    for app in (open_lesson("practice"), old.press("new-code"), old.press("latest-edition")):
        assert len(app.options("problem")) == len(KINDS)

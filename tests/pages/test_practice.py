import pytest

from mle_core.course import KINDS, problem_for
from mle_core.practice import Code
from mle_core.practice.progress import Attempt, Progress
from pages.parts.practice.storage import Store
from tests.support.lessons import open_lesson, run, words

CODE = Code("WEEK3")


def open_problem(kind):
    return open_lesson("practice", {"code": "week 3", "problem": str(list(KINDS).index(kind) + 1)})


def answer(app, kind, text):
    app.text_input(f"answer-{CODE}-{kind}").set_value(text)
    return run(app.button("check").click())


def key(kind):
    return problem_for(CODE, kind).key


def solved(app):
    return app.get("progress")[0].proto.text


def test_a_slip_is_named_and_then_the_right_answer_counts():
    mean = key("count-only").value
    app = answer(open_problem("count-only"), "count-only", f"{1 / mean:.3f}")
    assert "Rate for mean" in app.warning[0].value
    assert "**Answer:**" not in words(app)
    app = answer(app, "count-only", f"{mean:.2f}".replace(".", ","))
    assert "Right" in app.success[0].value
    assert "1 of" in solved(app)
    assert "**Answer:**" in words(app)


def test_there_is_no_mle_is_right_only_where_there_is_none():
    assert run(open_problem("threshold-one-sided").button("no-mle").click()).success
    assert not run(open_problem("threshold-mean").button("no-mle").click()).success


def test_a_choice_is_marked():
    app, choice = open_problem("valid-start"), key("valid-start")
    app.radio[0].set_value(choice.letter(choice.slips[0].answer))
    assert "Testing only the determinant" in run(app.button("check").click()).warning[0].value
    app.radio[0].set_value(choice.letter(choice.right))
    assert run(app.button("check").click()).success


def test_a_formula_is_marked_and_shown_as_it_was_read():
    app = answer(open_problem("lognormal-curvature"), "lognormal-curvature", "-n/(2 (S/n)²)")
    assert r"\frac{n^{3}}{2 S^{2}}" in app.success[0].value


def test_nonsense_is_named_as_text_and_kept():
    app = answer(open_problem("count-only"), "count-only", "3 **b** $x$")
    assert "“b”" in app.info[0].value
    assert app.text_input(f"answer-{CODE}-count-only").value == "3 **b** $x$"


def test_hints_come_one_at_a_time_and_a_solution_seen_does_not_count():
    app, hints = open_problem("count-only"), problem_for(CODE, "count-only").hints
    for taken in range(len(hints)):
        assert [hint in words(app) for hint in hints] == [n < taken for n in range(len(hints))]
        app = run(app.button("hint").click())
    assert "hint" not in [button.key for button in app.button]
    app = answer(run(app.button("reveal").click()), "count-only", str(key("count-only").value))
    assert app.success and "0 of" in solved(app)


def test_an_answer_is_still_there_after_a_visit_to_another_problem():
    app = answer(open_problem("count-only"), "count-only", "123")
    app = run(app.button("next").click())
    assert not app.warning
    app = run(app.selectbox("problem").set_value("7"))
    assert app.text_input(f"answer-{CODE}-count-only").value == "123"


def test_new_numbers_and_starting_again_each_give_a_clean_slate():
    app = answer(open_problem("count-only"), "count-only", str(key("count-only").value))
    app = run(app.button("new-code").click())
    assert app.text_input("code").value != "week 3" and "0 of" in solved(app)
    app = run(app.text_input("code").set_value("WEEK3"))
    assert "1 of" in solved(app)
    app = run(app.button("forget").click())
    assert "0 of" in solved(app) and app.text_input(f"answer-{CODE}-count-only").value == ""


@pytest.mark.parametrize(
    ("values", "named"),
    [({"code": "é!"}, "not a practice code"), ({"problem": "99"}, "problem=99")],
)
def test_a_links_bad_value_is_named(values, named):
    assert named in words(open_lesson("practice", values))


def test_work_done_before_the_browser_answers_is_added_to_what_it_holds():
    earlier, store = Progress(), Store()
    earlier.record(CODE, "bus-spread", Attempt(solved=True))
    store.change(CODE, "count-only", hints=1)
    store.receive(earlier.dumps())
    assert list(store.progress.sets[CODE]) == ["bus-spread", "count-only"]
    assert store.stamp

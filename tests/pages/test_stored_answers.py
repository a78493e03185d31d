"""A stored answer applies to its own question alone. Numbered ones are as release 0.2.1 wrote."""

import pytest

from mle_core.lessons.common.doubts import AS_BEFORE
from mle_core.reading import summaries
from mle_core.reading.options import Options
from tests.pages.test_fit import pasted
from tests.pages.test_fit_tables import first_estimate, is_asking
from tests.support.lessons import cards, open_lesson

BLANK_AND_TOTAL = "Sample,Mass\nBlank,1\nS1,3\nS2,5\nS3,2\nS4,7\n,18"
BLANK_AND_CODE = "Sample,Mass\nBlank,1\nS1,3\nS2,5\nS3,9999\nS4,2\nS5,7"
BLOCKS = "x,Freq,x,Freq,Note\n1,4,5,2,wet\n2,5,6,1\n3,3,7,7\n4,9999,8,2"
TOTAL = "x\n3\n5\n2\n7\n17"


def fitted(text, **values):
    return pasted(text, model="normal", **values)


@pytest.mark.parametrize(("text", "question"), [(BLANK_AND_TOTAL, 1), (BLANK_AND_CODE, 0)])
def test_an_old_answer_is_kept_and_does_not_settle_a_new_question(text, question):
    app = fitted(text, doubt1="0")
    assert is_asking(app)
    assert first_estimate(app.reply(1, question)) == pytest.approx(18 / 5)


def test_an_old_choice_of_columns_lasts_only_if_the_blocks_stay_apart():
    app = fitted(BLOCKS, doubt1="0", x="2", freq="none", cens="none")
    assert is_asking(app)
    assert first_estimate(app.reply(1)) == pytest.approx(12 / 3)
    assert is_asking(app.reply(0))
    assert "x" not in app.reply(0).link


@pytest.mark.parametrize(
    ("text", "mean"),
    [
        ("Tube,Mass,Age\nBlank,1,0\nS1,5,7\nS2,6,9\nS3,8,4\nS4,6,8", "5.2"),
        ("Wood,Alive,Dead\nElm,42,30\nOak,65,25\nAsh,51,12\nFir,38,24\nShare,68,32", "52.8"),
    ],
)
def test_a_box_keeps_its_old_answer_for_the_question_after_a_new_one(text, mean):
    app = open_lesson("normal", {"data": text, "data-doubt1": "1"})
    assert is_asking(app)
    assert cards(app.reply(1))["Estimate"].startswith(f"μ\xa0=\xa0{mean}")


def test_numbered_answers_become_named_ones():
    app = open_lesson("normal", {"data": "1,5\n2,25\n3,5", "data-doubt1": "1", "data-doubt2": "0"})
    assert not {"data-doubt1", "data-doubt2"} & app.link.keys()
    for view in (app, open_lesson("normal", app.link)):
        assert cards(view)["Estimate"].startswith("μ\xa0=\xa06.833")


def test_an_old_answer_travels_with_its_model():
    link = {"from": "fit", "fit.source": "paste", "fit.data": TOTAL, "fit.model": "poisson"}
    wald = cards(open_lesson("intervals", link | {"fit.doubt1": "0"}))["Wald"]
    assert "2.23\xa0to\xa06.27" in wald  # 4.25 ± 1.96 √(4.25 / 4)


def test_a_named_answer_is_not_taken_for_a_question_about_other_rows(monkeypatch):
    link = fitted(BLANK_AND_CODE).reply(0).reply(0, question=1).link
    assert first_estimate(open_lesson("fit", link)) == pytest.approx(17 / 4)
    monkeypatch.setattr(summaries, "_strays", lambda _body: {0, 1})
    assert is_asking(open_lesson("fit", link | {"data": BLANK_AND_CODE + " "}))  # not remembered


def test_a_name_stays_the_same_from_release_to_release():
    app = fitted(BLANK_AND_TOTAL, **{"doubt-totals-8e4e447f": "0"}).reply(1, question=1)
    assert first_estimate(app) == pytest.approx(18 / 5)


def test_every_question_added_since_is_left_out_of_the_numbering():
    in_0_2_1 = (
        "decimal one_column totals header preamble across folded codes hidden sheet keep drop "
        "values pooled frequency upper censoring censored side classes cumulative"
    )
    assert Options.__annotations__.keys() - in_0_2_1.split() == AS_BEFORE.keys()


def test_a_textbook_table_opens_with_no_question():
    app = pasted("Goals,Frequency\n0,20\n1,35\n2,28\n3,14\nat least 4,13", model="poisson")
    assert first_estimate(app) == pytest.approx(1.7337, abs=5e-5)

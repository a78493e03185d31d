import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from mle_core.course import KINDS
from mle_core.lessons.practice.settings import explorer_link
from mle_core.practice import Code
from mle_core.practice.codes import LATEST_EDITION
from mle_core.practice.problem import Formula, Number
from mle_core.practice.progress import STORAGE_NAME as NAME
from mle_core.practice.progress import Attempt, Progress
from tests.practice import independent
from tests.support.practice import problem_for

CODE = Code("WEEK3", LATEST_EDITION)
MEAN = problem_for(CODE, "count-only").key.value


def number_of(kind):
    return str(list(KINDS).index(kind) + 1)


def open_problem(visit, kind="count-only"):
    visit.open(f"practice?code={CODE}&problem={number_of(kind)}", explorer=False)
    return visit.page


def answer(page, text):
    page.get_by_label("Your answer").fill(text)
    page.get_by_label("Your answer").press("Enter")


def wait_until_saved(page, text):
    page.wait_for_function("([key, text]) => localStorage[key]?.includes(text)", arg=[NAME, text])


def test_progress_survives_a_reload_and_a_bare_link_resumes_it(visitor):
    visit = visitor()
    page = open_problem(visit)
    page.get_by_role("button", name="Hint 1").click()
    expect(page.get_by_text("Hint 1.")).to_be_visible()
    wait_until_saved(page, '"hints":1')
    page.reload()
    expect(page.get_by_text("Hint 1.")).to_be_visible()
    answer(page, f"{MEAN:.2f}")
    wait_until_saved(page, '"solved":true')

    visit.open("practice", explorer=False)
    expect(page.get_by_text(f"1 of {len(KINDS)} solved")).to_be_visible()
    expect(page.get_by_label("Your answer")).to_have_value(f"{MEAN:.2f}")
    expect(page.get_by_text("Right.")).to_be_visible()
    visit.wait_for_link("code")
    assert visit.link == {"code": str(CODE), "problem": number_of("count-only")}


def test_two_tabs_keep_each_others_work(visitor):
    visit = visitor()
    first, second = open_problem(visit), visit.page.context.new_page()
    second.goto(f"{visit.address}/practice?code={CODE}&problem={number_of('bus-punctual')}")
    second.get_by_role("button", name="There is no MLE").click()
    expect(first.get_by_text(f"1 of {len(KINDS)} solved")).to_be_visible()
    answer(first, f"{MEAN:.2f}")
    expect(second.get_by_text(f"2 of {len(KINDS)} solved")).to_be_visible()


@pytest.mark.parametrize(
    ("sabotage", "notice"),
    [
        (f"localStorage['{NAME}'] = '{{\"version\": 1, \"attempts\": [[<img'", "is kept"),
        (
            f"const set = Storage.prototype.setItem; Storage.prototype.setItem = function (k, v) "
            f"{{ if (k === '{NAME}') throw new Error('full'); set.call(this, k, v) }}",
            "will not store",
        ),
    ],
    ids=["damaged", "full"],
)
def test_marking_goes_on_when_storage_fails(visitor, sabotage, notice):
    visit = visitor()
    visit.page.add_init_script(sabotage)
    page = open_problem(visit)
    answer(page, f"{MEAN:.2f}")
    expect(page.get_by_text(f"1 of {len(KINDS)} solved")).to_be_visible()
    expect(page.get_by_text(notice)).to_be_visible()


def test_the_downloads_show_their_formulas_offline(visitor, tmp_path):
    page = open_problem(visitor())
    page.get_by_text("Print a worksheet").click()
    for label in ("Worksheet", "Answer key"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label, exact=True).click()
        saved = tmp_path / download.value.suggested_filename
        download.value.save_as(saved)
        paper = visitor(offline=True, at=saved.as_uri()).page
        paper.goto(saved.as_uri())
        expect(paper.locator("section")).to_have_count(len(KINDS))
        assert (f"{MEAN:.4g} hours" in paper.inner_text("main")) == (label == "Answer key")
        top, bottom = (
            each.bounding_box() for each in paper.locator("mfrac").first.locator("> *").all()
        )
        assert top["y"] + top["height"] <= bottom["y"]


def test_every_problem_and_solution_fits_a_phone(visitor):
    visit, progress = visitor(360, 740, has_touch=True), Progress()
    for kind in KINDS:
        progress.record(CODE, kind, Attempt(revealed=True))
    page = open_problem(visit, "loglik-value")
    page.evaluate("([key, text]) => localStorage[key] = text", [NAME, progress.dumps()])
    page.reload()
    card = page.locator(".st-key-problem-card")
    for number, kind in enumerate(KINDS.values(), 1):
        expect(page.get_by_label("Problem", exact=True)).to_have_value(str(number))
        visit.settle()
        expect(card.get_by_text("Answer:")).to_be_visible()
        expect(page.get_by_label("Problem", exact=True)).to_be_in_viewport()
        expect(card.locator(".katex-error")).to_have_count(0)
        expect(card).not_to_contain_text(re.compile(r"\$|\*\*"))
        assert card.evaluate("card => card.scrollWidth <= card.clientWidth"), kind.name
        card.get_by_role("button", name="Next").tap()


def test_the_link_leads_to_the_explorer_and_back(visitor):
    visit = visitor()
    page = open_problem(visit)
    page.get_by_role("button", name="Solution").click()
    page.get_by_role("link", name="See these numbers").click()
    expect(visit.findings).to_contain_text(f"β = {MEAN:.4g}")
    page.go_back()
    expect(page.get_by_text(f"{MEAN:.4g} hours")).to_be_visible()


#: For a choice, what the lesson must show instead.
CHOSEN = {
    "valid-start": lambda start, **_: "Arrived",
    "same-curve": lambda x, twin: "Same sum, same shape",
    "read-eigenvalues": lambda x: max(independent.two_means_eigenvalues(x)),
}
#: These answers are in the lesson's text, below its explorer.
BELOW = {"bus-spread", "times-known", "read-eigenvalues", "coin-ratio"}


def shows(visit, kind, expected):
    text = visit.readout.inner_text() + " " + visit.findings.inner_text()
    if expected is None or isinstance(expected, str):
        return (expected or "No maximum") in text
    if kind in BELOW:
        text = " ".join(visit.page.locator(".stMain .stMarkdown").all_inner_texts())
    numbers = re.findall(r"(-?\d+\.?\d*)(%?)", text.replace("−", "-"))
    return pytest.approx(expected, rel=0.005) in [float(n) / (100 if p else 1) for n, p in numbers]


def test_each_linked_lesson_shows_its_problems_answer(visitor):
    visit, missing = visitor(), {}
    for kind in KINDS.values():
        problem = problem_for(CODE, kind.name)
        has_value = isinstance(problem.key, Number | Formula)
        expected = (independent.NUMBERS if has_value else CHOSEN)[kind.name](**problem.given)
        if kind.name == "uniform-error":  # as the link's note says, the lesson's θ is 10
            expected *= (10 / problem.given["end"]) ** 2
        visit.open(f"{kind.lesson}?{urlencode(explorer_link(problem))}")
        expect(visit.page.get_by_text("cannot be used")).to_have_count(0)
        if not shows(visit, kind.name, expected):
            missing[kind.name] = expected
    assert missing == {}

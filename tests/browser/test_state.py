"""Nothing typed is lost, whatever happens to the tab or the connection."""

import pytest
from playwright.sync_api import expect

from harness.servers import LAUNCHER, free_port, running
from mle_core.practice import Code
from tests.support.practice import problem_for

SIX = "1.2 3.4 0.7 2.2 5.9 4.1"
LONG = " ".join(str(100 + each % 7) for each in range(1400))  # their mean is 103


def test_looking_changes_nothing(visitor):
    visit = visitor().open(f"intervals?example=gamma&data={SIX}")
    visit.press("More settings")
    visit.page.get_by_role("radio", name="θ").click()
    visit.page.get_by_role("radio", name="99%").click()
    visit.settle()
    assert visit.link == {"example": "gamma", "data": SIX, "parameter": "scale", "level": "99"}
    expect(visit.page.get_by_label("Size of a simulated sample")).to_have_value("25")


def test_the_first_action_after_a_restart_counts(visitor, tmp_path):
    port = free_port()
    command, address = [*LAUNCHER, "--no-browser", "--port", str(port)], f"http://127.0.0.1:{port}"
    practice, paste, upload, early = (visitor(at=address) for _ in range(4))
    with running(command, address):
        practice.open("practice?code=WEEK3&problem=7", explorer=False)
        practice.page.get_by_label("Your answer").fill("123")
        practice.press("Check")
        paste.open("fit?source=paste").type("A list of numbers", LONG)
        upload.open("fit?source=upload", explorer=False)
        (data := tmp_path / "hours.csv").write_text("hours\n3\n5\n10\n")
        upload.page.locator("input[type=file]").set_input_files(data)
        expect(upload.findings).to_contain_text("μ = 6")
        early.open("threshold")
    early.page.get_by_label("m, below zero").fill("10")
    early.page.keyboard.press("Enter")
    expect(early.page.get_by_text("No connection")).to_be_visible()
    with running(command, address):
        right = problem_for(Code("WEEK3"), "count-only").key.value
        practice.page.get_by_label("Your answer").fill(f"{right:.4g}")
        practice.press("Check")
        expect(practice.page.get_by_text("Right.")).to_be_visible()
        for visit, estimate in ((paste, "β = 103"), (upload, "β = 6")):
            visit.page.get_by_label("Model", exact=True).select_option("exponential")
            expect(visit.findings).to_contain_text(estimate)
        expect(early.page.locator(".stMain")).to_contain_text(r"\frac{10}{20}")
        for visit in (practice, paste, upload, early):
            visit.page.close()
            visit.errors.clear()  # the lost connection


def test_long_data_outlast_a_reload_and_their_link_says_what_it_lacks(visitor):
    visit = visitor().open("fit?source=paste")
    visit.type("A list of numbers", LONG)
    expect(visit.page.get_by_text("too long for a link to carry")).to_be_visible()
    assert len(visit.page.url) < 200
    visit.page.reload()
    expect(visit.findings).to_contain_text("μ = 103")
    visit.page.go_back()
    expect(visit.findings).to_contain_text("μ = 19")
    visit.page.go_forward()
    expect(visit.findings).to_contain_text("μ = 103")
    other = visitor().open(visit.page.url.removeprefix(f"{visit.address}/"))
    expect(other.page.get_by_text("“data” did not fit in this link")).to_be_visible()


@pytest.mark.parametrize(
    ("text", "button"),
    [(SIX, "all values are equal"), (SIX, "Simulate"), ("1 2 l5", "↺ Back to the example")],
)
def test_one_click_brings_back_data_that_were_replaced(visitor, text, button):
    visit = visitor().open("normal?spread=sigma")
    visit.type("Data, x", text)
    visit.press(button)
    assert visit.link.get("data") != text
    visit.page.reload()
    visit.press("↩ Bring back my data")
    assert visit.link == {"spread": "sigma", "data": text}
    expect(visit.page.get_by_text("Bring back my data")).to_be_hidden()


def test_text_left_in_its_box_is_kept_by_the_next_click(visitor):
    visit = visitor().open("normal")
    visit.page.get_by_label("Data, x").fill(SIX)
    visit.page.get_by_label("Model", exact=True).focus()
    visit.page.get_by_label("Model", exact=True).select_option("lognormal")
    visit.settle()
    assert visit.link == {"data": SIX, "model": "lognormal"}


def test_data_keep_their_model_through_another_view(visitor):
    visit = visitor().open("estimators?view=bootstrap&model=uniform&data=2+3+7+4")
    before = visit.findings.inner_text()
    for view in "Rivals", "The bootstrap":
        visit.page.get_by_text(view, exact=True).first.click()
        visit.settle()
    expect(visit.findings).to_have_text(before, use_inner_text=True)


def test_back_steps_through_views_and_not_through_drags(visitor):
    visit = visitor().open("threshold")
    visit.type("m, below zero", "9")
    for _ in range(3):
        before = visit.page.url
        visit.drag(-15, 0)
        visit.page.mouse.up()
        visit.page.wait_for_function("before => location.href !== before", arg=before)
    visit.page.go_back()
    expect(visit.page.get_by_label("m, below zero")).to_have_value("6")
    assert visit.link == {}


def test_a_hidden_answer_stays_hidden_from_page_to_page(visitor):
    visit = visitor(390, 750).open("threshold?projector=1&at.answer=0")
    visit.press("Lessons")
    visit.page.get_by_role("link", name="Normal and lognormal").click()
    visit.settle()
    assert visit.link == {"projector": "1", "at.answer": "0"}
    assert "22.75" not in visit.page.inner_text("body")
    expect(visit.page.locator(".lab-header .lab-menu:visible")).to_have_count(0)


def test_a_long_run_can_be_stopped_and_tried_again(visitor):
    visit = visitor(390, 750).open("sampling?example=covariance&count=1400")
    visit.unfold(visit.page.get_by_label("As n grows")).click()
    visit.page.get_by_role("button", name="Stop").click()
    expect(visit.page.get_by_text("Stopped.")).to_be_visible()
    visit.press("Try again")
    expect(visit.findings).to_contain_text("1,400 samples")


def test_a_browser_without_iterator_helpers_gets_the_whole_page(visitor):
    visit = visitor()
    visit.page.add_init_script("delete Iterator.prototype.toArray; delete Promise.withResolvers")
    visit.open("bus")
    expect(visit.page.get_by_text("Write down the likelihood.")).to_be_visible()
    expect(visit.page.get_by_text("too old")).to_be_hidden()


def test_a_browser_that_is_older_still_gets_a_sentence(visitor):
    visit = visitor()
    visit.page.add_init_script("delete Array.prototype.toSorted")
    visit.page.goto(f"{visit.address}/bus")
    expect(visit.page.get_by_text("This browser is too old")).to_be_visible()
    visit.errors.clear()


def test_a_sample_that_was_fetched_ahead_is_the_one_that_its_link_gives(visitor):
    visit = visitor()
    # A crowded machine would put the request off.
    visit.page.route(
        "**/api/ahead",
        lambda route: route.fulfill(response=route.fetch(url=f"{visit.address}/api/stage?soon")),
    )
    visit.open("bus?seed=7")
    button = visit.unfold(visit.page.locator("[data-key=simulate]"))
    with visit.page.expect_response("**/api/ahead"):
        button.hover()
    assert visit.link == {"seed": "7"}
    visit.requests.clear()
    button.click()
    visit.settle()
    assert not [address for address in visit.requests if "api/stage" in address]
    assert visit.findings.inner_text() == visitor().open("bus?seed=8").findings.inner_text()

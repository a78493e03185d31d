"""A student alone with a phone, and a presenter with a clicker."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from mle_core.course import LESSONS
from mle_core.datasets import CLASSICS
from mle_core.lessons.guide import Move
from tests.support.phone import COLLISIONS, OFF_SCREEN, PHONE, make_move, stage_drawn, swipe
from tests.support.scenes import links
from tests.support.visit import Visit

EXPLORED = [lesson for lesson in LESSONS if lesson.scene]
GUIDED = [lesson for lesson in LESSONS if lesson.guide]
SMALL_BOXES = """() => [...document.querySelectorAll(
    '#lab-stage :is([type=text], [type=number], textarea, select)'
)].filter(each => parseFloat(getComputedStyle(each).fontSize) < 16).map(each => each.ariaLabel)"""


def go(visit, path):
    """Follow a link within the app, which costs far less than loading it again."""
    visit.page.evaluate(
        "path => { history.pushState(null, '', path); dispatchEvent(new Event('popstate')); }",
        f"./{path}",
    )
    stage_drawn(visit.page)


def stage_only(visit):
    """The text below takes most of a page's time, and plays no part here."""
    visit.page.route(
        "**/static/js/index*", lambda route: route.fulfill(content_type="text/javascript")
    )
    visit.page.goto(f"{visit.address}/coin")
    visit.page.wait_for_function("() => window.Plotly")
    stage_drawn(visit.page)
    return visit


@pytest.fixture(scope="module")
def phone(chromium, address):
    """One tab for the whole course."""
    screen = {"width": PHONE["width"], "height": PHONE["height"]}
    with chromium.new_context(viewport=screen, has_touch=True, is_mobile=True) as context:
        visit = stage_only(Visit(context.new_page(), address))
        yield visit
    assert visit.errors == []


def outcome(page, expected):
    expect(page.locator("#lab-stage")).to_have_attribute("data-guide", expected, timeout=15_000)
    stage_drawn(page)


@pytest.mark.parametrize("lesson", GUIDED, ids=lambda each: each.name)
def test_a_guide_is_completed_by_touch_alone(phone, lesson):
    visit, page = phone, phone.page
    go(visit, lesson.path)
    page.get_by_role("button", name="Guide me").tap()
    for number, step in enumerate(lesson.guide, 1):
        expect(page.locator("[aria-current=step]")).to_have_text(str(number))
        outcome(page, "asking")
        assert page.evaluate(OFF_SCREEN) + page.evaluate(COLLISIONS) == [], number
        if isinstance(step, Move):
            make_move(page, step.solution)
        else:
            page.locator("[data-pick]").nth(step.right).tap()
        outcome(page, "right")
        assert page.evaluate(OFF_SCREEN) + page.evaluate(COLLISIONS) == [], number
        page.locator(".lab-onward").tap()
    onward = LESSONS[LESSONS.index(lesson) + 1]
    expect(page.locator("h1")).to_have_text(onward.heading)
    assert not onward.guide or visit.link["guide"] == "1"
    tick = page.locator(f".lab-course [data-lesson='{lesson.path}']").evaluate(
        "link => getComputedStyle(link, '::after').content"
    )
    assert "done" in tick


@pytest.mark.parametrize("lesson", EXPLORED, ids=lambda each: each.name)
def test_a_phones_first_screen_holds_the_question_the_data_and_the_likelihood(phone, lesson):
    go(phone, lesson.path)
    page = phone.page
    assert page.evaluate(OFF_SCREEN) + page.evaluate(SMALL_BOXES) == []
    for part in (
        ".lab-opening",
        ".lab-leading[data-leads=data]",
        ".lab-leading[data-leads=likelihood] .lab-handle",
        ".lab-leading [data-testid=probe]",
    ):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


@pytest.fixture(scope="module")
def desktop(chromium, address):
    with chromium.new_context(viewport={"width": 1280, "height": 720}) as context:
        yield stage_only(Visit(context.new_page(), address))


@pytest.mark.parametrize("lesson", EXPLORED, ids=lambda each: each.name)
def test_no_label_sits_on_another_in_any_view_or_case(phone, desktop, lesson):
    faults = []
    sets = [{"set": name} for name in CLASSICS] * (lesson.name == "fit")
    for link in links(lesson) + sets:
        for visit in phone, desktop:
            go(visit, f"{lesson.path}?{urlencode(link | {'count': '200'})}")
            found = visit.page.evaluate(COLLISIONS)
            faults += [(link, visit is phone, found)] if found else []
    assert faults == []


def test_a_wrong_prediction_is_corrected_and_a_move_that_falls_short_is_not_counted(visitor):
    visit = visitor(**PHONE).open("coin?guide=1")
    page = visit.page
    page.locator("[data-pick='0']").tap()
    expect(page.get_by_text("Not quite. The answer: 0.8.")).to_be_visible()
    page.reload()
    outcome(page, "wrong")
    page.locator(".lab-onward").tap()
    outcome(page, "asking")
    make_move(page, {"p": 0.65})
    visit.wait_for_link("at.p")
    outcome(page, "asking")
    page.get_by_role("button", name="Show me").tap()
    outcome(page, "right")


def test_a_clicker_does_each_step_and_moves_on(visitor):
    visit = visitor().open("coin?projector=1")
    for key, expected, number in [
        ("PageDown", "asking", "1"),
        ("PageDown", "right", "1"),
        ("PageDown", "asking", "2"),
        ("ArrowRight", "right", "2"),
        ("PageUp", "asking", "1"),
    ]:
        visit.page.keyboard.press(key)
        outcome(visit.page, expected)
        assert (visit.link["guide"], visit.link["projector"]) == (number, "1")


def test_dragged_data_move_the_estimate_at_once_and_reach_the_link_on_release(visitor):
    visit = visitor().open("coin?view=prior")
    handle, requests = visit.page.get_by_test_id("observation"), len(visit.requests)
    width = visit.page.locator(".lab-overlay").first.bounding_box()["width"]
    visit.drag(-0.5 * width / 1.06, 0, handle)
    expect(visit.findings).to_contain_text("p = 0.3000")
    assert len(visit.requests) == requests
    visit.page.mouse.up()
    visit.wait_for_link("heads")
    assert visit.link["heads"] == visit.page.get_by_label("Heads", exact=True).input_value() == "3"
    visit.page.go_back()
    expect(visit.findings).to_contain_text("p = 0.8000")


def test_a_phone_unfolds_its_settings_and_a_tap_on_the_plot_leaves_the_data_alone(visitor):
    visit = visitor(**PHONE).open("coin")
    plot = visit.page.locator(".lab-overlay").first.bounding_box()
    swipe(visit.page, (plot["x"] + 30, plot["y"] + 60))
    expect(visit.page.get_by_label("Heads", exact=True)).to_be_hidden()
    visit.page.get_by_role("button", name="Data and settings").tap()
    expect(visit.page.get_by_label("Heads", exact=True)).to_have_value("8")
    expect(visit.page.get_by_label("Heads", exact=True)).to_be_visible()
    assert visit.link == {}


@pytest.mark.parametrize(
    ("path", "key"),
    [
        ("threshold", "m"),
        ("invariance", "k"),
        ("cramer-rao", "data"),
        ("intervals", "data"),
        ("optimisers", "data"),
        ("fit", "moved"),
        ("fit?source=paste", "moved"),
        ("formula", "data"),
    ],
)
def test_a_finger_drags_the_data(phone, path, key):
    go(phone, path)
    before = phone.findings.text_content()
    box = phone.page.get_by_test_id("observation").last.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    swipe(phone.page, (x, y), (x - 40, y))
    expect(phone.findings).not_to_have_text(before)
    stage_drawn(phone.page)
    assert key in phone.link


@pytest.mark.parametrize(
    ("path", "key", "others"),
    [
        ("bus?times=11:52 AM, 12:03:20 PM, 12:09 PM", "times", "11:52 AM, 12:03:20 PM, "),
        ("normal?data=-1.23456789, 2e-7, 3", "data", "-1.23456789, 2e-7, "),
    ],
)
def test_dragging_one_observation_keeps_the_others_as_they_were_typed(visitor, path, key, others):
    visit = visitor().open(path)
    typed = visit.link[key]
    visit.drag(25, 0, visit.page.get_by_test_id("observation").last)
    expect(visit.page.locator(".lab-unfitted")).to_have_count(1)
    visit.page.mouse.up()
    expect(visit.page.locator(".lab-unfitted")).to_have_count(0)
    assert visit.link[key] != typed and visit.link[key].startswith(others)


@pytest.mark.parametrize("screen", [PHONE, {}], ids=["phone", "desktop"])
def test_an_open_menu_leaves_the_error_about_its_box_in_view(visitor, screen):
    visit = visitor(**screen).open("regression")
    box = visit.unfold(visit.page.get_by_label("x", exact=True))
    box.fill("1 2 3")
    box.press("Enter")
    error = visit.page.get_by_role("alert")
    expect(error).to_contain_text("one y for each x")
    menu = visit.page.locator(".lab-fold[open] > .lab-menu").bounding_box()
    assert error.bounding_box()["y"] >= menu["y"] + menu["height"]
    way_on = visit.page.get_by_role("button", name="Back to the example")
    way_on.tap() if screen else way_on.click(delay=100)
    expect(visit.findings).to_contain_text("β₁ = 3.932")


def test_the_drops_label_clears_the_probe_at_the_peak(phone):
    go(phone, "intervals?at.mean=3.4")
    label = phone.page.locator(".lab-overlay text", has_text="drop").bounding_box()
    probe = phone.probe.bounding_box()
    assert label["x"] - (probe["x"] + probe["width"] / 2) >= 10


def test_a_phone_shows_the_data_that_are_bootstrapped(phone):
    go(phone, "estimators?view=bootstrap&data=2.1 3.5 0.4 9")
    assert phone.page.evaluate(OFF_SCREEN) == []
    expect(phone.page.get_by_test_id("observation").last).to_be_in_viewport()

"""What every lesson must do in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from harness.servers import serving
from mle_core.course import LESSONS

PATHS = [lesson.path for lesson in LESSONS]
EXPLORED = [path for path in PATHS if path != "practice"]
OUR_MARKUP = ".lab-header, #lab-stage, .stMain :is(.stMarkdown, .stHtml, .stBidiComponent)"
SHAPES = (
    "[...document.querySelectorAll('.lab-overlay path')].map(path => path.getAttribute('d')).join()"
)
OVERFLOW = """() => {
    const main = document.documentElement;
    return [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight];
}"""


def assert_reads_cleanly(visit):
    page = visit.page
    assert page.locator(".stException, .katex-error").count() == 0
    assert "fault of its own" not in page.inner_text("#lab-page")
    prose = page.evaluate(
        """() => {
            const copy = document.querySelector('#lab-page').cloneNode(true);
            copy.querySelectorAll('.katex, math, code, style, textarea').forEach(n => n.remove());
            return copy.textContent;
        }"""
    )
    assert not [mark for mark in ("$", "\\", "**") if mark in prose], prose


def test_deep_links_work_on_a_fresh_server(visitor):
    with serving() as fresh:
        for lesson in reversed(LESSONS):
            visit = visitor(at=fresh.address).open(lesson.path, explorer=lesson.path in EXPLORED)
            assert visit.page.title().startswith(lesson.title)
            assert_reads_cleanly(visit)
            visit.page.close()


@pytest.mark.parametrize("path", EXPLORED)
def test_a_drag_stays_in_the_browser_until_release(visitor, path):
    visit = visitor().open(path)
    box = visit.page.locator(".lab-explorer").first.bounding_box()
    assert box["y"] + box["height"] <= 720
    readout, shapes = visit.readout.inner_text(), visit.page.evaluate(SHAPES)

    def traffic():  # the text's fonts and scripts may still be arriving
        return len(visit.sent), [url for url in visit.requests if "/assets/" not in url]

    before = traffic()
    visit.drag(-23, -9)
    expect(visit.readout).not_to_have_text(readout, use_inner_text=True)
    assert visit.page.evaluate(SHAPES) != shapes
    assert traffic() == before
    visit.page.mouse.up()
    visit.page.wait_for_function("location.search.includes('at.')")
    visit.settle()
    moved = visit.readout.inner_text()
    visit.page.reload()
    expect(visit.readout).to_have_text(moved, use_inner_text=True)


@pytest.mark.parametrize("path", EXPLORED)
def test_every_what_if_draws(visitor, path):
    visit = visitor().open(path)
    cases = visit.page.locator(".lab-cases button")
    for index in range(cases.count() - 1):
        before = visit.page.evaluate("location.search")
        cases.nth(index).click()
        visit.page.wait_for_function("before => location.search !== before", arg=before)
        visit.settle()
        expect(visit.page.locator(".lab-explorer[data-scene]").first).to_be_visible()
        assert_reads_cleanly(visit)
    assert_reads_cleanly(visit)


@pytest.mark.parametrize("path", EXPLORED)
@pytest.mark.parametrize(("width", "height"), [(1280, 720), (1920, 1080)])
def test_projector_mode_fills_the_screen_without_scrolling(visitor, path, width, height):
    visit = visitor(width, height).open(f"{path}?projector=1")
    visit.page.wait_for_function(f"() => ({OVERFLOW})().every(extra => extra <= 0)", timeout=10_000)
    box = visit.page.locator(".lab-explorer").bounding_box()
    assert box["y"] + box["height"] > 0.85 * height
    title, tools = (
        visit.page.locator(part).bounding_box() for part in ("h1", ".lab-header .lab-toggle")
    )
    menu = visit.page.locator(".lab-course > summary").bounding_box()
    assert menu["x"] + menu["width"] < title["x"] < tools["x"] - title["width"]


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("width", "theme"), [(390, "dark"), (1280, "light")])
def test_fits_the_width_and_has_no_serious_accessibility_finding(visitor, path, width, theme):
    visit = visitor(width, 800, color_scheme=theme).open(path, explorer=path in EXPLORED)
    assert visit.page.evaluate(OVERFLOW)[0] <= 0
    for plot in visit.page.locator(".lab-plot").all():
        assert len(plot.get_attribute("aria-label")) > 20
    found = Axe().run(visit.page, OUR_MARKUP).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [
        (each["id"], each["nodes"][0]["html"], each["nodes"][0]["failureSummary"])
        for each in serious
    ] == []

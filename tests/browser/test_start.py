import pytest
from playwright.sync_api import expect

CROSSED = """label => {
    const {x, y, width, height} = label.getBBox();
    const lines = [...label.parentNode.querySelectorAll('path')].filter(p => p.checkVisibility());
    return Array.from({length: width}, (_, i) => new DOMPoint(x + i, y + height / 2))
        .some(point => lines.some(line => line.isPointInStroke(point)));
}"""


def test_drag_guess_and_reveal(visitor):
    visit = visitor().open("")
    estimate = visit.findings.get_by_text("μ = 12.4 g")
    expect(estimate).to_be_hidden()
    box = visit.probe.bounding_box()
    visit.drag(150, 0)
    visit.page.mouse.move(box["x"] + box["width"] / 2 + 120, box["y"])
    visit.page.mouse.up()
    visit.wait_for_link("at.mu")
    assert float(visit.link["at.to"]) > float(visit.link["at.mu"]) > 12
    visit.page.get_by_role("button", name="Show the answer").first.click()
    expect(estimate).to_be_visible()


def test_play_adds_readings(visitor):
    visit = visitor().open("?more.n=96")
    visit.page.get_by_text("More data, a sharper peak").click()
    visit.page.get_by_role("button", name="Play", exact=True).click()
    expect(visit.page.get_by_text("standard error 0.10 g").first).to_be_visible()
    visit.page.wait_for_url("**more.n=100*")


def test_the_map_opens_a_lesson(visitor):
    visit = visitor().open("")
    visit.page.locator(".stMain").get_by_role("link", name="Normal and lognormal").click()
    expect(visit.page.get_by_role("heading", name="Which bell curve fits best?")).to_be_visible()


@pytest.mark.parametrize(("width", "path"), [(390, ""), (1280, ""), (1280, "?projector=1")])
def test_every_height_is_written_clear_of_the_lines(visitor, width, path):
    overlay = visitor(width).open(path).page.locator(".lab-overlay").first
    for height in ("0.38", "0.37", "0.27", "0.035", "0.0079"):
        label = overlay.get_by_text(height, exact=True).locator("visible=true")
        expect(label).to_have_count(1)
        assert not label.evaluate(CROSSED), height


def test_the_page_is_under_five_phone_screens_long(visitor):
    page = visitor(390, 750).open("").page
    expect(page.locator(".lab-map")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollHeight") < 5 * 750

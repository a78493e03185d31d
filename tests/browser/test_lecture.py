"""What an instructor does: hide the answer, share a view, and take it away."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from harness.servers import launch_chromium
from tests.support.visit import Visit


def test_the_answer_can_be_hidden_until_the_class_has_guessed(visitor):
    visit = visitor().open("threshold")
    visit.page.get_by_text("Projector").click()
    visit.page.get_by_role("button", name="Show the answer").click()
    visit.wait_for_link("at.answer")
    visit.page.reload()
    expect(visit.readout).to_contain_text("ℓ =")
    assert not re.search(r"0\.5244|ℓmax =|11\.51", visit.page.inner_text("body"))
    visit.page.get_by_role("button", name="Show the answer").click()
    expect(visit.page.get_by_text("0.5244")).to_be_visible()


@pytest.mark.parametrize("path", ["threshold", "optimisers", "optimisers?view=map"])
def test_a_hidden_answer_is_not_described_or_pointed_to(visitor, path):
    visit = visitor().open(f"{path}{'&' if '?' in path else '?'}at.answer=0")
    explorer = visit.page.locator(".lab-explorer")
    trails = explorer.locator(
        ".lab-panel:not([data-leads=data]) .lab-overlay path[stroke='#1d2733']:not([hidden])"
    )
    assert "highest at" not in explorer.aria_snapshot()
    assert trails.count() == 0
    visit.page.get_by_role("button", name="Show the answer").click()
    assert "highest at" in explorer.aria_snapshot()
    assert trails.count() > 0 or path == "threshold"


def test_share_gives_this_view_and_warns_of_a_local_address(visitor):
    visit = visitor().open("threshold?m=3&at.mu=0.9")
    visit.page.get_by_role("button", name="Share").click()
    dialog = visit.page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{visit.address}/threshold?m=3&at.mu=0.9")
    expect(dialog).to_contain_text("likelihood-lab --classroom")
    assert (
        dialog.get_by_alt_text("QR code").evaluate(
            "image => image.decode().then(() => image.width)"
        )
        > 200
    )


def test_the_room_can_use_an_address_that_is_not_localhost(playwright, address, tmp_path):
    """Browsers withhold some features from plain HTTP at any other name, as in a lecture hall."""
    browser = launch_chromium(playwright, "--host-resolver-rules=MAP lecture.test 127.0.0.1")
    room = address.replace("127.0.0.1", "lecture.test")
    visit = Visit(browser.new_page(), room).open("threshold?m=3")
    assert not visit.page.evaluate("isSecureContext")
    visit.drag(-30, 0)
    visit.page.mouse.up()
    visit.wait_for_link("at.mu")
    assert saved(visit, "PNG", tmp_path).stat().st_size > 10_000
    visit.page.get_by_role("button", name="Share").click()
    dialog = visit.page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{room}/threshold?m=3&at.mu=")
    expect(dialog).not_to_contain_text("Only this computer")
    dialog.get_by_role("button", name="Copy").click()
    dialog.get_by_role("button", name="Close").click()
    visit.page.evaluate("document.body.appendChild(document.createElement('textarea')).focus()")
    visit.page.keyboard.press("Control+V")
    expect(visit.page.locator("textarea")).to_have_value(visit.page.url)
    visit.open("fit?source=upload&model=exponential", explorer=False)
    (data := tmp_path / "hours.csv").write_text("hours\n3\n5\n10\n")
    visit.page.locator("input[type=file]").set_input_files(data)
    expect(visit.findings).to_contain_text("β = 6")
    assert (visit.errors, visit.outside_requests()) == ([], [])
    browser.close()


def saved(visit, option, folder):
    visit.page.locator(".lab-save summary").first.click()
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name=option).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def test_the_saved_explorer_drags_offline(visitor, tmp_path):
    path = saved(visitor().open("bus?at.lower=13&at.upper=30"), "Offline explorer", tmp_path)
    offline = visitor(at=tmp_path.as_uri(), offline=True)
    offline.page.goto(path.as_uri())
    expect(offline.readout).to_contain_text("5:13:00")
    expect(offline.page.get_by_role("heading")).to_have_text("When does the bus come?")
    expect(offline.page.locator("h1 + p")).to_contain_text("when has she missed it?")
    offline.drag(-30, -30)
    assert offline.loglik < -8 * np.log(17) - 1


@pytest.mark.parametrize("kind", ["SVG", "PNG"])
def test_figures_can_be_saved(visitor, tmp_path, kind):
    path = saved(visitor().open("bus"), kind, tmp_path)
    if kind == "SVG":
        words = "".join(ElementTree.parse(path).getroot().itertext())
        assert all(each in words for each in ("arrival time", "λ = 0.0711", "your window"))
    else:
        pixels = np.asarray(Image.open(path).convert("RGB"))
        assert (pixels == (0xBD, 0x4B, 0)).all(axis=-1).sum() > 1000


def test_a_saved_legend_keeps_its_entries_apart_in_another_font(visitor, tmp_path):
    path = saved(visitor().open("covariance"), "SVG", tmp_path)
    page = visitor(at=tmp_path.as_uri()).page
    page.goto(path.as_uri())
    words = page.locator("text", has_text="not positive definite")
    box, swatch = words.bounding_box(), words.locator("xpath=following-sibling::*[1]")
    assert box["x"] + box["width"] < float(swatch.get_attribute("x"))

"""A lecturer's board and the phones in the room, in Chromium."""

import csv

from playwright.sync_api import expect


def open_room(visit, link):
    """Returns the short address that the board shows."""
    visit.open(link).page.get_by_role("button", name="Ask the room").click()
    expect(visit.page.locator(".lab-count")).to_have_text("0 answers")
    return f"http://{visit.page.locator('.lab-address').inner_text()}"


def send_guess(phone, pixels):
    """Returns the read-out at the guess."""
    expect(phone.readout).to_contain_text("ℓ =")
    phone.drag(pixels, 0)
    phone.page.mouse.up()
    phone.page.get_by_role("button", name="Send").click()
    return phone.readout.inner_text()


def downloaded_rows(visit, board=None):
    with visit.page.expect_download() as download:
        (board or visit.page).get_by_role("button", name="Download CSV").click()
    return list(csv.reader(download.value.path().read_text("utf-8-sig").splitlines()))

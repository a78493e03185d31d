"""A projector and several phones."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.room import downloaded_rows, open_room, send_guess


@pytest.fixture
def joining(visitor):
    def join(address):
        phone = visitor(390, 844)
        phone.page.goto(address)
        phone.status = phone.page.locator(".lab-send p")
        return phone

    return join


def test_guesses_reach_the_projector_and_a_stranger_cannot_close_the_room(visitor, joining):
    lecturer = visitor()
    address = open_room(lecturer, "threshold?projector=1")
    board, count = lecturer.page, lecturer.page.locator(".lab-count")
    expect(board.get_by_alt_text("QR code")).to_have_attribute("src", re.compile("^data:image"))
    first, sleeper, stranger = phones = [joining(address) for _ in range(3)]
    send_guess(first, -40)
    expect(first.status).to_contain_text("Sent")
    guesses = [send_guess(first, -20), send_guess(stranger, 30)]
    expect(count).to_have_text("2 answers")

    sleeper.page.context.set_offline(True)
    guesses.append(send_guess(sleeper, 10))
    expect(sleeper.status).to_contain_text("will be sent")
    sleeper.page.context.set_offline(False)
    expect(count).to_have_text("3 answers")
    sleeper.page.reload()
    expect(sleeper.status).to_contain_text("Sent")
    expect(sleeper.readout).to_have_text(guesses[-1], use_inner_text=True)
    dots = board.locator(".lab-overlay path[fill-opacity='0.55']")
    assert {each.get_attribute("d").count("M") for each in dots.all()} == {3}

    intruder = stranger.page.context.new_page()
    intruder.goto(f"{address}#board")
    expect(intruder.get_by_role("alert")).to_contain_text("Only the browser that opened")
    for name in ("Show the answer", "Close the room", "Download CSV"):
        with intruder.expect_response(re.compile("/(show|close|csv)$")) as response:
            intruder.get_by_role("button", name=name).click()
        assert response.value.status == 403
    intruder.close()
    assert all("0.5244" not in each.page.inner_text("body") for each in (lecturer, *phones))

    board.reload()
    expect(count).to_have_text("3 answers")
    board.get_by_role("button", name="Show the answer").click()
    for each in (lecturer, first):
        expect(each.page.get_by_text("0.5244").first).to_be_visible()
    expect(first.page.get_by_role("button")).to_have_count(0)
    board.get_by_role("button", name="Close the room").click()
    expect(count).to_contain_text("closed")
    header, *rows = downloaded_rows(lecturer)
    shown = [float(re.search(r"μ = (\S+)", each)[1].replace("−", "-")) for each in guesses]
    assert header == ["guess of mu"]
    assert sorted(float(mu) for (mu,) in rows) == pytest.approx(sorted(shown), abs=0.006)
    fetched = {url.split("/")[-1] for url in first.requests if "/assets/" in url}
    assert fetched == {"light.css", "light.js"}
    sleeper.errors[:] = [each for each in sleeper.errors if "DISCONNECTED" not in each]


def test_each_phone_draws_its_own_sample(visitor, joining):
    lecturer = visitor()
    address = open_room(lecturer, "sampling?projector=1&example=exponential")
    estimates = []
    for phone in [joining(address) for _ in range(2)]:
        phone.page.get_by_role("button", name="Draw my sample").click()
        expect(phone.findings).to_contain_text("β = ")
        estimates.append(float(re.search(r"β = ([\d.]+)", phone.findings.inner_text())[1]))
    phone.page.reload()
    expect(phone.findings).to_contain_text(f"β = {estimates[-1]:g}")
    expect(lecturer.page.locator(".lab-count")).to_have_text("2 answers")
    lecturer.page.get_by_role("button", name="Show the answer").click()
    expect(lecturer.page.get_by_text("normal approximation", exact=True)).to_be_visible()
    mean = float(re.search(r"mean ([\d.]+)", lecturer.findings.inner_text())[1])
    assert mean == pytest.approx(sum(estimates) / 2, rel=0.01)
    rows = [float(each) for (each,) in downloaded_rows(lecturer)[1:]]
    assert rows == pytest.approx(estimates, rel=1e-3) and rows[0] != rows[1]


def test_a_predict_question_is_put_to_the_room_beside_its_page(visitor, joining):
    lecturer = visitor().open("bus")
    lecturer.page.locator("#root").get_by_role("button", name="Ask the room").click()
    board = lecturer.page.frame_locator(".lab-dock iframe")
    phone = joining(f"http://{board.locator('.lab-address').inner_text()}")
    for option in ("narrows", "Nothing"):
        phone.page.get_by_role("button", name=option).click()
        expect(board.locator(".lab-tally", has_text=option).locator("b")).to_have_text("1")
    expect(board.locator(".lab-count")).to_have_text("1 answer")
    assert "earliest and the latest" not in phone.page.content()
    board.get_by_role("button", name="Show the answer").click()
    expect(phone.page.get_by_text("earliest and the latest")).to_be_visible()
    assert downloaded_rows(lecturer, board) == [["option", "right"], ["c", "1"]]


def test_a_clicker_still_works_after_a_click_on_the_board_beside_the_guide(visitor):
    page = visitor().open("coin?projector=1&guide=1").page
    page.get_by_role("button", name="Ask the room").first.click()
    page.frame_locator(".lab-dock iframe").get_by_role("button", name="Show the answer").click()
    page.keyboard.press("PageDown")
    expect(page.locator("#lab-stage")).to_have_attribute("data-guide", "right")

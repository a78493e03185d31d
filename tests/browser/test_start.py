from playwright.sync_api import expect


def test_drag_guess_and_reveal(visitor):
    visit = visitor().open("")
    estimate = visit.findings.get_by_text("μ = 12.4 g")
    expect(estimate).to_be_hidden()
    visit.drag(150, 0)
    visit.drag(-30, 0)
    visit.page.mouse.up()
    visit.wait_for_link("at.mu")
    assert float(visit.link["at.to"]) > float(visit.link["at.mu"]) > 12
    visit.page.get_by_role("button", name="Show the answer").first.click()
    expect(estimate).to_be_visible()


def test_play_adds_readings(visitor):
    visit = visitor().open("?more.n=96")
    visit.page.get_by_role("button", name="Play", exact=True).click()
    expect(visit.page.get_by_text("standard error 0.10 g").first).to_be_visible()
    visit.page.wait_for_url("**more.n=100*")


def test_the_map_opens_a_lesson(visitor):
    visit = visitor().open("")
    visit.page.locator(".stMain").get_by_role("link", name="Normal and lognormal").click()
    expect(visit.page.get_by_role("heading", name="Which bell curve fits best?")).to_be_visible()

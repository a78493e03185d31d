"""A visitor's model follows a link from one lesson to another, however long its data."""

from playwright.sync_api import expect

MANY = [1 + i * 37 % 101 / 7 for i in range(900)]


def follow(visit, words):
    visit.page.mouse.wheel(0, 900)
    visit.page.locator("a.lab-page-link", has_text=words).first.click()


def test_data_too_long_for_an_address_arrive_and_outlast_a_reload(visitor):
    visit = visitor().open("fit?source=paste&model=exponential")
    box = visit.page.locator("[data-key=data] textarea")
    box.fill("\n".join(map(str, MANY)))
    box.press("Control+Enter")
    visit.wait_for_link("omitted")
    expect(visit.findings).to_contain_text("900")
    follow(visit, "Tests and intervals")
    estimate = visit.page.get_by_text(f"β = {sum(MANY) / 900:.3f}, from 900 observations")
    expect(estimate).to_be_visible()
    assert "/intervals?" in visit.page.url and len(visit.page.url) < 2000
    visit.page.reload()
    expect(estimate).to_be_visible()
    visit.page.get_by_text("Change the model or the data").click()
    expect(box).to_have_value("\n".join(map(str, MANY)))
    assert len(visit.page.url) < 2000
    visit.page.go_back()
    expect(estimate).to_be_visible()

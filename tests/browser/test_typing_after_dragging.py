from playwright.sync_api import expect


def test_typing_an_inspection_time_overrules_the_one_dragged(visitor):
    visit = visitor().open("censored?view=timing")
    visit.drag(60, 0)
    visit.page.mouse.up()
    visit.wait_for_link("at.u")
    box = visit.page.get_by_label("M, when we look")
    box.fill("8")
    box.press("Enter")
    # The example's mean life is 3.2.
    expect(visit.readout).to_contain_text("u = 2.50")


def test_new_units_bring_the_probe_with_them(visitor):
    visit = visitor().open("covariance?at.sigma11=3")
    visit.page.get_by_role("button", name="More settings").click()
    visit.page.get_by_text("× 100", exact=True).click()
    expect(visit.readout).to_contain_text("σ₁₁ = 26000")

from urllib.parse import urlencode

from playwright.sync_api import expect


def type_into(visit, label, text):
    box = visit.page.get_by_label(label, exact=True)
    box.fill(text)
    box.press("Enter")


def test_a_typed_problem_is_fitted_and_survives_a_reload(visitor):
    visit = visitor().open("formula")
    type_into(visit, "Formula f(x)", "2x/θ²")
    expect(visit.page.get_by_role("alert")).to_contain_text("does not integrate to one")
    type_into(visit, "Support: the values of x", "0 < x < θ")
    expect(visit.findings).to_contain_text("Maximum on an edge")
    visit.wait_for_link("support")
    visit.page.reload()
    expect(visit.findings).to_contain_text("0.95")
    expect(visit.page.get_by_text("Find the maximum.")).to_be_visible()
    expect(visit.page.locator(".katex-error")).to_have_count(0)


def test_markup_in_a_link_stays_text(visitor):
    hostile = urlencode({"support": "<img src=x> **b** $y$"})
    visit = visitor().open(f"formula?{hostile}", explorer=False)
    alert = visit.page.get_by_role("alert")
    expect(alert).to_contain_text("img src=x")
    expect(alert).to_contain_text("**b** $y$")
    expect(alert.locator("img, strong, .katex")).to_have_count(0)

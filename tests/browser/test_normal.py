from playwright.sync_api import expect


def test_dragging_into_the_shaded_region_makes_the_hessian_indefinite(visitor):
    visit = visitor().open("normal?view=curvature")
    expect(visit.findings).to_contain_text("Negative definite")
    visit.drag(0, -120)
    expect(visit.findings).to_contain_text("Indefinite")

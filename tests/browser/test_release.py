"""What only Python knows reaches the explorer on release, and a hidden answer veils its titles."""

import numpy as np
from playwright.sync_api import expect
from scipy import stats


def test_a_tabulated_loglik_is_exact_once_the_probe_is_let_go(visitor):
    x = np.round(stats.logistic.ppf((np.arange(200) + 0.5) / 200), 3)
    data = "+".join(map(str, x))
    visit = visitor().open(f"intervals?example=logistic&view=joint&data={data}")
    visit.drag(30, 20)
    expect(visit.readout).to_contain_text("ℓ ≈ ")
    visit.page.mouse.up()
    visit.wait_for_link("at.loc")
    exact = stats.logistic.logpdf(x, float(visit.link["at.loc"]), float(visit.link["at.scale"]))
    expect(visit.readout).to_contain_text(f"ℓ = −{-exact.sum():.3f}")


def test_a_typed_null_moves_the_probe_and_a_drag_fills_the_box(visitor):
    visit = visitor().open("intervals")
    visit.press("More settings")
    visit.type("Null β", "60")
    visit.page.get_by_role("heading", level=1).click()
    expect(visit.readout).to_contain_text("β = 60.0")
    visit.drag(-80, 0)
    visit.page.mouse.up()
    box = visit.page.get_by_label("Null β")
    expect(box).not_to_have_value("60")
    visit.settle()
    expect(box).to_have_value(visit.link["at.mean"])


def test_a_title_gives_its_number_only_with_the_answer(visitor):
    visit = visitor().open("covariance?at.answer=0")
    board = visit.page.locator(".lab-board")
    expect(board).to_contain_text("with σ₂₂ held")
    expect(board).not_to_contain_text("ℓmax")
    visit.press("Show the answer")
    expect(board).to_contain_text("ℓ − ℓmax at σ₂₂ = ")

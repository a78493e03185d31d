"""Stepping and playing happen in the browser; a new start comes back with new paths."""

from playwright.sync_api import expect


def press(visit, name):
    visit.page.get_by_role("button", name=name, exact=True).click()


def test_a_race_rewinds_steps_and_plays_to_its_verdict(visitor):
    visit = visitor().open("optimisers?example=two_means&optimiser=newton&at.a=0.6&at.b=0.3")
    expect(visit.findings).to_contain_text("At a saddle")
    press(visit, "Rewind")
    expect(visit.findings).to_contain_text("Step 0")
    press(visit, "Step")
    expect(visit.findings).to_contain_text("Step 1")
    press(visit, "Play")
    expect(visit.findings).to_contain_text("At a saddle")
    expect(visit.findings).to_contain_text("−3.00, 11.0")


def test_dragging_the_start_runs_the_race_again(visitor):
    visit = visitor().open("optimisers?example=cauchy_peaks&optimiser=scoring&at.loc=0.3")
    expect(visit.findings).to_contain_text("On a lower peak")
    visit.drag(-130, 0)
    visit.page.mouse.up()
    expect(visit.findings).to_contain_text("Reached the maximum")


def test_samples_are_drawn_one_at_a_time(visitor):
    visit = visitor().open("sampling")
    press(visit, "Rewind")
    expect(visit.findings).to_contain_text("0 of 1")
    first = visit.findings.inner_text()
    press(visit, "Step")
    expect(visit.findings).to_contain_text("0 of 2")
    assert visit.findings.inner_text().split("\n")[1] != first.split("\n")[1]


def test_a_long_simulation_shows_its_progress(visitor):
    visit = visitor()
    visit.page.goto(f"{visit.address}/sampling?example=covariance&view=growth&count=1500")
    expect(visit.page.locator("#lab-status progress")).to_be_visible()
    expect(visit.findings).to_contain_text("1,500 samples")
    expect(visit.page.locator("#lab-status progress")).to_have_count(0)


def test_five_projected_cards_leave_the_plots_twice_their_height(visitor):
    visit = visitor(1280, 720).open("optimisers?projector=1")
    expect(visit.findings).to_contain_text("Top in 4 steps")
    plots = [stage.bounding_box()["height"] for stage in visit.page.locator(".lab-stage").all()]
    assert min(plots) > 2 * visit.findings.bounding_box()["height"]

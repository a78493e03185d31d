from playwright.sync_api import expect

from mle_core import fit


def values_of_b(visit):
    return [visit.page.get_by_test_id("handle").nth(index) for index in range(4)]


def test_dragging_a_value_keeps_the_sum_and_changes_only_the_gap(visitor):
    visit = visitor().open("sufficiency")
    gap = visit.readout.locator("span").last.inner_text()
    visit.drag(-60, 0, values_of_b(visit)[0])
    expect(visit.readout).not_to_contain_text(gap)
    expect(visit.findings).to_contain_text("Same sum, same shape")
    visit.page.mouse.up()
    visit.page.get_by_role("button", name="Hold the sum").click()
    visit.drag(60, 0, values_of_b(visit)[0])
    expect(visit.findings).to_contain_text("Different sums, different shapes")


def test_the_browser_finds_the_highest_cauchy_peak(visitor):
    b = [9, -3, -2.5, 0.5]
    link = "&".join(f"at.x{index}={value}" for index, value in enumerate(b, 1))
    visit = visitor().open(f"sufficiency?model=cauchy&{link}")
    best = fit("cauchy", b, fixed={"scale": 1}).estimate["loc"]
    expect(visit.findings).to_contain_text(f"B ≈ {best:.2f}".replace("-", "−"))


def test_the_probe_snaps_onto_a_root_and_arrow_keys_leave_it(visitor):
    visit = visitor().open("roots?at.theta=-7.8")
    visit.drag(4, 0)
    expect(visit.readout).to_contain_text("θ = −7.595")
    expect(visit.readout).to_contain_text("A root: global maximum")
    visit.page.mouse.up()
    visit.probe.press("ArrowRight")
    expect(visit.readout).not_to_contain_text("A root")

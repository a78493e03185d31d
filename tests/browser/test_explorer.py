"""The explorer's own behaviour, tried on the worked examples."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from pytest import approx
from scipy import stats

from harness.servers import launch_chromium
from mle_core.figures import live
from mle_core.figures.marks import dots
from mle_core.figures.packing import pack
from mle_core.figures.scene import Axis, Panel, PanelStack, Scene
from pages.parts.host import assets
from tests.support.visit import Visit

POINTS = np.array(
    [-40, -6.5, -3.1, -2.5, -1, -0.3, 0, 1e-9, 0.5, 1, 2.9, 3.5, 20, 700, np.inf, np.nan]
)


def test_the_browser_computes_what_numpy_and_scipy_do(visitor):
    zero = live.probe("zero", 0, 0, 1)
    x, table = POINTS + zero, np.arange(60.0).reshape(5, 4, 3) ** 1.5
    values = {
        name: ufunc(*[x, POINTS[::-1] / 3][: ufunc.nin]) for name, ufunc in live.UFUNCS.items()
    }
    values["betaln"] = live.UFUNCS["betaln"](abs(POINTS[:6]) + zero, 2.5)
    values |= {
        "where": np.where(x > 0, x, 7.0),
        "interp": np.interp(x, [-1, 0, 4], [3, 1, 2]),
        "take": live.take(table[:, 0], zero + 2.6),
        "lookup": live.lookup(table, zero + 0.3, 0.85),
        "sweep": live.join(live.sweep(np.sum((zero + POINTS[:4]) ** 2), zero, [0.1, 0.7]), zero),
    }
    axis = Axis("", 0, 1)
    panel = Panel("", "", axis, axis, [dots(value, 0, "data") for value in values.values()])
    computed = (
        visitor()
        .open("threshold")
        .page.evaluate(
            """async ([address, scene]) => {
            const graph = new (await import(address)).Graph(scene.nodes, { zero: 0 });
            return scene.columns[0].panels[0].marks.map(mark => graph.value(mark.coordinates[0]));
        }""",
            [
                assets.address().removeprefix(".") + "live.js",
                json.loads(pack(Scene([PanelStack([panel])])).json),
            ],
        )
    )
    for (name, value), found in zip(values.items(), computed, strict=True):
        expected = live.evaluate(value)
        defined = ~np.isnan(expected) & (np.isfinite(POINTS) if len(found) == len(POINTS) else True)
        assert np.array(found)[defined] == approx(expected[defined], rel=1e-10, abs=1e-14), name


def test_readout_is_the_loglik_at_the_probe(visitor):
    visit = visitor().open("threshold")
    visit.drag(-70, 0)
    visit.page.mouse.up()
    visit.wait_for_link("at.mu")
    mu = float(visit.link["at.mu"])
    expected = 6 * stats.norm.logcdf(-mu) + 14 * stats.norm.logcdf(mu)
    assert visit.loglik == approx(expected, abs=6e-4)


def test_readout_never_shows_a_supremum_as_reached(visitor):
    visit = visitor().open("threshold?m=0&at.mu=4.3")
    assert visit.loglik == approx(20 * stats.norm.logcdf(4.3), rel=1e-3)


def test_dragging_past_an_arrival_drops_the_likelihood_to_zero(visitor):
    visit = visitor().open("bus?at.lower=13&at.upper=30")
    assert visit.loglik == approx(-8 * np.log(17), abs=6e-4)
    visit.drag(25, 0, visit.page.get_by_label("The window's start. Arrow"))
    expect(visit.readout).to_contain_text("−∞ (the likelihood is 0)")
    expect(visit.page.get_by_text("A bus came outside this window")).to_be_visible()


def test_keyboard_alone_moves_the_probe(visitor):
    visit = visitor().open("threshold?at.mu=1")
    for _ in range(40):
        visit.page.keyboard.press("Tab")
        if visit.probe.evaluate("probe => probe === document.activeElement"):
            break
    visit.page.keyboard.press("Shift+ArrowLeft")
    visit.page.wait_for_function("new URLSearchParams(location.search).get('at.mu') < 1")
    expect(visit.probe).to_be_focused()


def test_a_finger_drags_the_probe(visitor):
    visit = visitor(390, 1400, has_touch=True, is_mobile=True).open("threshold?at.mu=1")
    box = visit.probe.bounding_box()
    x, y = box["x"] + 20, box["y"] + 20
    session = visit.page.context.new_cdp_session(visit.page)
    for kind, shift in (("touchStart", 0), ("touchMove", -20), ("touchMove", -60)):
        session.send(
            "Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x + shift, "y": y}]}
        )
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visit.page.wait_for_function("new URLSearchParams(location.search).get('at.mu') < 0.6")
    assert visit.loglik > -12.3


def test_the_3d_view_keeps_its_camera_when_the_data_change(visitor):
    visit = visitor().open("covariance?at.solid=1")
    plot = visit.page.locator(".lab-solid .lab-plot")
    eye = "plot => plot._fullLayout.scene._scene.getCamera().eye"
    before = plot.evaluate(eye)
    visit.drag(60, 10, plot)
    visit.page.mouse.up()
    visit.page.wait_for_timeout(1000)
    turned = plot.evaluate(eye)
    assert turned != approx(before, abs=0.05)
    visit.unfold(visit.page.locator("[data-key=simulate]")).click()
    expect(visit.findings).not_to_contain_text("2.003")
    assert plot.evaluate(eye) == approx(turned, abs=0.01)


FRAMES = """() => [...document.querySelectorAll('#lab-picture .lab-overlay')].flatMap(each => {
    const { x, y, width, height } = each.getBoundingClientRect();
    return [x, y, width, height];
})"""
TICKS = "each => [...each.querySelectorAll('text')].map(text => text.textContent).filter(Boolean)"


@pytest.mark.parametrize("path", ["bus", "threshold", "covariance?at.equal=1"])
def test_the_first_response_alone_gives_a_picture_that_drags(visitor, path):
    whole, first = visitor(), visitor()
    whole.page.route("**/*.woff2", lambda route: route.abort())
    whole.open(path)
    first.page.route("**/{assets,api}/**", lambda route: route.abort())
    for _ in range(20):  # a crowded machine may skip the first frame
        if b'id="lab-first">null' not in first.page.goto(f"{first.address}/{path}").body():
            break
    expect(first.probe).to_be_visible()
    assert first.page.evaluate(FRAMES) == approx(whole.page.evaluate(FRAMES), abs=1.01)
    sketched, drawn = (
        each.page.locator(".lab-plot").nth(1).evaluate(TICKS) for each in (first, whole)
    )
    assert sorted(sketched) == sorted(drawn)
    before = first.loglik
    first.drag(-25, 0)
    assert first.loglik != before
    for visit in (whole, first):
        visit.page.close()
        visit.errors.clear()  # the requests that were refused


def test_without_webgl_only_the_3d_view_is_missing(playwright, address):
    browser = launch_chromium(playwright, "--disable-3d-apis")
    visit = Visit(browser.new_page(), address).open("covariance?view=all")
    expect(visit.page.get_by_text("needs WebGL")).to_be_visible()
    before = visit.loglik
    visit.drag(-15, 0)
    assert visit.loglik != before
    assert visit.errors == []
    browser.close()


def test_a_label_steps_aside_for_the_probe(visitor):
    visit = visitor().open("normal")
    label = visit.page.locator(".lab-overlay text", has_text="λ = −0.352")
    before = label.bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    visit.page.mouse.click(x, y)
    after = label.bounding_box()
    assert not after["y"] - 3 < y < after["y"] + after["height"] + 3


def test_an_endless_dashed_line_is_drawn_only_across_its_plot(visitor):
    page = visitor().open("invariance").page
    lengths = page.locator(".lab-overlay path:not([stroke-dasharray=none])").evaluate_all(
        "paths => paths.map(path => path.getTotalLength())"
    )
    assert 100 < max(lengths) < page.viewport_size["width"]


def test_quick_changes_in_a_row_are_all_kept(visitor):
    visit = visitor().open("censored?M=0.2")
    visit.page.evaluate(
        """async () => {
            const simulate = Array(6).fill('[data-key=simulate]');
            for (const selector of [...simulate, '[data-key=view] label:last-child input']) {
                document.querySelector(selector).click();
                await new Promise(done => setTimeout(done, 12));
            }
        }"""
    )
    expect(visit.findings).to_contain_text("The best time to count")
    visit.settle()
    assert set(visit.link) == {"M", "seed", "view"}


def test_words_that_change_in_a_drag_keep_their_room_and_never_spill(visitor):
    visit = visitor(390, 750).open("")
    heights = """readout => new Promise(done => setTimeout(done, 150)).then(() =>
        [readout, readout.parentElement].map(each => each.getBoundingClientRect().height))"""
    visit.drag(5, 0)
    box, seen = visit.probe.bounding_box(), []
    for x in (20, 195, 370, 195, 20):
        visit.page.mouse.move(x, box["y"] + box["height"] / 2)
        seen.append(visit.readout.evaluate(heights))
    words, room = np.array(seen).T
    assert np.ptp(words) > 10, "this page no longer breaks a line as the probe moves"
    assert (room >= words).all() and (np.diff(room) >= 0).all()


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_dot_follows_the_pointer_and_can_be_taken_up_where_it_was_left(visitor):
    visit = visitor().open("normal")
    dot = visit.probe.locator("..").locator("polyline").last
    x, y = centre(visit.probe)
    for shift in (30, 60):
        visit.drag(30, 0)
        assert centre(dot) == approx((x + shift, y), abs=2)
        visit.page.mouse.up()
        visit.settle()
        assert centre(visit.probe) == approx((x + shift, y), abs=2)


def test_the_focus_ring_moves_with_the_dot_at_each_key(visitor):
    visit = visitor().open("normal")
    visit.probe.focus()
    x, _ = centre(visit.probe)
    visit.page.keyboard.press("Shift+ArrowRight")
    dot = centre(visit.probe.locator("..").locator("polyline").last)
    assert dot[0] > x + 5 and centre(visit.probe) == approx(dot, abs=1)


def test_a_card_that_comes_into_view_during_a_drag_is_up_to_date(visitor):
    visit = visitor(390, 750).open("")
    visit.page.get_by_role("button", name="Show the answer").click()
    visit.settle()
    card = visit.page.locator(".lab-card").first
    expect(card).not_to_be_in_viewport()
    before = card.inner_text()
    visit.drag(20, 0)
    card.scroll_into_view_if_needed()
    expect(card).not_to_have_text(before, use_inner_text=True)
    during = card.inner_text()
    visit.page.mouse.up()
    visit.settle()
    assert card.inner_text() == during


def test_no_height_is_written_over_a_reading(visitor):
    for mu in np.arange(7.5, 16, 1.4):
        stage = visitor(390, 750).open(f"?at.mu={mu:.1f}").page.locator(".lab-stage").first
        labels = [each.bounding_box() for each in stage.locator(".lab-overlay text:visible").all()]
        readings = [centre(each) for each in stage.get_by_test_id("observation").all()]
        assert len(readings) == 5 and len(labels) > 4
        for box in labels:
            across, down = np.subtract(readings, (box["x"], box["y"])).T
            assert not ((across > 0) & (across < box["width"]) & (abs(down - 7) < 11)).any(), mu


def test_a_focus_ring_from_the_keyboard_follows_the_mouse(visitor):
    visit = visitor().open("normal")
    visit.probe.focus()
    visit.page.keyboard.press("ArrowRight")
    visit.drag(40, 0)
    dot = centre(visit.probe.locator("..").locator("polyline").last)
    assert visit.probe.evaluate("probe => probe.matches(':focus-visible')")
    assert centre(visit.probe) == approx(dot, abs=1)

"""Times in real Chromium: a drag step, changed data to redrawn plots, and a link to first plot."""

import contextlib
from collections.abc import Iterator
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.contenders import OURS, PLAIN, SHINY, TUNED, WORKED, Contender
from harness.servers import launch_chromium
from mle_core.course import LESSONS

_REDRAWS, _VISITS, _SERVERS = 30, 10, 3
_WIFI = {"offline": False, "latency": 20, "downloadThroughput": 20e6 / 8, "uploadThroughput": -1}
_OTHER_EXPLORERS = [
    "threshold?view=ridge",
    "censored?view=weibull",
    "covariance?view=all",
    "fit?set=old_faithful",
    "fit?set=speed_of_light",
]

# A step lasts from the pointer event until the main thread has painted that frame.
_DRAG = """async () => {
    const probes = [...document.querySelectorAll('[data-testid=probe]')];
    const probe = probes.find(each => each.offsetParent);
    const box = probe.getBoundingClientRect(), times = [], painted = new MessageChannel();
    for (let step = 0; step < 150; step += 1) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        const clientX = box.x + 40 * Math.sin(step / 9);
        const clientY = box.y + 30 * Math.cos(step / 13);
        probe.dispatchEvent(new PointerEvent('pointermove', { clientX, clientY, bubbles: true }));
        painted.port2.postMessage(0);
        await new Promise(done => { painted.port1.onmessage = done; });
        times.push(performance.now() - start);
    }
    return times;
}"""
_UNTIL_PAINTED = """async isDone => {
    do await new Promise(requestAnimationFrame); while (!isDone());
    await new Promise(done => setTimeout(done));
    return performance.now();
}"""


@contextlib.contextmanager
def _chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


def _first_plots(
    browser: Browser, contender: Contender, address: str, lesson: str, wifi: bool = False
) -> tuple[Page, float]:
    """A new visitor's page with nothing cached, and the milliseconds until its plots were drawn."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    if wifi:
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", _WIFI)
    done = f"() => {contender.drawn}.filter(mark => mark != null).length >= {WORKED[lesson]}"
    page.add_init_script(f"window.firstPlots = ({_UNTIL_PAINTED})({done})")
    page.goto(f"{address}/{contender.path.format(lesson)}", wait_until="commit")
    return page, page.evaluate("window.firstPlots")


def _redraw(page: Page, contender: Contender) -> float:
    page.wait_for_timeout(500)
    return page.evaluate(
        f"""async () => {{
            const before = {contender.drawn}, start = performance.now();
            document.querySelector({contender.button!r}).click();
            const isNew = (mark, i) => mark != null && mark !== before[i];
            const changed = () => {contender.drawn}.filter(isNew);
            return await ({_UNTIL_PAINTED})(() => changed().length >= before.length) - start;
        }}"""
    )


def drag() -> None:
    print("Drag step in ms (a 60 Hz frame is 16.7), and messages sent before release")
    paths = [lesson.path for lesson in LESSONS if lesson.path != "practice"] + _OTHER_EXPLORERS
    sent: list[object] = []
    with OURS.start() as server, _chromium() as browser:
        for path in paths:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.on(
                "websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame))
            )
            page.goto(f"{server.address}/{path}")
            page.locator("[data-testid=probe]:visible").first.hover()
            page.wait_for_timeout(1000)
            sent.clear()
            page.mouse.down()
            middle, high = np.percentile(page.evaluate(_DRAG), [50, 95])
            print(f"  /{path:26} median {middle:5.1f}  p95 {high:5.1f}  sent {len(sent)}")
            page.close()


def redraw() -> None:
    print(f"Changed data to redrawn plots: median of {_REDRAWS} in ms, and its ratio to ours")
    contenders = OURS, PLAIN, TUNED, SHINY
    with contextlib.ExitStack() as stack, _chromium() as browser:
        servers = [stack.enter_context(contender.start()) for contender in contenders]
        for lesson in WORKED:
            times = []
            for contender, server in zip(contenders, servers, strict=True):
                page, _ = _first_plots(browser, contender, server.address, lesson)
                times.append(median([_redraw(page, contender) for _ in range(_REDRAWS + 2)][2:]))
                page.close()
            cells = (
                f"{c.name} {t:.0f} ({t / times[0]:.1f}×)"
                for c, t in zip(contenders, times, strict=True)
            )
            print(f"  {lesson:11}", " | ".join(cells))


def _visits(browser: Browser, contender: Contender, count: int, wifi: bool = False) -> list[float]:
    """The wait of each of a fresh server's first visitors."""
    times = []
    with contender.start() as server:
        for _ in range(count):
            page, elapsed = _first_plots(browser, contender, server.address, "bus", wifi)
            times.append(elapsed)
            page.close()
    return times


def opening() -> None:
    print(f"Link to first plots in ms, nothing cached: {_VISITS} visitors to {_SERVERS} servers")
    medians = {}
    with _chromium() as browser:
        for contender in (OURS, PLAIN, TUNED, SHINY):
            # These visits come first, so that no server is charged for Chromium's own cold start.
            slow = median(_visits(browser, contender, 3, wifi=True))
            times = np.array([_visits(browser, contender, _VISITS) for _ in range(_SERVERS)])
            first, *_, tenth = np.median(times, axis=0)
            medians[contender] = middle = np.median(times)
            print(
                f"  {contender.name:18} median {middle:.0f} ({middle / medians[OURS]:.1f}×)  "
                f"first {first:.0f}  tenth {tenth:.0f}  at 20 Mbit/s {slow:.0f}"
            )

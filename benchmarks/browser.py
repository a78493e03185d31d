"""Times in real Chromium: a drag step, with the CPU slowed as on a cheap phone."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np
from playwright.sync_api import Browser, Locator, ViewportSize, sync_playwright

from benchmarks.contenders import OURS
from harness.servers import launch_chromium
from mle_core.course import LESSONS

_SLOWDOWN, _VISITS = 4, 5
_PAGES_FOR_EACH_BARE_VISIT = 5
_SCREEN: ViewportSize = {"width": 390, "height": 750}
_OTHER_EXPLORERS = [
    "roots?model=normal",
    "threshold?view=ridge",
    "censored?view=weibull",
    "covariance?view=all",
    "fit?set=old_faithful",
    "fit?set=speed_of_light",
]

# A step lasts from the pointer event until the main thread has painted that frame.
_DRAG = """async probe => {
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
# The least that a drag can do, which shows how much of a frame the machine itself takes.
_BARE_PAGE = """<svg width="360" height="250"><circle id="dot" r="8" cx="100" cy="100"/></svg>
<p id="words">0</p>
<script>dot.onpointerdown = () => dot.onpointermove = ({ clientX, clientY }) => {
    dot.setAttribute('cx', clientX);
    dot.setAttribute('cy', clientY);
    words.firstChild.data = clientX.toFixed(2);
};</script>"""


class _Drag(NamedTuple):
    steps: list[float]
    sent: int


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


def drag() -> None:
    print(f"Drag step in ms on a phone's screen, with the CPU slowed {_SLOWDOWN} times (a 60 Hz")
    print(f"frame is 16.7), over every step of {_VISITS} visits, and requests made before release")
    paths = [lesson.path for lesson in LESSONS if lesson.scene] + _OTHER_EXPLORERS
    drags: dict[tuple[str, str], list[_Drag]] = defaultdict(list)
    bare: list[_Drag] = []
    with OURS.start() as server, chromium() as browser:
        # A shared machine's speed drifts, so each page's visits are spread over the whole run.
        for _, (place, path) in product(range(_VISITS), enumerate(paths)):
            if place % _PAGES_FOR_EACH_BARE_VISIT == 0:
                bare.append(_time_bare_drag(browser))
            for kind in ("probe", "observation"):
                if timed := _time_drag(browser, server.address, path, kind):
                    drags[path, kind].append(timed)
    least = float(np.percentile([visit.steps for visit in bare], 95))
    print(f"  {'a bare page: one dot and one number':40} {_figures(bare, least)}")
    for (path, kind), visits in drags.items():
        print(f"  /{path:26} {kind:12} {_figures(visits, least)}")


def _figures(visits: list[_Drag], bare: float) -> str:
    steps = np.array([visit.steps for visit in visits])
    middle, high = np.percentile(steps, [50, 95])
    worst, sent = np.percentile(steps, 95, axis=1).max(), sum(visit.sent for visit in visits)
    return (
        f"median {middle:5.1f}  p95 {high:5.1f} ({high / bare:.1f}× bare)  "
        f"worst visit's {worst:5.1f}  sent {sent}"
    )


def _time_bare_drag(browser: Browser) -> _Drag:
    with browser.new_page(viewport=_SCREEN) as page:
        page.set_content(_BARE_PAGE)
        return _slowed_drag(page.locator("#dot"))


def _time_drag(browser: Browser, address: str, path: str, kind: str) -> _Drag | None:
    """`kind` is the handle's test id. A page that has none is passed over."""
    with browser.new_page(viewport=_SCREEN) as page:
        page.goto(f"{address}/{path}")
        page.wait_for_selector("#lab-stage[data-state=current]")
        handle = page.locator(f"#lab-picture [data-testid={kind}]:visible").last
        if not handle.count():
            return None
        page.wait_for_selector("[data-text=current]", state="attached")
        return _slowed_drag(handle)


def _slowed_drag(handle: Locator) -> _Drag:
    page = handle.page
    page.wait_for_timeout(1000)
    handle.hover()
    sent: list[object] = []
    page.on("request", lambda request: sent.append(request))
    slowed = page.context.new_cdp_session(page)
    slowed.send("Emulation.setCPUThrottlingRate", {"rate": _SLOWDOWN})
    page.mouse.down()
    return _Drag(handle.evaluate(_DRAG), len(sent))

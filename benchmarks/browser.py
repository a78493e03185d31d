"""Times in real Chromium: a drag step."""

import contextlib
from collections.abc import Iterator

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks.contenders import OURS
from harness.servers import launch_chromium
from mle_core.course import LESSONS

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


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright, launch_chromium(playwright) as browser:
        yield browser


def drag() -> None:
    print("Drag step in ms (a 60 Hz frame is 16.7), and messages sent before release")
    paths = [lesson.path for lesson in LESSONS if lesson.path != "practice"] + _OTHER_EXPLORERS
    sent: list[object] = []
    with OURS.start() as server, chromium() as browser:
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

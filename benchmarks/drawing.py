"""Times in real Chromium: from a link to its first plots, and from changed data to new ones."""

import contextlib
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.browser import chromium
from benchmarks.contenders import OURS, PLAIN, RELEASE, SHINY, TUNED, WITH_PLOTLY, WORKED, Contender

_REDRAWS, _VISITS = 9, 5
#: Chromium keeps a core busy for a while with each new window's own address bar.
_NEW_WINDOW_MILLISECONDS = 1500
_WIFI = {"offline": False, "latency": 20, "downloadThroughput": 20e6 / 8, "uploadThroughput": -1}
_UNTIL_PAINTED = """async isDone => {
    do await new Promise(requestAnimationFrame); while (!isDone());
    await new Promise(done => setTimeout(done));
    return performance.now();
}"""
_FETCHED = """until => [...performance.getEntriesByType('navigation'),
    ...performance.getEntriesByType('resource').filter(each => each.responseEnd < until)]
    .reduce((bytes, each) => bytes + each.transferSize, 0)"""


def _first_plots(
    browser: Browser, contender: Contender, address: str, lesson: str, wifi: bool = False
) -> tuple[Page, float]:
    """A new visitor's page with nothing cached, and the milliseconds until its plots were drawn."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.wait_for_timeout(_NEW_WINDOW_MILLISECONDS)
    if wifi:
        session = page.context.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", _WIFI)
    done = f"() => {contender.drawn}.filter(mark => mark != null).length >= {WORKED[lesson]}"
    page.add_init_script(f"window.firstPlots = ({_UNTIL_PAINTED})({done})")
    page.goto(f"{address}/{contender.path.format(lesson)}", wait_until="commit")
    return page, page.evaluate("window.firstPlots")


def _redraw(page: Page, contender: Contender) -> float:
    page.wait_for_timeout(400)
    return page.evaluate(
        f"""async () => {{
            const before = {contender.drawn}, start = performance.now();
            document.querySelector({contender.button!r}).click();
            const isNew = (mark, i) => mark != null && mark !== before[i];
            const changed = () => {contender.drawn}.filter(isNew);
            return await ({_UNTIL_PAINTED})(() => changed().length >= before.length) - start;
        }}"""
    )


def _reach_for(page: Page, selector: str) -> None:
    button = page.locator(selector)
    button.evaluate("button => button.closest('details')?.toggleAttribute('open', true)")
    button.focus()


def _median_redraw(page: Page, contender: Contender) -> float:
    return median([_redraw(page, contender) for _ in range(_REDRAWS + 2)][2:])


def redraw() -> None:
    print(f"Changed data to redrawn plots: median of {_REDRAWS} in ms, and its ratio to ours")
    contenders = OURS, RELEASE, PLAIN, TUNED, SHINY
    with contextlib.ExitStack() as stack, chromium() as browser:
        servers = [stack.enter_context(contender.start()) for contender in contenders]
        for lesson in WORKED:
            times = []
            for contender, server in zip(contenders, servers, strict=True):
                page, _ = _first_plots(browser, contender, server.address, lesson)
                page.wait_for_timeout(2000)  # for whatever is loaded after the first plots
                if contender is OURS:
                    unready = _median_redraw(page, contender)
                _reach_for(page, contender.button)
                times.append(_median_redraw(page, contender))
                page.close()
            cells = (
                f"{c.name} {t:.0f} ({t / times[0]:.1f}×)"
                for c, t in zip(contenders, times, strict=True)
            )
            print(f"  {lesson:11}", " | ".join(cells), f"| ours, not fetched ahead {unready:.0f}")


def _opening(browser: Browser, contender: Contender, address: str, wifi: bool) -> tuple[float, int]:
    """Milliseconds to the first plots, and the bytes fetched by then."""
    page, elapsed = _first_plots(browser, contender, address, "bus", wifi)
    with page:
        return elapsed, page.evaluate(_FETCHED, elapsed)


def opening() -> None:
    print(f"Link to first plots, nothing cached: median of {_VISITS} in ms, and its ratio to ours")
    ours = None
    with chromium() as browser:
        for contender in (OURS, WITH_PLOTLY, RELEASE, TUNED, SHINY):
            with contender.start() as server:
                # One more visit comes first, so that no server is charged for Chromium's own start.
                visits = [
                    [
                        _opening(browser, contender, server.address, wifi)
                        for _ in range(_VISITS + 1)
                    ][1:]
                    for wifi in (False, True)
                ]
            near, far = (median(elapsed for elapsed, _ in each) for each in visits)
            ours = ours or (near, far)
            print(
                f"  {contender.name:18} loopback {near:5.0f} ({near / ours[0]:.1f}×)  "
                f"20 Mbit/s {far:5.0f} ({far / ours[1]:.1f}×)  {visits[1][-1][1] / 1e3:.0f} kB"
            )

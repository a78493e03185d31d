"""One visitor's tab, which records everything that it sends and every error that it logs."""

import re
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

expect.set_options(timeout=60_000)


class Visit:
    def __init__(self, page, address):
        self.page, self.address = page, address
        self.errors, self.requests, self.sent = [], [], []
        page.set_default_timeout(90_000)
        page.on(
            "console",
            lambda line: (
                line.type == "error" and self.errors.append(f"{line.text} {line.location}")
            ),
        )
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on(
            "websocket",
            lambda socket: socket.on("framesent", lambda frame: self.sent.append(frame)),
        )

    def open(self, path, explorer=True):
        self.page.goto(f"{self.address}/{path}")
        self.settle()
        if explorer:
            self.page.wait_for_selector(".lab-explorer[data-scene]")
        return self

    def settle(self):
        """Wait until the stage and the text are both those of the link."""
        self.page.wait_for_selector("#lab-stage[data-state=current]")
        self.page.evaluate("dispatchEvent(new Event('beforeprint'))")  # asks for the text at once
        current = "#lab-stage[data-state=current] + [data-text=current]"
        self.page.wait_for_selector(
            f"{current} [data-test-script-state=notRunning]", state="attached"
        )

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).first.click()
        self.settle()

    def unfold(self, control):
        """Open whatever `control` is folded away in."""
        if not control.is_visible() and self.page.locator(".lab-unfold:visible").count():
            self.page.evaluate("document.body.classList.remove('lab-unfolded')")
            self.page.locator(".lab-unfold").click()
        if not control.is_visible():
            control.locator("xpath=ancestor::details/summary").click()
        return control

    def type(self, label, text):
        box = self.page.get_by_label(label).locator("visible=true").first
        box.fill(text)
        box.press("Control+Enter")
        self.settle()

    @property
    def probe(self):
        return self.page.locator("[data-testid=probe]:visible").first

    @property
    def readout(self):
        return self.page.get_by_test_id("probe-readout").first

    @property
    def loglik(self):
        return float(re.search(r"ℓ = (\S+)", self.readout.inner_text())[1].replace("−", "-"))

    @property
    def findings(self):
        return self.page.get_by_test_id("findings").first

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))

    def wait_for_link(self, key):
        self.page.wait_for_function("key => new URLSearchParams(location.search).has(key)", arg=key)
        self.settle()

    def drag(self, right, down, handle=None):
        """Press on a handle and move it by some pixels, without letting go."""
        box = (handle or self.probe).bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=4)

    def outside_requests(self):
        return [
            url for url in self.requests if not url.startswith((self.address, "blob:", "data:"))
        ]

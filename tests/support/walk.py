"""A student who uses a page at random, and what must hold after each thing that they do."""

import random
from urllib.parse import urlsplit

ROWS = "170, 65\n182, 80\n165, 58\n175, 72\n160, 55"
VALUES = "1.2 3.4 0.7 2.2 5.9 4.1"
#: The link's key for each lesson's data, where it is not `data`, and data of the student's own.
OWN_DATA = {
    "": ("readings", "11.2 12.9 12.1"),
    "bus": ("times", "8:02, 8:11, 8:07"),
    "censored": ("times", VALUES),
    "covariance": ("rows", ROWS),
    "regression": ("y", " ".join(str(i * 7 % 31) for i in range(50))),
    "cells": ("counts", "40, 35, 12"),
    "formula": ("data", "0.3 0.55 0.8 0.91"),
}
STARTS = {"fit": "source=paste", "sampling": "count=200"}
CONTROLS = (
    "#lab-page :is(button, summary, select, textarea, input:not([type=file], [type=range]), a)"
    ":not([data-testid=stSkipToContent])"  # off the screen until it has the focus
    ", .lab-header :is(button, summary, input, a)"
)
#: These leave the page, save a file, run on by themselves, or make a link for someone else.
PASSED_OVER = (
    "a, [data-file], #lab-share, .lab-save *, .lab-slider *, .lab-show-me, .stCode *, "
    ".stAppHeader *, .lab-ask, [data-key='Set homework'] *"
)

#: A new socket that does not name the old session is what a restarted server amounts to.
FORGETFUL_SOCKET = """{
    const Real = WebSocket;
    window.WebSocket = class extends Real {
        constructor(address, protocols) {
            super(address, protocols?.slice(0, 2));
            window.socket = this;
        }
    };
}"""
SHOWN = """() => ({
    words: [...document.querySelectorAll(
        'h1, [role=alert], [data-testid=findings], [data-testid=probe-readout], .stMarkdown'
    )].filter(each => each.checkVisibility()).map(each => each.textContent),
    boxes: [...document.querySelectorAll('input:not([type=file]), textarea, select')].map(each => [
        each.ariaLabel, each.matches('[type=radio], [type=checkbox]') ? each.checked : each.value,
    ]),
    lit: [...document.querySelectorAll('[aria-pressed=true], [aria-checked=true]')]
        .map(each => each.textContent),
})"""
SETTINGS = """() => Object.fromEntries(
    [...document.querySelectorAll('[data-key]:is(.lab-field, .lab-toggle)')].map(field => {
        const input = field.querySelector('input:checked')
            ?? field.querySelector('input, textarea, select');
        if (field.role === 'group') {
            const ticked = [...field.querySelectorAll(':checked')];
            return [field.dataset.key, ticked.map(each => each.value).join('.')];
        }
        return [field.dataset.key, input.role === 'switch' ? String(+input.checked) : input.value];
    })
)"""
COVERED = """selector => {
    const menu = document.querySelector('details[open] > :is(.lab-menu, .lab-save div)');
    const within = each => each.checkVisibility({ visibilityProperty: true })
        && (!menu || menu.contains(each)) && !each.closest('.stCode');
    return [...document.querySelectorAll(selector)].filter(within).filter(each => {
        each.scrollIntoView({ block: 'center', inline: 'center' });
        const { x, y, width, height } = each.getClientRects()[0];
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return !(each.closest('label') ?? each).contains(top);
    }).map(each => each.outerHTML.slice(0, 120));
}"""


class Walk:
    def __init__(self, visit, witness, path, seed):
        self.visit, self.page, self.witness, self.path = visit, visit.page, witness, path
        self.dice = random.Random(f"{path}/{seed}")
        self.key, self.data = OWN_DATA.get(path, ("data", VALUES))
        self.done = []
        self.page.add_init_script(FORGETFUL_SOCKET)
        visit.open(f"{path}?{STARTS.get(path, '')}", explorer=False)
        self.first_entry = self.entry()

    def run(self, steps):
        others = [self.drag, self.go_back, self.reload, self.reconnect, self.type_data]
        self.step(self.type_data)
        for _ in range(steps):
            self.step(self.dice.choice(others) if self.dice.random() < 0.35 else self.use_a_control)

    def step(self, action):
        had_data = self.has_data()
        self.done.append(action.__name__)
        action()
        self.visit.settle()
        if had_data and action != self.go_back and not self.has_data():
            self.visit.press("↩ Bring back my data")
            assert self.has_data(), self.done
        self.check()

    def check(self):
        link = self.visit.link
        shown = self.page.evaluate(SETTINGS)
        for key in shown.keys() & link.keys():
            assert shown[key].split() == link[key].split(), self.done
        assert self.page.evaluate(COVERED, CONTROLS) == [], self.done
        assert "fault of its own" not in self.page.inner_text("body"), self.done
        query = urlsplit(self.page.evaluate("location.href")).query
        self.witness.open(f"{self.path}?{query}", explorer=False)
        for _ in range(100):  # formulas appear once their typesetter has been fetched
            if self.page.evaluate(SHOWN) == self.witness.page.evaluate(SHOWN):
                break
            self.page.wait_for_timeout(100)
        assert self.page.evaluate(SHOWN) == self.witness.page.evaluate(SHOWN), self.done

    def entry(self):
        return self.page.evaluate("navigation.currentEntry.index")

    def has_data(self):
        return self.visit.link.get(self.key, "").split() == self.data.split()

    def type_data(self):
        self.page.keyboard.press("Escape")
        box = self.page.locator(f"[data-key='{self.key}'] :is(input, textarea)")
        if box.count():
            self.visit.unfold(box).fill(self.data)
            box.press("Control+Enter")

    def use_a_control(self):
        menu = self.page.locator(".lab-fold[open] > .lab-menu")
        if menu.count() and self.dice.random() < 0.3:
            return self.page.keyboard.press("Escape")
        inside = ":is(.lab-fold[open] *)" if menu.count() else ""
        proofs = ".stMarkdown summary, .stExpander summary"
        usable = f":is({CONTROLS}){inside}:not({PASSED_OVER}, {proofs}, [data-typed] *):visible"
        if not (controls := self.page.locator(usable).all()):
            return self.page.keyboard.press("Escape")
        control = self.dice.choice(controls)
        kind, about = control.evaluate("each => [each.type, each.ariaLabel ?? each.textContent]")
        self.done[-1] += f" {kind} {about}"
        if kind == "select-one":
            control.select_option(index=self.dice.randrange(control.locator("option").count()))
        elif kind in ("number", "text", "textarea"):
            control.fill(self.dice.choice(["3", "8", "25", "0.5", "-4"]))
            control.press("Enter" if kind != "textarea" else "Control+Enter")
        else:
            control.click()
        return self.page.wait_for_timeout(50)  # an explorer's switch reports after its own redraw

    def drag(self):
        self.page.keyboard.press("Escape")
        if self.visit.probe.count():
            self.visit.probe.scroll_into_view_if_needed()
            self.visit.drag(self.dice.randint(-40, 40), self.dice.randint(-30, 30))
            self.page.mouse.up()
            self.page.wait_for_timeout(50)

    def go_back(self):
        if self.entry() > self.first_entry:
            self.page.go_back()

    def reload(self):
        self.page.reload()

    def reconnect(self):
        self.page.evaluate("socket.close()")
        self.use_a_control()

"""The main checks in Firefox and WebKit, through their own WebDrivers."""

import math
import os
import shutil
import subprocess
from urllib.parse import parse_qsl, urlsplit

import pytest
from scipy import stats
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait

from mle_core.course import LESSONS
from mle_core.practice import Code
from tests.support.practice import problem_for

pytestmark = pytest.mark.outside

SETTLED = """dispatchEvent(new Event("beforeprint"));
return document.querySelector("#lab-stage[data-state=current] + [data-text=current]")"""


def installed(program):
    found = shutil.which(program)
    assert found, f"{program} is missing: see docs/architecture.md."
    return found


def firefox(_request):
    options = webdriver.FirefoxOptions()
    options.binary_location = installed("firefox-esr")
    options.add_argument("-headless")
    return webdriver.Firefox(options, webdriver.FirefoxService(installed("geckodriver")))


def webkit(request):
    command = [
        installed("Xvfb"),
        "-displayfd",
        "1",
        "-screen",
        "0",
        "1400x900x24",
        "-nolisten",
        "tcp",
    ]
    screen = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    request.addfinalizer(lambda: (screen.terminate(), screen.communicate()))
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    service = webdriver.WebKitGTKService(installed("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Tab:
    def __init__(self, driver, address):
        self.driver, self.address = driver, address

    def until(self, condition):
        return WebDriverWait(self.driver, 45, 0.1).until(lambda _: condition())

    def settle(self):
        self.until(lambda: self.driver.execute_script(SETTLED))

    def open(self, path):
        self.driver.get(f"{self.address}/{path}")
        self.settle()

    def find(self, selector):
        def shown():
            return [
                e for e in self.driver.find_elements("css selector", selector) if e.is_displayed()
            ]

        return self.until(shown)[0]

    def words(self, selector):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        return self.driver.execute_script(script, selector).replace("\xa0", " ").replace("−", "-")

    def type(self, selector, text):
        box = self.find(selector)
        self.driver.execute_script("arguments[0].focus(); arguments[0].select()", box)
        ActionChains(self.driver).send_keys(text, Keys.ENTER).perform()

    @property
    def link(self):
        return dict(parse_qsl(urlsplit(self.driver.current_url).query))


@pytest.fixture(scope="module", params=[firefox, webkit])
def tab(request, address):
    with request.param(request) as driver:
        driver.set_window_size(1300, 850)
        yield Tab(driver, address)


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda each: each.name)
def test_a_lesson_draws_its_plots_and_its_text(tab, lesson):
    tab.open(lesson.path)
    assert tab.words("h1") == lesson.heading
    labels = tab.words(".lab-panel:not([data-leads=data]) .js-plotly-plot")  # a tally has none
    assert bool(labels) == bool(lesson.scene)
    tab.until(lambda: len(tab.words(".stMain")) > 300)
    assert not tab.words(".katex-error, .lab-error:not([hidden])")


def test_a_drag_gives_the_loglik_and_outlasts_a_reload(tab):
    tab.open("threshold")
    drag = ActionChains(tab.driver).click_and_hold(tab.find("[data-testid=probe]"))
    drag.move_by_offset(-20, 0).move_by_offset(-30, 0).release().perform()
    mu = float(tab.until(lambda: tab.link.get("at.mu")))
    assert tab.driver.execute_script("return getSelection().toString()") == ""
    tab.driver.refresh()
    tab.settle()
    shown = float(tab.words("[data-testid=probe-readout]").split("ℓ = ")[1].split()[0])
    assert math.isclose(
        shown, 6 * stats.norm.logcdf(-mu) + 14 * stats.norm.logcdf(mu), abs_tol=6e-4
    )


def test_typed_data_are_fitted_replaced_and_brought_back(tab):
    tab.open("normal")
    tab.type("[data-key=data] input", "1 2 6")
    tab.until(lambda: "σ² = 4.667" in tab.words("[data-testid=findings]"))
    tab.find("[data-key=simulate]").click()
    tab.find(".lab-bring-back").click()
    tab.settle()
    assert tab.link == {"data": "1 2 6"}
    tab.driver.back()
    tab.until(lambda: tab.link == {"seed": "1"})


def test_an_answer_is_marked_and_remembered(tab):
    tab.open("practice?code=WEEK3&problem=7")
    tab.type(".lab-answer input", f"{problem_for(Code('WEEK3'), 'count-only').key.value:.4g}")
    tab.until(lambda: "Right." in tab.words(".stMain"))
    tab.open("practice")
    tab.until(lambda: "Right." in tab.words(".stMain"))

import pytest
from playwright.sync_api import sync_playwright

from harness.servers import launch_chromium, serving
from tests.support.visit import Visit


@pytest.fixture(scope="session")
def address():
    with serving() as server:
        yield server.address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def chromium(playwright):
    browser = launch_chromium(playwright)
    yield browser
    browser.close()


@pytest.fixture
def visitor(chromium, address):
    """Makes tabs. Each must end with no console error and no request to another machine."""
    visits = []

    def new(width=1280, height=720, at=address, **options):
        context = chromium.new_context(viewport={"width": width, "height": height}, **options)
        visits.append(Visit(context.new_page(), at))
        return visits[-1]

    yield new
    for visit in visits:
        visit.page.context.close()
    assert [error for visit in visits for error in visit.errors] == []
    assert [url for visit in visits for url in visit.outside_requests()] == []

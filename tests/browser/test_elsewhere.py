"""Behind a proxy that strips its prefix, as JupyterHub's does, and in another site's frame."""

import contextlib
import re
import socket
import socketserver
import threading

import pytest
from playwright.sync_api import expect

PREFIX = "/user/ada/proxy/8501"
FILE = {"name": "hours.csv", "mimeType": "text/csv", "buffer": b"hours\n3\n5\n10\n"}


@pytest.fixture
def proxy(address):
    """Its address, and the requests that it had for anything outside its prefix."""
    strays = []

    def stripped(chunk):
        if line := re.match(rb"(GET|POST) (/\S*) HTTP/1", chunk):
            if not line[2].startswith(f"{PREFIX}/".encode()):
                strays.append(line[2])
            return chunk.replace(PREFIX.encode(), b"", 1)
        return chunk

    def relay(source, target, change):
        with contextlib.suppress(OSError):
            while chunk := source.recv(2**16):
                target.sendall(change(chunk))
            target.shutdown(socket.SHUT_WR)

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            with socket.create_connection(("127.0.0.1", int(address.split(":")[-1]))) as app:
                threading.Thread(target=relay, args=(app, self.request, bytes), daemon=True).start()
                relay(self.request, app, stripped)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}{PREFIX}", strays
        server.shutdown()


def test_everything_works_under_a_prefix_that_the_server_never_sees(visitor, proxy):
    at, strays = proxy
    visit = visitor(at=at).open("bus")
    visit.page.get_by_role("link", name="Next:").click()
    visit.settle()
    assert visit.page.url.startswith(f"{at}/threshold")
    visit.open("fit?source=upload", explorer=False)
    visit.page.locator("input[type=file]").set_input_files(FILE)
    expect(visit.findings).to_contain_text("μ = 6")
    with visit.page.expect_download() as download:
        visit.page.get_by_role("button", name="Download the results").click()
    assert "estimate,mu,6" in download.value.path().read_text("utf-8")
    visit.page.close()
    assert strays == []


def framed(visit):
    elsewhere = visit.address.replace("127.0.0.1", "localhost")
    frame = f'<iframe src="{visit.address}/fit?source=upload" width=1200 height=700></iframe>'
    visit.page.goto(f"{elsewhere}/_stcore/health")
    visit.page.set_content(frame)
    visit.requests.clear()
    return visit.page.frame_locator("iframe")


def test_an_upload_works_in_another_sites_frame(visitor):
    frame = framed(visitor())
    frame.locator("input[type=file]").set_input_files(FILE)
    expect(frame.get_by_test_id("findings").first).to_contain_text("μ = 6")


def test_a_frame_whose_upload_reaches_another_process_offers_the_page_alone(visitor):
    visit = visitor()
    visit.page.route("**/api/upload*", lambda route: route.fulfill(body="held-elsewhere"))
    frame = framed(visit)
    frame.locator("input[type=file]").set_input_files(FILE)
    with visit.page.expect_popup() as popup:
        frame.get_by_role("link", name="Open this page alone").click()
    assert popup.value.url.startswith(f"{visit.address}/fit?source=upload")

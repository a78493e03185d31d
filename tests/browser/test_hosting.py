"""The shipped nginx configuration, on loopback."""

import contextlib
import hashlib
import http.client
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from harness.servers import LAUNCHER, ROOT, free_port, running
from tests.support.room import open_room, send_guess

pytestmark = pytest.mark.outside

TYPED = "data=31415926"


@contextlib.contextmanager
def nginx(folder, first, second):
    """The address of a proxy to two ports, on a host that logs all it can to `folder`."""
    front = free_port()
    shipped = (ROOT / "deploy" / "nginx.conf").read_text()
    for old, new in (
        (":8501;", f":{first};"),
        (":8502;", f":{second};"),
        ("listen 8080", f"listen 127.0.0.1:{front}"),
    ):
        assert old in shipped
        shipped = shipped.replace(old, new)
    spill = folder / "spill"
    folders = " ".join(
        f"{kind}_temp_path {spill};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = folder / "nginx.conf"
    config.write_text(
        f"daemon off; pid {folder}/pid; error_log {folder}/errors info; events {{}}"
        f"http {{ access_log {folder}/access; {folders}\n{shipped} }}"
    )
    command = ["nginx", "-e", str(folder / "errors"), "-c", str(config)]
    with running(command, f"http://127.0.0.1:{front}/lab") as proxy:
        spill.rmdir()  # so that any request which needs the disk fails
        yield proxy.address


class Stream(BaseHTTPRequestHandler):
    """Answers a POST with the digest of its body, and with a second line only when told to."""

    def do_GET(self):
        self.send_response(200)
        self.end_headers()

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()
        self.wfile.write(hashlib.sha256(body).hexdigest().encode() + b"\n")
        self.server.go_on.wait()
        self.wfile.write(b"done\n")

    def log_message(self, *_):
        pass


@pytest.fixture
def upstream():
    with ThreadingHTTPServer(("127.0.0.1", 0), Stream) as server:
        server.go_on = threading.Event()
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.go_on.set()
        server.shutdown()


def status(address, request):
    with socket.create_connection(("127.0.0.1", urlsplit(address).port), 60) as connection:
        connection.sendall(
            f"{request}\r\nHost: lab\r\nReferer: {address}/fit?{TYPED}\r\n\r\n".encode()
        )
        return int(connection.makefile("rb").readline().split()[1])


def test_no_link_reaches_a_log(upstream, tmp_path):
    answers = {
        f"GET /lab/fit?{TYPED} HTTP/1.1": 200,
        f"GET /lab?{TYPED} HTTP/1.1": 308,
        f"GET /fit?{TYPED} HTTP/1.1": 404,
        "GET /favicon.ico HTTP/1.1": 404,
        f"GET /lab/fit?{TYPED} 2 3 HTTP/1.1": 400,
        f"GET /lab/fit?{TYPED}{'+1' * 20_000} HTTP/1.1": 414,
        f"POST /lab/fit?{TYPED} HTTP/1.1\r\nContent-Length: {10**9}": 413,
    }
    with nginx(tmp_path, upstream.server_port, free_port()) as address:
        assert [status(address, request) for request in answers] == list(answers.values())
        upstream.shutdown()
        upstream.server_close()
        assert status(address, f"GET /lab/fit?{TYPED} HTTP/1.1") == 502
    assert (tmp_path / "access").read_text() == ""
    assert TYPED not in (tmp_path / "errors").read_text()


def test_a_large_post_needs_no_disk_and_its_progress_is_not_held_back(upstream, tmp_path):
    body = b"3.14159\n" * (20 * 2**20 // 8)
    with (
        nginx(tmp_path, upstream.server_port, free_port()) as address,
        contextlib.closing(
            http.client.HTTPConnection(urlsplit(address).netloc, timeout=60)
        ) as connection,
    ):
        connection.request("POST", "/lab/job", body)
        response = connection.getresponse()
        assert response.readline().decode().strip() == hashlib.sha256(body).hexdigest()
        upstream.go_on.set()
        assert response.read() == b"done\n"


@pytest.fixture
def course(tmp_path):
    """The proxy's address, and the processes behind it."""
    ports = free_port(), free_port()
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(
                running(
                    [*LAUNCHER, "--no-browser", "--base-path", "lab", "--port", str(port)],
                    f"http://127.0.0.1:{port}/lab",
                )
            )
            for port in ports
        ]
        yield stack.enter_context(nginx(tmp_path, *ports)), [server.process for server in servers]


def test_uploads_downloads_and_a_killed_process(course, visitor, tmp_path):
    address, processes = course
    data = tmp_path / "hours.csv"
    data.write_text(
        "hours\n" + "3.000000000000000\n5.000000000000000\n10.00000000000000\n" * 40_000
    )
    visits = [visitor(at=address) for _ in range(6)]
    for visit in visits:
        visit.open("fit?source=upload&model=exponential", explorer=False)
        visit.page.locator("input[type=file]").set_input_files(data)
        expect(visit.findings).to_contain_text("β = 6")
        with visit.page.expect_download() as download:
            visit.page.get_by_role("button", name="Download the results").click()
        assert "mean" in download.value.path().read_text("utf-8")
        visit.open("threshold?m=3&at.mu=0.9")

    processes[0].kill()
    processes[0].wait()
    for visit in visits:
        visit.page.reload()
        expect(visit.readout).to_contain_text("μ = 0.90")
        expect(visit.findings).to_contain_text("1.036")
        visit.errors.clear()  # the lost connection, logged before the reload
    assert "mu=0.9" not in (tmp_path / "errors").read_text() + (tmp_path / "access").read_text()


def test_a_rooms_short_address_finds_its_process(course, visitor):
    """Each phone has a cookie of its own, which alone would send half of them astray."""
    address, _ = course
    lecturer, phones = visitor(at=address), [visitor(390, 844, at=address) for _ in range(3)]
    for _ in range(3):
        room = open_room(lecturer, "threshold?projector=1")
        for phone in phones:
            phone.page.context.clear_cookies()
            phone.page.goto(room)
            send_guess(phone, -20)
        expect(lecturer.page.locator(".lab-count")).to_have_text("3 answers")

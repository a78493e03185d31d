"""The shipped nginx configuration, with two processes on loopback."""

import contextlib

import pytest
from playwright.sync_api import expect

from harness.servers import LAUNCHER, ROOT, free_port, running

pytestmark = pytest.mark.outside


@pytest.fixture
def course(tmp_path):
    """The proxy's address, and the processes behind it."""
    first, second, front = free_port(), free_port(), free_port()
    shipped = (ROOT / "deploy" / "nginx.conf").read_text()
    for old, new in (
        (":8501;", f":{first};"),
        (":8502;", f":{second};"),
        (" 8080;", f" 127.0.0.1:{front};"),
    ):
        shipped = shipped.replace(old, new)
    folders = " ".join(
        f"{kind}_temp_path {tmp_path};"
        for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    config = tmp_path / "nginx.conf"
    config.write_text(
        f"daemon off; pid {tmp_path}/pid; error_log {tmp_path}/errors warn; events {{}}"
        f"http {{ access_log off; {folders}\n{shipped} }}"
    )
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(
                running(
                    [*LAUNCHER, "--no-browser", "--base-path", "lab", "--port", str(port)],
                    f"http://127.0.0.1:{port}/lab",
                )
            )
            for port in (first, second)
        ]
        proxy = stack.enter_context(
            running(["nginx", "-c", str(config)], f"http://127.0.0.1:{front}/lab")
        )
        yield proxy.address, [server.process for server in servers]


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
            visit.page.get_by_test_id("stDownloadButton").first.locator("button:visible").click()
        assert "mean" in download.value.path().read_text("utf-8")
        visit.open("threshold?m=3&at.mu=0.9")
    assert "temporary file" not in (tmp_path / "errors").read_text()

    processes[0].kill()
    processes[0].wait()
    for visit in visits:
        visit.page.reload()
        expect(visit.readout).to_contain_text("μ = 0.90")
        expect(visit.findings).to_contain_text("1.036")
        visit.errors.clear()  # the lost connection, logged before the reload

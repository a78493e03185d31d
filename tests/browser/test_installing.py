"""The ways to start the app, and what it listens on."""

import re
import subprocess
import sys
import zipfile

import psutil
import pytest

from harness.servers import LAUNCHER, ROOT, free_port, running, serving
from mle_core import launcher, network


def listening(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    return {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN}


def test_streamlit_run_works_from_another_folder_on_loopback(visitor, tmp_path):
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", ROOT / "app.py", f"--server.port={port}"]
    with running(
        [*command, "--server.headless=true"], f"http://127.0.0.1:{port}", tmp_path
    ) as server:
        assert listening(server) == {"127.0.0.1"}
        visit = visitor(at=server.address).open("censored")
        assert "3.274" in visit.findings.inner_text()
        visit.page.close()


def test_a_built_wheel_runs_away_from_the_checkout(visitor, tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path],
        cwd=ROOT,
        check=True,
    )
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    with serving(cwd=tmp_path / "site") as server:
        assert listening(server) == {"127.0.0.1"}
        visit = visitor(at=server.address).open("covariance")
        assert "2.003" in visit.findings.inner_text()
        visit.page.close()


@pytest.mark.parametrize(("flags", "host"), [([], "127.0.0.1"), (["--classroom"], "0.0.0.0")])
def test_only_classroom_serves_the_network(monkeypatch, capsys, flags, host):
    started = []
    monkeypatch.setattr(network, "network_addresses", lambda: {"192.0.2.7": "wlan0"})
    monkeypatch.setattr(launcher.cli, "main", lambda arguments, **_: started.extend(arguments))
    launcher.main(["--port", "9000", *flags])
    assert f"--server.address={host}" in started
    assert ("http://192.0.2.7:9000/" in capsys.readouterr().out) == bool(flags)


@pytest.mark.parametrize(
    ("flags", "typed", "host"),
    [
        ([], ["7", "2"], "192.0.2.9"),
        ([], [""], "192.0.2.7"),
        (["--address", "lab.test"], [], "lab.test"),
    ],
)
def test_the_instructor_chooses_among_several_addresses(monkeypatch, capsys, flags, typed, host):
    started, replies = [], iter(typed)
    several = {"192.0.2.7": "wlan0", "192.0.2.9": "tun0"}
    monkeypatch.setattr(network, "network_addresses", lambda: several)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    monkeypatch.setattr(launcher.cli, "main", lambda arguments, **_: started.extend(arguments))
    launcher.main(["--classroom", *flags])
    assert f"--browser.serverAddress={host}" in started
    assert f"address: http://{host}:8501/" in capsys.readouterr().out


def test_the_capacity_command_turns_a_cost_into_a_class():
    printed = subprocess.check_output([*LAUNCHER, "capacity"], cwd=ROOT, text=True)
    found = re.findall(r"([\d.]+) ms of CPU a change, so one process holds about (\d+)", printed)
    assert len(found) == 2
    for milliseconds, students in found:  # a change every 5 s, in half of one core
        least, most = (2500 / (float(milliseconds) + rounding) for rounding in (0.05, -0.05))
        assert least - 11 < int(students) <= most

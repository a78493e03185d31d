"""The ways to start the app, and what it listens on."""

import subprocess
import sys
import zipfile

import psutil
import pytest

from harness.servers import ROOT, free_port, running, serving
from mle_core import launcher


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
    monkeypatch.setattr(launcher, "network_addresses", lambda: ["192.0.2.7"])
    monkeypatch.setattr(launcher.cli, "main", lambda arguments, **_: started.extend(arguments))
    launcher.main(["--port", "9000", *flags])
    assert f"--server.address={host}" in started
    assert ("http://192.0.2.7:9000/" in capsys.readouterr().out) == bool(flags)

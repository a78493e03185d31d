"""The `likelihood-lab` command."""

import argparse
import socket
from collections.abc import Sequence
from pathlib import Path

import psutil
from streamlit.web import cli


def _app_file() -> Path:
    """A wheel carries the app inside the package; a checkout has it beside the package."""
    package = Path(__file__).parent
    packaged = package / "_app" / "app.py"
    return packaged if packaged.exists() else package.parent / "app.py"


def network_addresses() -> list[str]:
    """This machine's IPv4 addresses that a neighbour could reach, read without sending a packet."""
    running = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running
        and each.family == socket.AF_INET
        and not each.address.startswith(("127.", "169.254."))
    ]


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError(f"{text} is not a port from 1 to 65535")
    return int(text)


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="likelihood-lab", description="Start Likelihood Lab.")
    parser.add_argument("--port", type=_port, default=8501, help="where to listen (default 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="let anyone on the local network open the app"
    )
    parser.add_argument("--base-path", default="", help="serve under a sub-path, behind a proxy")
    options = parser.parse_args(arguments)

    settings = {
        "server.port": options.port,
        "server.headless": options.no_browser,
        "server.baseUrlPath": options.base_path.strip("/"),
        "server.address": "127.0.0.1",
    }
    if options.classroom:
        addresses = network_addresses()
        if not addresses:
            parser.error("this machine is on no network; join the room's network and try again")
        settings |= {"server.address": "0.0.0.0", "browser.serverAddress": addresses[0]}
        path = options.base_path.strip("/")
        links = "  or  ".join(f"http://{host}:{options.port}/{path}" for host in addresses)
        print(f"Give the class this address: {links}", flush=True)
    flags = [f"--{name}={value}" for name, value in settings.items()]
    cli.main(["run", str(_app_file()), *flags], prog_name="likelihood-lab")


if __name__ == "__main__":
    main()

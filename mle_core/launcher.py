"""The `likelihood-lab` command."""

import runpy
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from streamlit.web import cli

from mle_core import workers
from mle_core.app_files import APP
from mle_core.course import KINDS
from mle_core.errors import DataError
from mle_core.network import classroom_address
from mle_core.practice.class_marks import mark_folder
from mle_core.teaching import served
from mle_core.teaching.export import export
from mle_core.teaching.lesson_file import LessonFile


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise ArgumentTypeError(f"{text} is not a port from 1 to 65535")
    return int(text)


def _declare_serve(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, default=8501, help="where to listen (default 8501)")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.add_argument(
        "--classroom", action="store_true", help="let anyone on the local network open the app"
    )
    parser.add_argument("--address", help="with --classroom, the one to give the class")
    parser.add_argument("--base-path", default="", help="serve under a sub-path, behind a proxy")
    parser.add_argument(
        "--lesson",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="serve your own lessons too: week3.md at /week3",
    )
    parser.set_defaults(run=_serve)


def _serve(options: Namespace) -> None:
    served.serve(options.lesson)
    workers.stop()  # the server starts its own, with the lessons loaded
    path = options.base_path.strip("/")
    settings = {
        "server.port": options.port,
        "server.headless": options.no_browser,
        "server.baseUrlPath": path,
        "server.address": "127.0.0.1",
    }
    if options.classroom:
        host = classroom_address(options.address)
        settings |= {"server.address": "0.0.0.0", "browser.serverAddress": host}
        print(f"Give the class this address: http://{host}:{options.port}/{path}", flush=True)
    elif options.address:
        raise DataError("--address chooses the address for a class, so it needs --classroom.")
    flags = [f"--{name}={value}" for name, value in settings.items()]
    cli.main(["run", str(APP / "app.py"), *flags], prog_name="likelihood-lab")


def _export(options: Namespace) -> None:
    if options.folder.is_file() or options.folder.suffix == ".md":
        raise DataError(f"Name a folder last: likelihood-lab export {options.folder} site/")
    first = export(options.lesson and LessonFile(options.lesson), options.folder)
    print(f"Wrote {first}. Open it, or put the whole folder on any web host.")


def _mark(options: Namespace) -> None:
    print(*mark_folder(options.folder, KINDS), sep="\n")


def _capacity(_options: Namespace) -> None:
    # It speaks Streamlit's own protocol, so it lives with the app.
    sys.path.insert(0, str(APP))
    runpy.run_module("pages.parts.host.capacity", run_name="__main__")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        prog="likelihood-lab", description="With no command, start Likelihood Lab."
    )
    _declare_serve(parser)
    commands = parser.add_subparsers(title="commands")

    def command(name: str, run: Callable[[Namespace], None], purpose: str) -> ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.set_defaults(run=run)
        return added

    site = command("export", _export, "write a lesson as a site that needs no server")
    site.add_argument("lesson", type=Path, nargs="?", help="leave out for the built-in lessons")
    site.add_argument("folder", type=Path, help="where to write index.html and the scripts")
    marks = command("mark", _mark, "mark a folder of homework, into marks.csv and slips.csv")
    marks.add_argument("folder", type=Path, help="where the hand-in files are")
    command("capacity", _capacity, "say how large a class this machine holds")
    return parser


def main(arguments: Sequence[str] | None = None) -> None:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
    except (DataError, OSError) as refusal:
        sys.exit(str(refusal))
    finally:
        workers.stop()


if __name__ == "__main__":
    main()

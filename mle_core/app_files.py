"""The app's own files, and its scripts and styles in the forms that a page takes them."""

import json
import posixpath
import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

_PACKAGE = Path(__file__).parent
#: A wheel carries the app inside the package; a checkout has it beside the package.
APP = _PACKAGE / "_app" if (_PACKAGE / "_app").exists() else _PACKAGE.parent
BROWSER = APP / "pages" / "parts" / "browser"

# Chromium otherwise parses Plotly three times on the page's own thread: to run it, and again for
# the trace of an error that Plotly catches. The first line has it compiled in the background.
_QUICK_PLOTLY = b"""//# allFunctionsCalledOnLoad
{ const limit = Error.stackTraceLimit; Error.stackTraceLimit = undefined;
%b
Error.stackTraceLimit = limit; }"""
# A page opened from a disk may load a plain script, but no module file.
_LIGHT_SCRIPT = """document.head.append(Object.assign(document.createElement("script"), {
type: "importmap", textContent: JSON.stringify(%s) }));
import("light/main.js");"""


def import_map(names: Iterable[str]) -> str:
    """JSON from which a page imports these modules by name, with no request for each."""

    def bare(path: str) -> str:
        return posixpath.normpath(path).removeprefix("../")

    def address_of(name: str) -> str:
        def whole_name(found: re.Match[str]) -> str:
            return f'"{bare(posixpath.join(posixpath.dirname(name), found[1]))}"'

        code = re.sub(r'"(\.\.?/[\w/.]+\.js)"', whole_name, (BROWSER / name).read_text("utf-8"))
        escaped = re.sub(r"[%#?<\n]", lambda found: quote(found[0]), f"{code}//# sourceURL={name}")
        return f"data:text/javascript;charset=utf-8,{escaped}"

    imports = {bare(name): address_of(name) for name in names}
    return json.dumps({"imports": imports}, ensure_ascii=False)


def _names(ending: str) -> list[str]:
    found = [*sorted(BROWSER.glob(f"*.{ending}")), *sorted(BROWSER.glob(f"light/*.{ending}"))]
    return [path.relative_to(BROWSER).as_posix() for path in found]


@cache
def light_files() -> dict[str, bytes]:
    """All that a page with no Streamlit loads."""
    plotly = files("plotly").joinpath("package_data/plotly.min.js").read_bytes()
    return {
        "light.css": b"".join((BROWSER / name).read_bytes() for name in _names("css")),
        "light.js": (_LIGHT_SCRIPT % import_map(_names("js"))).encode(),
        "plotly.js": _QUICK_PLOTLY % plotly,
    }

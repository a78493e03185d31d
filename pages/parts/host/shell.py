"""The HTML that a lesson's address returns: our header and stage, and Streamlit's page below.

Every address in it is relative, so it works under any prefix.
"""

import json
import re
from functools import cache

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from mle_core.course import LESSONS, PRACTICE
from mle_core.lessons.practice.settings import PROGRESS
from mle_core.practice.progress import MAX_STORED_CHARACTERS, STORAGE_NAME
from mle_core.reading.limits import MAX_BYTES, MAX_MEGABYTES
from pages.parts.course_map import menus
from pages.parts.host import assets


@cache
def _page() -> str:
    folder = assets.address()
    own = (assets.STREAMLIT_FOLDER / "index.html").read_text("utf-8")
    wanted = r'<script type="module".*?</script>|<link rel="(?:modulepreload|stylesheet)".*?>'
    streamlit = "".join(re.findall(wanted, own)).replace('"./static/', f'"{folder}static/')
    stored = {"key": PROGRESS, "name": STORAGE_NAME, "longest": MAX_STORED_CHARACTERS}
    config = {
        "assets": folder,
        "modules": assets.MODULES,
        "paths": [lesson.path for lesson in LESSONS],
        "stored": {PRACTICE.path: stored},
        "upload": {"bytes": MAX_BYTES, "megabytes": MAX_MEGABYTES},
    }
    scripts = [*assets.MODULES, *assets.PAGE_MODULES]
    parts = {
        "assets": folder,
        "config": json.dumps(config),
        "before": (assets.FOLDER / "page" / "before.js").read_text("utf-8"),
        "preloads": "".join(f'<link rel="modulepreload" href="{folder}{n}">' for n in scripts),
        "streamlit": streamlit,
        "menus": menus(),
    }
    template = (assets.FOLDER / "page.html").read_text("utf-8")
    return re.sub(r"\{\{(\w+)\}\}", lambda found: parts[found[1]], template)


async def _serve(_request: Request) -> Response:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache"})


def routes() -> list[Route]:
    """Routes of our own get no sub-path from Streamlit, so each spells it out."""
    return [Route(f"{assets.base_path()}/{lesson.path}", _serve) for lesson in LESSONS]

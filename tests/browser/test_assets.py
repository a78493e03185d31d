"""What a new visitor downloads."""

from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from pages.parts.host import assets


def test_every_script_comes_once_and_compressed(visitor):
    visit, scripts = visitor(), []
    visit.page.on(
        "response",
        lambda each: (
            each.url.startswith("http") and each.url.endswith(".js") and scripts.append(each)
        ),
    )
    visit.open("bus")
    names = [each.url.split("/")[-1] for each in scripts]
    assert "plotly.js" in names and any(name.startswith("index.") for name in names)
    assert len(names) == len(set(names))
    assert {each.headers.get("content-encoding") for each in scripts} == {"gzip"}


def test_a_client_without_gzip_gets_the_plain_file(address):
    with urlopen(f"{address}/{assets.address()[2:]}dom.js") as response:
        assert response.read() == (assets.FOLDER / "dom.js").read_bytes()


def test_only_listed_files_are_served(address):
    with pytest.raises(HTTPError, match="404"):
        urlopen(f"{address}/{assets.address()[2:]}index.html")

"""Links that people have stored show the numbers that release 0.1.1 showed."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.support.lessons import ROOT, cards, open_lesson

RELEASED = json.loads((ROOT / "tests" / "data" / "released_links.json").read_text("utf-8"))


@pytest.mark.parametrize("link", RELEASED)
def test_a_released_link_shows_what_it_showed(link):
    parts = urlsplit(link)
    view = open_lesson(parts.path[1:], dict(parse_qsl(parts.query)))
    assert not view.refused
    assert set(RELEASED[link]) <= set(re.findall(r"−?\d+\.\d+", " ".join(cards(view).values())))

import json
import os
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup

from mle_core import launcher
from mle_core.course import LESSONS
from mle_core.errors import DataError
from mle_core.lessons.stage import stage_of
from mle_core.teaching import served
from mle_core.teaching.lesson_file import LessonFile
from mle_core.teaching.links import open_link
from tests.support.lessons import ROOT

PINNED = LessonFile(ROOT / "tests/data/teaching/format-1.md")


def page(lesson, root="./"):
    return BeautifulSoup(lesson.html(root), "html.parser")


def written(folder, content, name="week3.md"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return LessonFile(folder / name)


def test_the_first_format_is_read():
    shown = page(PINNED)
    assert PINNED.title == r"Costs of \theta & <b>more</b>"
    threshold, _ = (json.loads(each.text) for each in shown.select("[data-light] script"))
    assert threshold["app"]["link"] == {"path": "threshold", "values": {"m": "3", "at.mu": "0.9"}}
    assert threshold["moved"] == {"mu": 0.9}
    first, second = shown.select(".lab-problem")
    assert "2.492 hours" in first.text  # −3 / ln 0.3
    assert "Solution" not in second.text and len(second.select(".lab-option")) == 4
    assert shown.select_one("math[display=block] mfrac")
    assert "$5 or $6" in shown.text and "Words straight after it." in shown.text
    assert "author" not in shown.text


def test_what_an_author_writes_stays_text():
    shown = page(PINNED)
    assert not shown.select("img, h1 b, script:not([type='application/json'])")
    assert "<script>window.ran = 1</script>" in shown.text
    assert {urlsplit(a["href"]).scheme for a in shown.select("a")} == {"", "http", "https"}


def test_with_no_app_nothing_needs_one():
    shown = page(PINNED, None)
    assert not shown.select("form, button, input")
    assert [a.text for a in shown.select("a")] == ["http://localhost:8501/bus", "elsewhere"]
    assert "The homework" in shown.text and len(shown.select(".lab-problem li")) == 4


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_every_fault_is_reported_with_its_line(tmp_path, newline):
    faults = {
        "/buss": "no lesson at “/buss”",
        "/threshold?m=99": "not “99”",
        "/threshold?at.mu=1e9": "at.mu=1e9",
        "/bus?omitted=times": "too long",
        "/fit?source=upload": "waits for a file",
        "/practice?problem=99": "problem=99",
        "/practice?code=é": "not a practice code",
        "http://[oops/bus": "not a link",
        r"Some $\frac{1}{2}^$ words": "cannot be read as LaTeX",
        "![a plot](plot.png)": "no picture “plot.png”",
        "![a plot](week3.md)": "no picture",
    }
    text = "\ufeff# Title\n\n" + "".join(f"Words\n{line}\n\n" for line in faults)
    with pytest.raises(DataError) as refusal:
        written(tmp_path, text.replace("\n", newline)).html(None)
    lines = str(refusal.value).splitlines()
    for number, (line, words) in enumerate(zip(lines, faults.values(), strict=True)):
        assert line.startswith(f"week3.md, line {4 + 3 * number}: ") and words in line


BLANK = "Tube,Mass%0ABlank,1%0AS1,5%0AS2,6%0AS3,8%0AS4,6"


@pytest.mark.parametrize(
    ("link", "path"),
    [
        (f"/fit?source=paste&data={BLANK}", "fit"),
        (f"/normal?data={BLANK}", "normal"),
        (f"/intervals?from=fit&fit.source=paste&fit.data={BLANK}", "fit"),
    ],
)
def test_a_link_that_meets_a_newer_question_shows_it_and_keeps_its_data(tmp_path, link, path):
    lesson = written(tmp_path, f"/bus\n\n{link}\n")
    shown = page(lesson)
    assert len(shown.select("[data-light=explorer]")) == 1
    assert "“Blank,1”" in shown.select_one(".lab-warning").text
    address = unquote(shown.select("a")[-1]["href"])
    assert address.startswith(f"./{path}?") and address.endswith(unquote(BLANK))
    with pytest.raises(DataError, match=r"line 3: .*“Blank,1”.*answer"):
        lesson.html(None)


@pytest.mark.parametrize(
    ("content", "words"),
    [("---\nformat: 2\n---\n", "format 2"), (b"caf\xe9", "UTF-8"), ("x" * 2**21, "1 MB")],
    ids=range(3),
)
def test_a_file_that_cannot_be_read_is_refused(tmp_path, content, words):
    with pytest.raises(DataError, match=words):
        written(tmp_path, content).html(None)
    assert written(tmp_path, content).title == "week3"


def test_a_picture_travels_with_the_page_if_it_is_in_the_folder(tmp_path):
    (folder := tmp_path / "course").mkdir()
    for each in (folder, tmp_path):
        (each / "my plot.png").write_bytes(b"PNG")
    assert page(written(folder, "![a](my%20plot.png)")).img["src"] == "data:image/png;base64,UE5H"
    with pytest.raises(DataError, match="no picture"):
        written(folder, "![a](../my%20plot.png)").html(None)


def test_the_example_opens_and_so_does_its_homework():
    shown = page(LessonFile(ROOT / "examples/week3.md"))
    assert len(shown.select("[data-light=explorer]")) == 3
    for link in shown.select("a"):
        open_link(link["href"])


@pytest.mark.parametrize("names", [["bus.md"], ["embed.md"], ["a b.md", "a-b.txt"]])
def test_a_lesson_needs_an_address_of_its_own(tmp_path, monkeypatch, names):
    monkeypatch.setattr(os, "environ", dict(os.environ))
    with pytest.raises(DataError, match="is taken"):
        served.serve([written(tmp_path, "# Hello", name).path for name in names])
    assert served.served() == []


def test_a_faulty_lesson_exports_nothing(tmp_path):
    with pytest.raises(SystemExit, match=r"week3\.md, line 1"):
        launcher.main(["export", str(written(tmp_path, "/buss").path), str(tmp_path / "site")])
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("lesson", [each for each in LESSONS if each.scene], ids=lambda x: x.name)
def test_a_scene_that_follows_its_probe_only_through_python_says_so(lesson):
    scene = stage_of(lesson, {}).scene
    probes = [each for each in scene.variables if each.kind == "probe"]
    moved = {f"at.{each.name}": str(0.55 * each.low + 0.45 * each.high) for each in probes}
    assert json.loads(scene.json)["redrawn"] == (stage_of(lesson, moved).scene.json != scene.json)

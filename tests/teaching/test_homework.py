"""WEEK3's buses come from 17:14 to 17:35, and 7 of its 10 batteries are dead at 3 hours."""

import csv
import json
import math

import pytest

from mle_core import launcher
from mle_core.course import KINDS, PRACTICE
from mle_core.lessons.practice.settings import action
from mle_core.practice import Code
from mle_core.practice.hand_in import HandIn
from mle_core.practice.progress import Attempt
from mle_core.spreadsheet import as_text
from tests.support.lessons import ROOT, open_lesson, words

CODE = Code("WEEK3")
PINNED = (ROOT / "tests/data/teaching/hand-in-1.json").read_bytes()
SET = {"code": "WEEK3", "set": "bus-spread.count-only", "solutions": "0"}
SPREAD = f"{21 / math.sqrt(12):.3f}"


def files(view):
    return PRACTICE.files(PRACTICE.read(PRACTICE.form(view.link)))


def test_the_first_version_is_read_and_written():
    hand_in = HandIn.loads(PINNED, KINDS)
    assert (hand_in.name, hand_in.code) == ("Zoë Ångström", CODE)
    assert hand_in.attempts["count-only"] == Attempt("-3/ln(0.3)", 1, first="0.401")
    assert hand_in.dumps().encode() == PINNED


def test_the_instructor_keeps_the_ticks_and_the_class_gets_only_the_set():
    setting = open_lesson("practice", {"code": "WEEK3"}).set("set", SET["set"]).set("solutions", 0)
    assert setting.control("set")
    shared = {key: text for key, text in setting.link.items() if key[0] != "_"}
    assert shared == SET
    student = open_lesson("practice", shared)
    assert not any(map(student.control, ("set", "solutions", "reveal")))
    assert [each.split(".")[0] for each in student.options("problem")] == ["3", "7"]
    assert student.press("next").press("next").link["problem"] == "3"
    assert "no exam" in words(student)
    assert list(files(student)) == ["worksheet-WEEK3-all.html"]


def test_the_file_holds_the_first_and_last_answers_and_the_page_no_solution():
    view = open_lesson("practice", SET).press("hint")
    for answer in ("36.75", "21", SPREAD):
        view = view.set(action(CODE, "bus-spread", "answer"), answer)
    assert view.text.success and "**Answer:**" not in words(view)
    content = files(view.set("_name", " Ada\n<b>L</b> "))["WEEK3-Ada-b-L-b.json"]()
    attempts = {"bus-spread": Attempt(SPREAD, 1, first="36.75"), "count-only": Attempt()}
    assert HandIn.loads(content, KINDS) == HandIn("Ada <b>L</b>", CODE, attempts)


def test_a_tick_goes_when_the_answer_that_would_be_handed_in_is_wrong():
    box = action(CODE, "bus-spread", "answer")
    view = open_lesson("practice", SET).set(box, SPREAD)
    assert "3 ✓" in words(view)
    assert "3 ✓" not in words(view.set(box, "21"))


def test_a_set_with_an_unknown_problem_is_refused():
    assert "“count-o”" in open_lesson("practice", SET | {"set": "bus-spread.count-o"}).errors[0]


def edited(**changes):
    return json.dumps(json.loads(PINNED) | changes).encode()


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_folder_is_marked_again_from_its_codes(tmp_path, capsys):
    def own(name, answer, code=CODE):
        return HandIn(name, code, {"bus-spread": Attempt(answer, solved=True)}).dumps().encode()

    damaged = {
        "cut.json": PINNED[:200],
        "essay.docx": b"PK\x03\x04\xff",
        "newer.json": edited(version=2),
        "no-code.json": edited(code="é!"),
        "twice.json": edited(problems=json.loads(PINNED)["problems"] * 2),
        "unknown.json": PINNED.replace(b"bus-spread", b"bus-spared"),
    }
    sound = {
        "zoe.json": PINNED,
        "zoe2.json": PINNED.decode().replace("\n", "\r\n").encode("utf-8-sig"),
        "sam/a.json": own("Sam", SPREAD),
        "sam/b.json": own("sam", "36.75"),
        "=1+1.json": own("=cmd|x;=1+1", "so so"),
        "kim.json": own("Kim", SPREAD, Code("OTHER")),
        ".DS_Store": b"",
    }
    (tmp_path / "sam").mkdir()
    for name, content in (damaged | sound).items():
        (tmp_path / name).write_bytes(content)
    for _ in range(2):  # its own tables are not taken for hand-ins
        launcher.main(["mark", str(tmp_path)])
        said = capsys.readouterr().out
        assert said.count("Damaged") == len(damaged)
    assert all(f"not marked: {name}" in said for name in damaged)
    assert "zoe2.json is a copy of zoe.json" in said and "sam/b.json and sam/a.json" in said
    assert "no exam" in said

    marks = table(tmp_path / "marks.csv")
    assert [(row["name"], row["mark"], row["out of"]) for row in marks] == [
        ("'=cmd|x,=1+1", "0", "1"),
        ("Kim", "0", "1"),
        ("Sam", "1", "1"),
        ("sam", "0", "1"),
        ("Zoë Ångström", "1", "3"),
    ]
    assert marks[0]["file"] == "'=1+1.json" and "cannot be read" in marks[0]["notes"]
    assert "Another file" in marks[2]["notes"]
    assert [list(row.values())[1:] for row in table(tmp_path / "slips.csv")] == [
        ["Variance for standard deviation", "2", "2", "4"],
        ["Rate for mean", "1", "0", "1"],
    ]


def test_a_folder_with_nothing_to_mark_is_left_as_it_is(tmp_path):
    with pytest.raises(SystemExit, match="no hand-in file"):
        launcher.main(["mark", str(tmp_path)])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["=A1", "+1", "-x", "@a", "007", "1E5", "MARCH1", "True", '"=1'])
def test_a_name_that_a_spreadsheet_would_read_is_marked_as_text(name):
    assert as_text(f"\t{name}") == f"'{name}"

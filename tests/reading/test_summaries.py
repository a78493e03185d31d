"""What stands above, among, below and beside the data."""

import json
from pathlib import Path

import pytest

from mle_core.errors import DataError
from mle_core.reading import AmbiguousError, read_data, read_table

DATA = Path(__file__).parents[1] / "data"
TIMES = [12.1, 13.4, 11.8, 12.9, 14.2, 13.1]
MASSES = [5.1, 5.3, 5.2, 5.6]
LETTERED = "Name,Mass/A,5.1/B,5.3/C,5.2/D,5.6/"
NAMED = "Name,Mass/Tom,5.1/Ben,5.3/Eva,5.2/Kim,5.6/"


def last_column(text, **options):
    return read_table(text.replace("/", "\n"), **options).iloc[:, -1].tolist()


def workbook(name, **options):
    return read_table((DATA / "workbooks" / name).read_bytes(), **options).to_dict("list")


@pytest.mark.parametrize(
    "case", json.loads((DATA / "tables.json").read_text("utf-8")), ids=lambda case: case["id"]
)
def test_cases(case):
    assert case["column"] in read_table(case["text"]).to_dict("list").values()


@pytest.mark.parametrize(
    "text",
    [
        LETTERED + "Keskiarvo,5.3",
        LETTERED + "M,5.3/s,0.216",
        LETTERED + "Media ± DE,5.3 ± 0.22",
        LETTERED + "Σ,21.2/Min,5.1/Max,5.6/Q1,5.175/95% KI,0.344",
        LETTERED + "Suurin,5.6/Pienin,5.1",
        LETTERED + "Snitt,5.3/KI,4.96-5.64",
        LETTERED + "Snitt,5.3,Avvik,0.216",
        LETTERED + "/Snitt,Avvik/5.3,0.216",
        "Plot,Mass/A,5.1/,5.3/Snitt,5.2/B,5.2/,5.6/Snitt,5.4",
        "Plot,Rep,Mass/A,1,5.1/A,2,5.3/A,Snitt,5.2/B,1,5.2/B,2,5.6/B,Snitt,5.4",
        "Mass/5.1/5.3/5.2/5.6/Snitt\t5.3",
        "Mass/5.1/5.3/5.2/5.6/Snitt = 5.3, s = 0.216",
        "5.1, 5.3, 5.2, 5.6/Snitt = 5.3",
        "Data: 5.1, 5.3, 5.2, 5.6/Snitt: 5.3",
        NAMED + "Toplam,21.2",
        NAMED + "Snitt,5.3/Avvik,0.216",
        "Mass/5.1/5.3/5.2/5.6/Moyenne: 5.3/ET = 0.216",
        "Name,Mass/Kontrolle/A,5.1/B,5.3/Behandelt/C,5.2/D,5.6",
        "Group A/5.1/5.3/Group B/5.2/5.6",
        "Plot,Mass/A,5.1/A,5.3/B,5.2/B,5.6/Mittel A,5.2/Mittel B,5.4/Alle,5.3",
        "Nr,Mass,,Mittel,5.3/1,5.1,,s,0.216/2,5.3/3,5.2/4,5.6",
        "Nr,Mass,Mittel,s/1,5.1,5.3,0.216/2,5.3/3,5.2/4,5.6",
        "Mittel,5.3,,Mass/s,0.216,,5.1/,,,5.3/,,,5.2/,,,5.6",
        "Gain: 10/" + NAMED,
        "Run 2 of 5/1.5 7 5.1/3.5 4.5 5.3/1.1 2.2 5.2/0.4 1.9 5.6",
        "Mass (g): 5.1/5.3/5.2/5.6",
        "Mass: 5.1 5.3/5.2 5.6",
        "Mass\t5.1\t5.3\t5.2\t5.6",
        "Ann Marie: 5.1/Ben: 5.3/Eva: 5.2/Kim: 5.6",
        "Name,A,B,C,D/Mass,5.1,5.3,5.2,5.6",
    ],
)
def test_one_sound_reading_is_taken(text):
    assert last_column(text) == MASSES


@pytest.mark.parametrize(
    ("text", "others"),
    [
        (NAMED + "Keskiarvo,5.3", [*MASSES, 5.3]),
        ("Mass/5.1/5.3/5.2/5.6/5.3/0.216", [*MASSES, 5.3, 0.216]),
        ("Nr,Mass/1,5.1/2,5.3/3,5.2/4,5.6/t-Wert,49.07", None),
        ("Land,Mass/Welt,21.2/Peru,5.1/Mali,5.3/Laos,5.2/Oman,5.6", [21.2, *MASSES]),
        (NAMED + "Kleinster,5.1/Grösster,5.6", [*MASSES, 5.1, 5.6]),
        ("2023/5.1/5.3/5.2/5.6", [2023, *MASSES]),
        ("n = 4/5.1/5.3/5.2/5.6", [4, *MASSES]),
        ("Mass 5.4/5.1/5.3/5.2/5.6", [5.4, *MASSES]),
        ("Gain,10/" + NAMED, None),
        ("Gain,10/Offset,0/0.1,5.1/0.2,5.3/0.3,5.2/0.4,5.6", None),
    ],
)
def test_two_sound_readings_are_asked_about(text, others):
    """`others` is None where the other reading has a cell that is no number."""
    with pytest.raises(AmbiguousError) as doubt:
        last_column(text)
    assert "Pass" not in str(doubt.value)
    found = []
    for options in doubt.value.readings.values():
        try:
            found.append(last_column(text, **options))
        except AmbiguousError:
            raise
        except DataError:
            found.append(None)
    assert found in ([MASSES, others], [others, MASSES])


@pytest.mark.parametrize(
    "rows",
    [
        "Blank,0.02/S1,5.1/S2,5.3/S3,5.2/S4,5.6",
        "Tom,5.1/Blank,0.02/Ben,5.3/Eva,5.2/Kim,5.6",
        "Blank,0.02/Blank,0.03/S1,5.1/S1,5.3/S2,5.2/S2,5.6",
        "A,5.1/B,5.3/Leerwert,0.02/C,5.2/D,5.6",
        "Blank,0.02/1,5.1/2,5.3/3,5.2/4,5.6",
        "Blank 1,0.02/Tube 1,5.1/Tube 2,5.3/Tube 3,5.2/Tube 4,5.6/Standard,10",
    ],
)
def test_a_row_outside_both_the_series_and_the_range_is_asked_about(rows):
    with pytest.raises(AmbiguousError, match=r"0\.02") as doubt:
        last_column(f"Sample,Mass/{rows}")
    left_out = next(iter(doubt.value.readings.values()))
    assert last_column(f"Sample,Mass/{rows}", **left_out) == MASSES


@pytest.mark.parametrize(
    "text",
    [
        "Dose,n,Dead/1,20,3/2,20,9/4,20,13/8,20,19/Control,20,0",
        "Dose,y/10 mg,2/10 mg,2/20 mg,2/20 mg,9/Placebo,6/Placebo,1",
        "Dose,y/10,11/20,7/10,3/control,1/20,1/control,4",
        "Class,y/1st,0/1st,9/2nd,2/2nd,7/3rd,1/3rd,3/Crew,5/Crew,1",
        "Rating,y/Poor,9/Poor,0/Average,9/Average,2/Good,8/Good,6",
    ],
)
def test_a_group_is_not_left_out_on_its_label_and_a_chance_match(text):
    with pytest.raises(AmbiguousError):
        read_data(lines := text.replace("/", "\n"))
    *_, kept = read_data(lines, unproved=False).columns.values()
    assert kept.values.tolist() == [float(row.split(",")[-1]) for row in text.split("/")[1:]]


@pytest.mark.parametrize(
    "rows",
    [
        "ctrl,4.17/ctrl,3.1/ctrl,5.18/trt1,4.81/trt1,4.41/trt1,3.59/trt2,6.31/trt2,5.12/trt2,5.5",
        "Peru,34.1/Nauru,0.01/Mali,23.3/Laos,7.6/India,1428.6",
    ],
)
def test_an_extreme_value_is_no_stray(rows):
    assert len(last_column(f"Name,y/{rows}")) == rows.count("/") + 1


def test_a_total_does_not_take_the_last_group_with_it():
    text = "Dose,n,Dead/1,20,3/2,20,9/4,20,13/Control,20,0/Total,80,25".replace("/", "\n")
    assert read_data(text, unproved=False).columns["Dead"].values.tolist() == [3, 9, 13, 0]


@pytest.mark.parametrize("cell", ["#DIV/0!", "about 0"])
def test_a_bad_cell_above_a_series_is_named(cell):
    with pytest.raises(DataError, match=f"“{cell}”, is not a number"):
        read_table(f"x,f\n{cell},90\n1,7\n2,9\n3,4\n4,2")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wood,Alive,Dead/Elm,42,30/Oak,65,25/Ash,51,12/Fir,38,24/Share,68,32", [30, 25, 12, 24]),
        ("Name,Pass/Tom,1/Anna,0/Zoe,1/Ben,1/Rate,75", [1, 0, 1, 1]),
    ],
)
def test_a_row_of_percentages_is_asked_about(text, expected):
    with pytest.raises(AmbiguousError):
        last_column(text)
    assert last_column(text, strays=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Name,Mass/Anna,5.1/Ben,5.5/Cara,5.3/Dan,5.3",
        "Name,Mass/Tom,5.1/Ben,5.5/Eva,5.3/Kim,5.3",
        "Nr,Mass/1,5.1/2,5.5/3,5.3/4,5.3",
        "Site,Mass/P1,5.1/P2,5.5/P3,5.3/P4,5.3",
        "Mass/5.1/5.5/5.3/5.3",
    ],
)
def test_an_ordinary_row_may_equal_the_mean(text):
    assert last_column(text) == [5.1, 5.5, 5.3, 5.3]


def test_rows_can_be_put_in_and_left_out():
    assert last_column(LETTERED + "Mean,5.3", keep=(6,), drop=(2,)) == [5.3, 5.2, 5.6, 5.3]


@pytest.mark.parametrize("encoding", ["mac_roman", "gbk"])
@pytest.mark.parametrize("heading", ["", "x\n"])
def test_a_garbled_minus_sign_makes_no_heading(encoding, heading):
    with pytest.raises(AmbiguousError, match="UTF-8"):
        read_table(f"{heading}–2\n3\n4\n".encode(encoding))


@pytest.mark.parametrize("sign", ["—", "−".encode().decode("cp1252")])
def test_nor_does_one_that_is_pasted(sign):
    with pytest.raises(AmbiguousError, match="UTF-8"):
        read_table(f"{sign}2\n3\n4\n")


@pytest.mark.parametrize("name", ["σ2", "Año1", "試料1"])
def test_a_short_name_with_a_number_is_a_heading(name):
    assert read_table(f"{name}\n3\n4\n".encode()).to_dict("list") == {name: [3, 4]}


def test_workbooks():
    """The files named saved_… were calculated and saved by LibreOffice 7.4."""
    assert workbook("summary_beside.xlsx") == {"Trial": [1, 2, 3, 4, 5, 6], "Time (s)": TIMES}
    assert workbook("counts_across.xlsx")["Frequency"] == [447, 132, 42, 21, 3]
    assert workbook("saved_beside.xlsx") == {"Essai": [1, 2, 3, 4, 5, 6], "Durée": TIMES}
    periods = workbook("saved_formulas.xlsx")["Periode (s)"]
    assert periods == pytest.approx([time / 10 for time in TIMES])
    assert workbook("saved_blank_formulas.xlsx")["Censored"].count("yes") == 2
    with pytest.raises(AmbiguousError, match=r"Rows 3 \(“south 13.4”\) and 6"):
        workbook("saved_filter.xlsx")
    assert workbook("saved_filter.xlsx", hidden=False)["Yield"] == [12.1, 11.8, 12.9, 13.1]


@pytest.mark.parametrize(
    ("name", "named"),
    [
        ("below_detection.xlsx", "Row 4 of “Conc”, “ND”"),
        ("durations.xlsx", "Row 2 of “Time”, “0:12:06”"),
        ("unsaved_formulas.xlsx", "Row 2 of “b”.*no saved value"),
        ("saved_beside.xls", r"\.xls.*Save it as CSV"),
    ],
)
def test_a_workbooks_fault_is_named(name, named):
    with pytest.raises(DataError, match=named):
        workbook(name)

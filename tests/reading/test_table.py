import datetime
import io
import math
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mle_core.errors import DataError
from mle_core.reading import AmbiguousError, read_data, read_table
from mle_core.reading.limits import MAX_BYTES, MAX_VALUES, WORKBOOK_MEGABYTES
from mle_core.reading.workbook import sheets_with_numbers

CLEAN = {"mass": [1234.5, 20.25, -3.0], "count": [4.0, 7.0, 2.0]}
ROWS = "1234.5,4\n20.25,7\n-3,2\n"


def columns(data, **options):
    return read_table(data, **options).to_dict("list")


def left_out(data):
    return {group.reason: group.places.tolist() for group in read_data(data).left_out}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "mass,count\n" + ROWS,
        "mass,count\r1234.5,4\r20.25,7\r-3,2",
        "mass;count\r\n1.234,5;4\r\n20,25;7\r\n−3;2\r\n;\r\n",
        "sep=;\nmass;count\n1\u00a0234,5;4\n20,25;7\n-3;2",
        'mass,count\n"1,234.5",4\n20.25,7\n-3,2',
        '"mass","count"\n"1234,5","4"\n"20,25","7"\n"-3","2"',
        "mass\tcount\n1 234,5\t4\n20,25\t7\n-3\t2",
        "mass\tcount\n1'234.5\t4\n20.25\t7\n-3\t2",
        "mass , count ,\n1234.5, 4,\n20.25, 7,\n-3, 2,\n",
        "  mass  count\n1234.5      4\n 20.25      7\n    -3      2\n",
        "| mass | count |\n|---|--:|\n| 1234.5 | 4 |\n| 20.25 | 7 |\n| -3 | 2 |",
        "```csv\nmass,count\n" + ROWS + "```\n",
        "Survey 2026, part 2\n\nmass,count\n" + ROWS,
        "Survey,\n,\nmass,count\nkg,-\n" + ROWS,
        "mass,count\n-,-\n" + ROWS,
        "mass\tcount\tnote\n1234.5\t４\t\n20.25\t7\t\n-3\t2\t",
        "Exported,2026-01-02\nRows,3\nmass,count\n" + ROWS,
        "Measured,Measured\nmass,count\n" + ROWS,
        "# seed 42\nmass count\n1234.5 4\n# checked\n20.25 7\n-3 2",
        "mass,count\n1234.5,4\n\n  \n20.25,7\nmass,count\n-3,2\n",
        "mass,count\n" + ROWS + "Total,13\nMean,4.33\nn,3\n\nSource: table 4",
        'mass,count\n"$1,234.50",4 kg\n$20.25,7 kg\n-$3,2 kg',
    ],
)
def test_files_as_people_save_them(text):
    assert columns(text) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["Größe", "Temp °C", "é", "Prix €"])
def test_encodings(encoding, name):
    data = f"{name}\r\n–1\u00a0200,5\r\n3\r\n".encode(encoding)
    assert columns(data) == {name: [-1200.5, 3]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.5,2\n3.5,4", {"column 1": [1.5, 3.5], "column 2": [2, 4]}),
        ("x,y\n1,5\n2,25", {"x": [1, 2], "y": [5, 25]}),
        ("x,y\n1,5", {"x": [1], "y": [5]}),
        ("x\n1,5\n2,25", {"x": [1.5, 2.25]}),
        ("x\n1,5", {"x": [1.5]}),
        ("1,5\n2\n3,5", {"value": [1.5, 2, 3.5]}),
        ("1,05\n2,5", {"value": [1.05, 2.5]}),
        ("Height, in cm\n162\n175", {"Height, in cm": [162, 175]}),
        ("Sample 1\n5\n6\n4", {"Sample 1": [5, 6, 4]}),
        ("My data\nHeight\ncm\n162\n175", {"Height": [162, 175]}),
        ("Annual income\n1 200\n980", {"Annual income": [1200, 980]}),
        ("1.234\n2.345", {"value": [1.234, 2.345]}),
        ("a;b\n1.234;0,5\n2.345;1", {"a": [1234, 2345], "b": [0.5, 1]}),
        ("Waits\n3, 5, 8, 9", {"Waits": [3, 5, 8, 9]}),
        ("1 2 3 4\n5 6 7 8\n9", {"value": [1, 2, 3, 4, 5, 6, 7, 8, 9]}),
        ("1, 2, 3,\n4, 5, 6", {"value": [1, 2, 3, 4, 5, 6]}),
        ("1\n2\n3", {"value": [1, 2, 3]}),
        ("sep=,\nhours\n3\n5", {"hours": [3, 5]}),
        ("Report\n\nhours\n3\n5", {"hours": [3, 5]}),
        ("x\ty\n3\t\n5\t", {"x": [3, 5]}),
        ("x\n3,\n5,", {"x": [3, 5]}),
        ("x\n5 kg\n3 kg", {"x": [5, 3]}),
        ("day,x\n03.01.2026,5", {"day": ["03.01.2026"], "x": [5]}),
        (",x\n0,1.5\n1,4", {"column 1": [0, 1], "x": [1.5, 4]}),
        (",0\n0,1.5\n1,4", {"column 1": [0, 1], "0": [1.5, 4]}),
        ("O2\n5\n6", {"O2": [5, 6]}),
        ("7", {"value": [7]}),
        ("x,x\n1.5,2\n3,4", {"x": [1.5, 3], "x (2)": [2, 4]}),
        ("who,age\nAnn,31\nMax,40", {"who": ["Ann", "Max"], "age": [31, 40]}),
        ("site,n\nPlot 1,25\nPlot 2,30", {"site": ["Plot 1", "Plot 2"], "n": [25, 30]}),
        ("name x\nA 1,5\nB 2,5", {"name": ["A", "B"], "x": [1.5, 2.5]}),
        ('"x" "y"\n"1" 5 6\n"2" 7 8', {"column 1": [1, 2], "x": [5, 7], "y": [6, 8]}),
        ("a,n\nA,3\nB,4\nTotal deaths,7", {"a": ["A", "B"], "n": [3, 4]}),
    ],
)
def test_shapes(text, expected):
    assert columns(text) == expected


@pytest.mark.parametrize("gap", ["", "NA", "n/a", "NaN", "#N/A", "-"])
def test_a_missing_cell_keeps_its_row(gap):
    table = read_table(f"x,y\n{gap},1\n2.5,{gap}\n3,4\n")
    np.testing.assert_array_equal(table, [[math.nan, 1], [2.5, math.nan], [3, 4]])


def test_every_row_is_accounted_for():
    text = "Trial\n\nx;y\n(s);(m)\n1;5\n\n2;7\nTotal;12\nSource: lab book"
    assert read_data(text).places.tolist() == [5, 7]
    assert left_out(text) == {
        "a title or note above the table": [1],
        "units or a note": [4],
        "a total or summary": [8],
        "a note below the table": [9],
        "blank": [2, 6],
    }


@pytest.mark.parametrize(
    ("data", "named"),
    [
        ("x\n12\nl5\n16", "Line 3, “l5”"),
        ("l5\n12\n16", "Line 1, “l5”"),
        ("x\n1\n2\nTotal\n3", "Line 4, “Total”"),
        ("12\n16\nabc", "Line 3, “abc”"),
        ("x\nabout 5\n12\n16", "Line 2, “about 5”"),
        ("x\n#DIV/0!\n12\n16", "Line 2, “#DIV/0!”"),
        ("x\ninf\n12\n16", "Line 2, “inf”"),
        ("x\n<0.5\n12\n16", "Line 2, “<0.5”"),
        ("x\n1e999\n12", "too large"),
        ("x\n5 kg\n300 g\n6 kg", "“300 g”"),
        ("x\n1.5\n2,5\n3.5", "Line 3, “2,5”"),
        ("x,y\nabout 5,1\n2,3\n4,5", "Line 2 of “x”, “about 5”"),
        ("who,x\nA,1\nB,absent\nC,3\nD,4", "Line 3 of “x”, “absent”"),
        ("who,x\nA,1,200\nB,980", "Line 2, “A,1,200”, has 3 cells"),
        ("x y z\n1 2 3\n4 6\n7 8 9", "Line 3, “4 6”, has 2 cells"),
        ('x,y\n1,"2\n3,4\n', "Line 2 has a quotation mark"),
        ("6 7+ 9", r"Entry 2, “7\+”, is a range"),
        ("x,y\n", "no numbers"),
        (b"", "no numbers"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0\0", "Save it as CSV"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_fault_is_named(data, named):
    with pytest.raises(DataError, match=named):
        read_table(data)


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("1,5\n2,25", [[[1.5, 2.25]], [[1, 2], [5, 25]]]),
        ("1,200\n3,450", [[[1.2, 3.45]], [[1200, 3450]], [[1, 3], [200, 450]]]),
        ("1 200\n3 450", [[[1200, 3450]], [[1, 3], [200, 450]]]),
        ("x\n1,200\n980", [[[1200, 980]], [[1.2, 980]]]),
        ("x\n1.200\n980", [[[1.2, 980]], [[1200, 980]]]),
        ("x;y\n1.200;3\n4.500;5", [[[1.2, 4.5], [3, 5]], [[1200, 4500], [3, 5]]]),
        ("x\n3\n5\n2\n7\n17", [[[3, 5, 2, 7]], [[3, 5, 2, 7, 17]]]),
        (
            "1, 1\n2, 3\n1, 2\n3, 2\n7, 8",
            [[[1, 2, 1, 3], [1, 3, 2, 2]], [[1, 2, 1, 3, 7], [1, 3, 2, 2, 8]]],
        ),
        ("x,n\n0,9\n1,4\n,13", [[[0, 1], [9, 4]], [[0, 1, -1], [9, 4, 13]]]),
    ],
)
def test_a_doubt_offers_every_reading(text, readings):
    with pytest.raises(AmbiguousError) as doubt:
        read_table(text)
    tables = [read_table(text, **options) for options in doubt.value.readings.values()]
    assert [table.fillna(-1).to_numpy().T.tolist() for table in tables] == readings


def test_options():
    assert columns("1,5\n2,25", decimal=".") == {"column 1": [1, 2], "column 2": [5, 25]}
    assert columns("2020;2021\n1;2\n4;4", header=True) == {"2020": [1, 4], "2021": [2, 4]}


def test_a_bad_cell_spoils_only_its_column():
    reading = read_data("x,y\n1.5,2\n2.5,oops\n3.5,4")
    assert reading.columns["x"].problem is None
    assert "“oops”" in reading.columns["y"].problem


def test_workbook():
    day = datetime.date(2026, 1, 2)
    rows = [
        ["Trial"],
        [],
        [None, "day", "x"],
        [None, day, 1.234],
        [None, day, 980],
        ["Total", 0, 9],
    ]
    data = workbook(About=[["Read me"]], First=rows, Second=[[0.1, 1e-30, 3]])
    reading = read_data(data)
    assert reading.numeric_names == ["x"]
    assert sheets_with_numbers(data) == ["First", "Second"]
    assert reading.columns["x"].values.tolist() == [1.234, 980]
    assert reading.places.tolist() == [4, 5]
    assert columns(data, sheet="Second") == {"value": [0.1, 1e-30, 3]}
    with pytest.raises(DataError, match="Row 3, “#DIV/0!”"):
        read_table(workbook(Sheet=[["x"], [1], ["#DIV/0!"], [2]]))


def test_a_workbook_is_measured_unpacked():
    file = io.BytesIO(workbook(Sheet=[[1]]))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * WORKBOOK_MEGABYTES * 2**20)
    with pytest.raises(DataError, match=r"Unpacked.*20 MB"):
        read_table(file.getvalue())


@pytest.mark.parametrize(
    ("piece", "times", "limit"),
    [
        ("1", MAX_BYTES + 1, "100 MB"),
        ("1\n", 2 * MAX_VALUES, "1,000,000 values"),
        ("1 ", 2 * MAX_VALUES, "1,000,000 values"),
        ("1;" * 600 + "\n", 2, "500 columns"),
        ("1" + ";" * 400 + "\n", 30_000, "11,000,000 cells"),
    ],
    ids=["bytes", "rows", "list", "columns", "cells"],
)
def test_limits(piece, times, limit):
    with pytest.raises(DataError, match=limit):
        read_table(piece * times)


@given(
    st.lists(st.tuples(*[st.floats(allow_nan=False, allow_infinity=False)] * 2), min_size=1),
    st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
)
def test_every_float_survives_a_file(rows, style):
    separator, decimal = style
    lines = [separator.join(repr(value).replace(".", decimal) for value in row) for row in rows]
    text = "\n".join([f"x{separator}y", *lines])
    table = read_table(text, decimal=decimal, totals=False, one_column=False)
    assert list(map(tuple, table.to_numpy())) == rows


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*'012,.;\t\n\n "-+#|x', "Total", "NA", "1.5"])).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(DataError):
        reading = read_data(text)
        dropped = {place for group in reading.left_out for place in group.places}
        assert reading.numeric_names
        assert dropped.isdisjoint(reading.places)


def test_the_manuals_examples_run():
    manual = (Path(__file__).parents[2] / "docs" / "data.md").read_text("utf-8")
    examples = [part.split("```")[0] for part in manual.split("```python")[1:]]
    exec("".join(examples), found := {})
    assert found["result"].estimate == {"mean": 4}


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("names", [('"New York"', '"Ohio"', '"Utah"'), ("1947", "1948", "1949")])
def test_row_names_without_a_heading_shift_no_column_name(names, separator):
    rows = zip(names, map(str, CLEAN["mass"]), map(str, CLEAN["count"]), strict=True)
    table = read_table("\n".join(map(separator.join, [('"mass"', '"count"'), *rows])))
    assert table[["mass", "count"]].to_dict("list") == CLEAN


def test_a_tibbles_types_are_no_heading():
    rows = enumerate(zip(CLEAN["mass"], CLEAN["count"], strict=True), start=1)
    lines = ["# A tibble: 3 × 2", "   mass count", "  <dbl> <int>"]
    table = read_table("\n".join(lines + [f"{i} {mass:5} {count:5}" for i, (mass, count) in rows]))
    assert table[["mass", "count"]].to_dict("list") == CLEAN


def test_an_extra_cell_that_is_no_row_name_shifts_no_column_name():
    assert read_table("who\tmass\t\nAnn\t5\t1\nBob\t6\t2")["mass"].tolist() == [5, 6]
    for text in ("who mass\nAnn 1 200\nBob 1 350", "who mass\nAnn 5 kg\nBob 6 kg"):
        with pytest.raises(DataError, match="3 cells"):
            read_table(text)


def test_a_run_of_years_names_the_columns_unless_the_data_are_years():
    table = read_table(",1940,1945,1950\nFood,22.2,44.5,59.6\nHealth,3.53,5.76,9.71")
    assert table["1945"].tolist() == [44.5, 5.76]
    assert len(read_table("1940,1945,1950\n1931,1962,1977\n1955,1956,1980", one_column=False)) == 3


@pytest.mark.parametrize("first", ["2^10", "1/2", "3-4", "<LOD", "ND"])
def test_an_unreadable_first_value_is_not_taken_for_the_heading(first):
    with pytest.raises(DataError, match="Line 2"):
        read_table(f"dose\n{first}\n3\n5\n9\n")


@pytest.mark.parametrize("last", ["dtype: float64", "Name: x, dtype: float64"])
def test_a_printed_pandas_series(last):
    table = read_table(f"0    1.5\n1    2.5\n2    7.5\n{last}")
    assert table.iloc[:, -1].tolist() == [1.5, 2.5, 7.5]

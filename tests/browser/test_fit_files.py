import csv
import io
import subprocess
import sys

import openpyxl
import pytest
from playwright.sync_api import expect

from mle_core.draws import Draws

HOSTILE = ["<img src=x>", "a**b**c", "$x$", "=1+1"]


def upload(visit, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    visit.page.locator("input[type=file]").set_input_files(file)


def download(visit, label):
    with visit.page.expect_download() as started:
        visit.page.get_by_role("button", name=label).click()
    return started.value.path().read_bytes()


def choose(visit, label, option):
    visit.page.get_by_role("combobox", name=label).select_option(label=option)


def test_an_upload_is_fitted_and_stays_private(visitor):
    visit = visitor().open("fit?source=upload", explorer=False)
    text = "Messung\r\n\r\nGröße;Gewicht\r\n1,5;70\r\n2,5;80\r\n5;96\r\nSumme;246\r\n"
    upload(visit, "geheim.csv", text.encode("cp1252"))
    expect(visit.findings).to_contain_text("μ = 3,")
    expect(visit.page.get_by_text("a total or summary")).to_be_visible()
    choose(visit, "Values", "Gewicht")
    expect(visit.findings).to_contain_text("μ = 82,")
    assert visit.link == {"source": "upload", "x": "2"}

    other = visitor().open("fit?source=upload&x=2", explorer=False)
    expect(other.page.get_by_text("for you alone")).to_be_visible()
    expect(other.page.locator(".lab-preview")).to_have_count(0)


def test_a_second_file_replaces_the_first(visitor):
    visit = visitor().open("fit?source=upload", explorer=False)
    upload(visit, "a.csv", b"a,b\n1,5\n2,7\n6,9\n")
    expect(visit.findings).to_contain_text("μ = 3,")
    book = openpyxl.Workbook()
    for sheet, last in ((book.active, 60), (book.create_sheet("Later"), 90)):
        for row in (["depth", "width"], [10, 1], [20, 5], [last, 2]):
            sheet.append(row)
    book.save(file := io.BytesIO())
    upload(visit, "b.xlsx", file.getvalue())
    expect(visit.findings).to_contain_text("μ = 30,")
    expect(visit.page.get_by_role("combobox", name="Values").locator(":checked")).to_have_text(
        "depth"
    )
    choose(visit, "Sheet", "Later")
    expect(visit.findings).to_contain_text("μ = 40,")


def test_hostile_column_names_stay_text(visitor):
    visit = visitor().open("fit?source=upload&compare=0", explorer=False)
    rows = ["1,2,3,4", "2,4,6,8", ",,,", "6,12,18,24", "NA,,NA,1"]
    upload(visit, "names.csv", "\n".join([",".join(HOSTILE), *rows]).encode())
    expect(visit.page.locator(".lab-preview th")).to_have_text(["Line", *HOSTILE])
    for name in HOSTILE:
        choose(visit, "Values", name)
        expect(visit.page.locator(".xtitle").first).to_have_text(name)
        expect(visit.page.locator(".ytitle").last).to_have_text(name)
    expect(visit.page.locator("#lab-page img")).to_have_count(0)
    visit.settle()
    results = csv.reader(io.StringIO(download(visit, "Download the results").decode("utf-8-sig")))
    assert ["data", "", "column “=1+1”"] in results


def test_a_large_upload_gives_a_script_that_reproduces_the_results(visitor, tmp_path):
    values = Draws(3).uniform(100_000)
    visit = visitor().open("fit?source=upload", explorer=False)
    upload(visit, "large.txt", "\n".join(map(repr, values.tolist())).encode())
    expect(visit.page.get_by_text("n = 100,000")).to_be_visible()
    for name, label in (("data.csv", "data.csv"), ("fit.py", "Python script")):
        (tmp_path / name).write_bytes(download(visit, label))
    printed = subprocess.check_output([sys.executable, "fit.py"], cwd=tmp_path, text=True)
    results = download(visit, "Download the results").decode()
    assert float(printed.split()[1]) == pytest.approx(values.mean(), abs=1e-6)
    assert float(results.split("estimate,mu,")[1].split()[0]) == pytest.approx(values.mean())


def test_a_question_then_a_row_survive_a_reload(visitor):
    visit = visitor().open("fit?source=paste&compare=0")
    visit.type("A list of numbers", "Tote,Anzahl\n0,109\n1,65\n2,22\n3,3\n4,1\nSumme,200")
    expect(visit.page.get_by_test_id("findings")).to_have_count(0)
    visit.press("Yes: 0 has frequency 109")
    expect(visit.findings).to_contain_text("λ = 0.61")
    expect(visit.findings).to_contain_text("200 values as counted by Anzahl; 1 summary row left")
    visit.page.get_by_role("checkbox", name="Use line 2").click()
    expect(visit.findings).to_contain_text("λ = 1.341")  # 122 / 91
    visit.page.reload()
    expect(visit.findings).to_contain_text("λ = 1.341")
    expect(visit.page.get_by_role("checkbox", name="Use line 2")).not_to_be_checked()

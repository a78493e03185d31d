"""An instructor writes a lesson, publishes it, embeds an explorer and sets homework."""

import csv
import functools
import math
import re
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import nbformat
import pytest
from nbclient import NotebookClient
from playwright.sync_api import expect
from scipy import stats

from harness.servers import LAUNCHER, ROOT, serving
from mle_core import explore, launcher
from mle_core.course import LESSONS


def threshold_loglik(mu, negatives):
    return negatives * stats.norm.logcdf(-mu) + (20 - negatives) * stats.norm.logcdf(mu)


def drags_the_bell(visit, negatives, within=None):
    """The probe moves, and the read-out is ℓ there."""
    readout = (within or visit.page).get_by_test_id("probe-readout").first
    probe = (within or visit.page).get_by_test_id("probe").first
    expect(readout).to_contain_text("ℓ =")
    before = readout.inner_text()
    probe.scroll_into_view_if_needed()
    visit.drag(-25, 0, probe)
    visit.page.mouse.up()
    after = readout.inner_text().replace("−", "-")
    mu, loglik = (float(re.search(rf"{name} = (-?[\d.]+)", after)[1]) for name in "μℓ")
    assert after != before.replace("−", "-")
    assert loglik == pytest.approx(threshold_loglik(mu, negatives), abs=0.06)


@pytest.fixture
def static_host(tmp_path):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_lesson_is_written_served_exported_and_opened_with_no_server(
    visitor, tmp_path, static_host
):
    lesson = tmp_path / "week3.md"
    lesson.write_bytes(text := (ROOT / "tests/data/teaching/format-1.md").read_bytes())
    with serving([*LAUNCHER, "--lesson", str(lesson)]) as server:
        visit = visitor(at=server.address).open("bus")
        page = visit.page
        page.get_by_role("button", name="Your course").click()
        visit.requests.clear()
        page.get_by_role("link", name="Costs of").click()
        page.wait_for_url("**/week3")
        drags_the_bell(visit, 3)
        problem = page.locator(".lab-problem").first
        for answer, told in (
            ("0.401", "Rate for mean"),
            ("?", "Give a number"),
            ("-3/ln(0.3)", "Right"),
        ):
            problem.get_by_label("Your answer").fill(answer)
            problem.get_by_label("Your answer").press("Enter")
            expect(problem.get_by_role("status")).to_contain_text(told)
        race = page.locator(".lab-explorer").last
        scene = race.get_attribute("data-scene")
        race.get_by_test_id("probe").press("Shift+ArrowLeft")
        expect(race).not_to_have_attribute("data-scene", scene)
        assert page.evaluate("window.ran") is None

        lesson.write_bytes(b"# Oops\n\n/buss\n")
        page.reload()
        expect(page.get_by_role("alert")).to_contain_text("week3.md, line 3")
        visit.errors[:] = [each for each in visit.errors if "422" not in each]
        lesson.write_bytes(text)

    subprocess.run([*LAUNCHER, "export", lesson, tmp_path / "a/site"], cwd=ROOT, check=True)
    for host in (tmp_path.as_uri(), static_host):
        reader = visitor(at=host)
        reader.page.goto(f"{host}/a/site/index.html")
        drags_the_bell(reader, 3)
        expect(reader.page.locator(".js-plotly-plot").first).to_be_visible()
        race = reader.page.locator(".lab-explorer").last
        expect(race.get_by_role("button", name="Play")).to_be_visible()
        assert race.locator(".lab-handle").count() == 0 and "Drag" not in race.inner_text()


def test_the_built_in_lessons_are_exported_with_one_copy_of_the_scripts(visitor, tmp_path):
    launcher.main(["export", str(tmp_path)])
    assert len(list(tmp_path.rglob("plotly.js"))) == 1
    visit = visitor(at=tmp_path.as_uri(), offline=True)
    visit.page.goto((tmp_path / "index.html").as_uri())
    assert visit.page.get_by_role("link").count() == sum(bool(each.scene) for each in LESSONS)
    visit.page.locator("[href='threshold.html']").click()
    expect(visit.page.locator("h1 + p")).to_contain_text("the instrument records only")
    drags_the_bell(visit, 6)


def test_share_offers_an_iframe_that_loads_no_streamlit(visitor, tmp_path, static_host):
    visit = visitor().open("threshold?m=3&projector=1")
    visit.page.get_by_role("button", name="Share").click()
    visit.page.get_by_text("Embed the explorer").click()
    frame = visit.page.locator("dialog details code").inner_text()
    (tmp_path / "slides.html").write_text(f'<link rel="icon" href="data:,">{frame}', "utf-8")
    slides = visitor(at="http://127.0.0.1")
    slides.page.goto(f"{static_host}/slides.html")
    drags_the_bell(slides, 3, slides.page.frame_locator("iframe"))
    fetched = {url.split("/")[-1] for url in slides.requests if url.startswith(visit.address)}
    assert fetched == {"threshold?m=3", "light.css", "light.js", "plotly.js"}


def test_a_set_is_done_handed_in_and_marked(visitor, tmp_path):
    instructor = visitor().open("practice?code=WEEK3", explorer=False)
    instructor.page.get_by_role("button", name="Set homework").click()
    for number in ("3", "7"):
        instructor.page.get_by_role("checkbox", name=re.compile(rf"^{number}\. ")).check()
    instructor.page.get_by_text("Offer the solutions").click()
    instructor.wait_for_link("solutions")

    student = visitor(390, 844).open(instructor.page.url.split("/")[-1], explorer=False)
    for answer, onward in ((f"{21 / math.sqrt(12):.2f}", "Next →"), ("0.401", "Skip →")):
        student.page.get_by_label("Your answer").fill(answer)
        student.press("Check")
        expect(student.page.get_by_role("button", name="Solution")).to_have_count(0)
        student.press(onward)
    student.page.get_by_label("Your name").fill("=Ada <b>L</b>")
    student.press("Use this name")
    with student.page.expect_download() as download:
        student.page.get_by_role("button", name="Download the file for =Ada <b>L</b>").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert "Ada" not in student.page.url

    launcher.main(["mark", str(tmp_path)])
    _, row = csv.reader((tmp_path / "marks.csv").read_text("utf-8-sig").splitlines())
    assert row[:6] == ["'=Ada <b>L</b>", "'WEEK3", "1", "2", "1", "0"]
    assert "Rate for mean,1,1,1" in (tmp_path / "slips.csv").read_text("utf-8-sig")


def test_a_notebooks_outputs_drag(visitor, tmp_path):
    cells = [
        "from mle_core import explore, fit\nexplore('/threshold?m=3')",
        "explore(fit('exponential', [3, 5, 10]))",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(each) for each in cells])
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": ROOT}}).execute()
    outputs = [cell.outputs[-1].data["text/html"] for cell in notebook.cells]
    assert max(map(len, outputs)) < 500_000
    (page := tmp_path / "notebook.html").write_text("".join(outputs), "utf-8-sig")
    visit = visitor(at=tmp_path.as_uri(), offline=True)
    visit.page.goto(page.as_uri())
    linked, fitted = (visit.page.frame_locator("iframe").nth(i) for i in range(2))
    drags_the_bell(visit, 3, linked)
    fitted.get_by_test_id("probe").press("Shift+ArrowRight")
    words = fitted.get_by_test_id("probe-readout").inner_text().replace("−", "-")
    mean, loglik = (float(re.search(rf"{name} = (-?[\d.]+)", words)[1]) for name in "βℓ")
    assert loglik == pytest.approx(-3 * math.log(mean) - 18 / mean, abs=0.01)


def test_an_exploration_is_saved_as_one_file(visitor, tmp_path):
    explore("/threshold").save(path := tmp_path / "bell.html")
    visit = visitor(at=tmp_path.as_uri(), offline=True)
    visit.page.goto(path.as_uri())
    drags_the_bell(visit, 6)

"""Training, jobs, saved work and the classroom, as users meet them."""

import re
import sys
import zipfile
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driving.driver import Server
from benchmarks.driving.hurried import field, type_into
from benchmarks.driving.text_page import paste, start_sample, upload
from rtm_explorer.pipeline import steps
from tests.browser.downloads import save

pytestmark = pytest.mark.thorough


def names(app):
    boxes = app.page.get_by_role("textbox", name="Project name")
    return [box.input_value() for box in boxes.all()]


def enter(app, name, value, nth=0):
    box = app.page.get_by_role("textbox", name=name, exact=True).nth(nth)
    box.fill(str(value))
    box.press("Enter")
    app.settle()


def test_each_model_can_be_retrained_and_survives_a_reload(app, analyse):
    start_sample(app, "bulletin")
    app.open("Train")
    words = ", ".join(analyse("bulletin")[steps.LDA].top_words(5)[0])
    expect(app.page.locator(".rtm-topic-list").nth(1)).to_contain_text(words)
    for title, setting, nth, value in [
        ("RTM", "Topics", 0, 3),
        ("LDA", "Topics", 1, 7),
        ("MSM-DM", "Kinds of passage", 0, 4),
    ]:
        enter(app, setting, value, nth)
        app.click(f"Retrain {title}")
    app.page.reload()
    app.settle()
    expect(app.page.locator(".rtm-topic-list")).to_have_count(3)
    lists = app.page.locator(".rtm-topic-list").all()
    assert [one.locator("li").count() for one in lists] == [3, 7, 4]


def retrain_endlessly(app):
    app.open("Train")
    app.page.get_by_text("Expert settings").first.click()
    enter(app, "Most iterations", 100_000)
    enter(app, "Convergence", 0)
    enter(app, "Topics", 200)
    app.page.get_by_role("button", name="Retrain RTM").click()
    progress = app.page.get_by_test_id("stProgress")
    expect(progress).to_contain_text(re.compile("Training RTM… about .* left"))
    return progress


def test_a_job_outlives_page_changes_and_reloads_until_it_is_cancelled(app):
    start_sample(app, "planted")
    progress = retrain_endlessly(app)
    app.page.get_by_role("link", name="Project").click()
    expect(app.page.get_by_role("textbox", name="Project name")).to_be_visible()
    app.page.reload()
    expect(progress).to_contain_text("Training RTM")
    app.click("Cancel")
    app.open("Train")
    expect(app.page.locator(".rtm-topic-list").first.locator("li")).to_have_count(6)


def test_a_project_is_deleted_while_it_retrains(app):
    start_sample(app, "planted")
    retrain_endlessly(app)
    app.page.get_by_role("link", name="Project").click()
    app.page.get_by_role("button", name="Delete").click()
    app.click("Delete for good")
    expect(app.page.get_by_text("There is no project yet")).to_be_visible()
    expect(app.page.get_by_role("alert")).to_have_count(0)


def test_bad_input_is_named_and_earlier_work_stays(app, tmp_path):
    start_sample(app, "tale")
    paste(app, "harbour")
    expect(app.page.get_by_role("alert")).to_contain_text(re.compile("(one|1) word"))
    (tmp_path / "picture.txt").write_bytes(bytes(range(256)) * 4)
    upload(app, tmp_path / "picture.txt")
    expect(app.page.get_by_role("alert")).to_contain_text("picture.txt")
    app.open("Project")
    assert names(app) == ["A tale that grows"]


def test_projects_are_renamed_downloaded_deleted_and_reopened(app, visit, tmp_path):
    start_sample(app, "abc")
    start_sample(app, "tale")
    app.open("Project")
    enter(app, "Project name", " ")
    expect(field(app.page, "Project name")).to_have_value("A tale that grows")
    type_into(field(app.page, "Project name"), "Week 1")
    with app.page.expect_download() as download:
        app.page.get_by_role("button", name="Download", exact=True).first.click()
    assert names(app) == ["Week 1", "abcababc"]
    assert download.value.suggested_filename == "Week-1.rtmproject"
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)
    app.click("Delete")
    app.click("Delete for good")
    assert names(app) == ["abcababc"]

    other = visit()
    other.open("Project")
    assert names(other) == []
    (tmp_path / "torn.rtmproject").write_bytes(path.read_bytes()[:-50])
    other.page.locator("input[type=file]").set_input_files(tmp_path / "torn.rtmproject")
    expect(other.page.get_by_role("alert")).to_contain_text("damaged")
    other.page.locator("input[type=file]").set_input_files(path)
    expect(other.page.get_by_role("textbox", name="Project name")).to_have_value("Week 1")
    other.open("Train")
    expect(other.page.locator(".rtm-topic-list")).to_have_count(3)


def test_a_link_opens_a_copy_at_the_same_page_and_position(app, visit):
    start_sample(app, "interviews")
    app.open("Changes")
    app.choose("Document", "Nurse")
    app.click("Share")
    app.click("Make a link")
    link = app.page.get_by_test_id("stCode").inner_text().strip()

    student = visit()
    student.page.goto(link)
    student.settle()
    assert student.page.url == app.page.url == f"{app.url}/changes"
    picker = student.page.get_by_role("combobox", name="Document")
    expect(picker).to_have_value(re.compile("Nurse"))
    student.open("Project")
    enter(student, "Project name", "Mine")
    app.page.keyboard.press("Escape")
    app.open("Project")
    assert names(app) != ["Mine"]

    addresses = app.page.get_by_test_id("stCode").filter(has_text="?copy=", visible=True)
    expect(addresses).to_have_text(link)
    app.click("Withdraw")
    late = visit()
    late.page.goto(link)
    expect(late.page.get_by_role("alert")).to_contain_text("withdrawn")

    app.click("Share")
    app.click("Make a link")
    link = addresses.first.inner_text().strip()
    app.page.keyboard.press("Escape")
    app.click("Delete")
    expect(app.page.get_by_text("1 link to it will end")).to_be_visible()
    app.click("Delete for good")
    late.page.goto(link)
    expect(late.page.get_by_role("alert")).to_contain_text("has ended")


def test_the_tour_carries_one_text_from_merges_to_changes(app):
    app.open("Text")
    app.click("Tour")
    titles, places = ["Grammar", "Train", "Topics", "Trees", "Particles", "Changes"], []
    for stop, title in enumerate(titles, 1):
        expect(app.page.get_by_role("heading", level=1)).to_have_text(title)
        header = app.page.locator(".st-key-rtm-header")
        expect(header).to_contain_text(f"{stop} of 6")
        places.append([each.bounding_box() for each in header.get_by_role("button").all()])
        for chart in app.page.locator(".body, .forest, .below").all():
            expect(chart).to_be_in_viewport(ratio=1)
        app.click("Next stop" if stop < 6 else "End tour")
    assert places == places[:1] * 6
    expect(app.page.locator(".st-key-rtm-tour")).to_have_count(0)
    app.open("Project")
    assert len(names(app)) == 1


STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(Path(__file__).parents[2] / "app.py"))


@pytest.mark.parametrize("start", [{}, {"command": (*STREAMLIT, "--server.port")}])
def test_both_ways_of_starting_are_private_and_keep_work(visit, tmp_path, start):
    with Server(tmp_path, **start) as server:
        app = visit(server)
        paste(app, "The confidential minutes were read. The confidential minutes were signed.")
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets} | {s.raddr.ip for s in sockets if s.raddr} == {
            "127.0.0.1"
        }
        assert app.context.request.get(server.url, headers={"Host": "other.example"}).status == 403
        assert "confidential" not in server.log()
    (tmp_path / "workspace.sqlite").write_bytes(b"damaged" * 1000)
    with Server(tmp_path, **start) as server:
        app = visit(server)
        app.open("Train")
        expect(app.page.locator(".rtm-topic-list").first).to_contain_text("minutes")
        expect(app.page.get_by_role("alert")).to_contain_text("Restored from backup")
        assert "Restored from backup" in server.log()


def test_uploads_that_no_project_holds_are_offered_back(visit, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "data/formats/1/workspace.zip") as file:
        file.extractall(tmp_path, [name for name in file.namelist() if "rtm-files" in name])
    with Server(tmp_path) as server:
        app = visit(server)
        app.open("Text")
        expect(app.page.get_by_role("alert")).to_contain_text("Nothing has been deleted")
        with zipfile.ZipFile(save(app.page, "Download the uploads")) as uploads:
            assert any(b"harbour" in uploads.read(name) for name in uploads.namelist())
        app.click("Dismiss")
        app.open("Project")
        app.click("Delete these files")
        app.click("Delete them for good")
        assert not list((tmp_path / "rtm-files").iterdir())

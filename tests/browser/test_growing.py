from playwright.sync_api import expect

from benchmarks.driving import hurried
from benchmarks.driving.text_page import figure, open_tab, upload
from tests.rtm_explorer.test_growth import A, B

SURVEY = "arm,town,text\n" + "".join(
    f"{row % 2},Town {row},The {thing} of street {row} was mended after the storm last winter.\n"
    for row, thing in enumerate(["mill", "harbour", "school"] * 10)
)


def test_a_hurried_person_adds_renames_and_removes(app, tmp_path):
    page = app.page
    for name, data in {"a.txt": A.data, "b.txt": B.data, "survey.csv": SURVEY.encode()}.items():
        (tmp_path / name).write_bytes(data)
    upload(app, tmp_path / "a.txt")

    open_tab(app, "Add or remove")
    page.locator("input[type=file]").set_input_files([tmp_path / "b.txt", tmp_path / "survey.csv"])
    hurried.press(hurried.button(page, "Add and analyse"), 0)
    expect(page.get_by_role("heading", name="3 files in this project")).to_be_visible(
        timeout=90_000
    )
    app.settle()
    expect(page.get_by_test_id("stFileChip")).to_have_count(0)
    page.get_by_text("Paste text").click()
    app.settle()
    text = {"Text to add": "The night shift ended at six, and the buses were late."}
    hurried.type_and_press(page, text, "Add and analyse", 100)
    app.settle()
    expect(page.get_by_text("Added “Pasted text”.")).to_be_visible()
    expect(hurried.field(page, "Text to add")).to_have_value("")

    open_tab(app, "Rename")
    hurried.type_into(hurried.field(page, "New name for Interviewer"), "Sam")
    app.choose("What to rename", "Column: town")
    hurried.type_into(hurried.field(page, "Find among 30"), "town 27")
    hurried.type_into(hurried.field(page, "New name for Town 27"), "*Leith*")
    app.choose("What to rename", "Column: arm")
    names = {"New name for 0": "control", "New name for 1": "treated"}
    hurried.type_and_press(page, names, "Rename", 0)
    app.settle()
    for said in ("“Interviewer” to “Sam”", "“Town 27” to “*Leith*”", "“1” to “treated”"):
        expect(page.get_by_role("status").filter(has_text=said)).to_be_visible()
    open_tab(app, "Documents")
    app.choose("Document", "survey.csv, 28")
    expect(page.get_by_role("row", name="arm")).to_contain_text("treated")

    open_tab(app, "Add or remove")
    app.choose("Files to remove", "a.txt")
    page.keyboard.press("Escape")
    expect(page.get_by_role("alert")).to_contain_text("This deletes “a.txt”")
    app.click("Remove 1 file for good")
    expect(page.get_by_text("Removed “a.txt”.")).to_be_visible()
    open_tab(app, "Documents")
    expect(page.get_by_role("row", name="town")).to_contain_text("*Leith*")

    page.reload()
    app.settle()
    expect(figure(app, "Documents")).to_have_text("32")
    open_tab(app, "Rename")
    expect(hurried.field(page, "New name for Interviewer")).to_have_value("Sam")
    app.click("Take these back")
    expect(hurried.field(page, "New name for Interviewer")).to_have_value("")

"""Another program's project comes in, gains a second coder, and goes out again."""

import zipfile

from playwright.sync_api import expect

from tests.browser.downloads import save
from tests.rtm.refi.foreign import project, selection

TEXT = "Wages were <b>paid</b> late.\n\nThe harbour froze over.\n\nThe owner paid nothing at all."


def drop(app, name, data):
    file = {"name": name, "mimeType": "application/zip", "buffer": data}
    app.page.locator("input[type=file]").first.set_input_files(file)


def test_two_coders_files_are_compared_settled_and_sent_on(app):
    page, second = app.page, TEXT.index("The owner")
    app.open("Project")
    drop(app, "bad.qdpx", project(selection(0, 900), TEXT))
    expect(page.get_by_text("runs from 0 to 900")).to_be_visible()
    drop(app, "Ann.qdpx", project(selection(0, 5), TEXT, after="<Graphs><Graph/></Graphs>"))
    expect(page.get_by_role("cell", name="Diagrams: 1")).to_be_visible()
    app.settle()

    app.open("Codes")
    page.get_by_role("radio", name="Two coders").click()
    expect(page.get_by_text("Take in a colleague's copy")).to_be_visible()
    drop(app, "Bo.qdpx", project(selection(6, 10) + selection(second, second + 9), TEXT))
    expect(page.get_by_text("Added 2 codings from Bo.qdpx.")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Pay")).to_contain_text("0.40")
    expect(page.locator(".rtm-disputed mark")).to_have_text("The owner")
    expect(page.locator(".rtm-disputed")).to_contain_text("<b>paid</b>")
    app.click("Remove the code")
    expect(page.get_by_text("These have all been settled.")).to_be_visible()
    expect(page.get_by_role("row").filter(has_text="Pay")).to_contain_text("0.40")

    page.get_by_role("radio", name="Export").click()
    with zipfile.ZipFile(save(page, "Project (.qdpx)")) as sent:
        assert sent.read("project.qde").count(b"<Coding ") == 2

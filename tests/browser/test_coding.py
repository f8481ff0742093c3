"""Coding from the keyboard and by selection, where JavaScript and Python count differently."""

from playwright.sync_api import expect

from benchmarks.driving.text_page import open_tab, paste
from benchmarks.driving.topics_page import open_view

TEXT = (
    "The mill 🔥🔥 burned down in the night, and nobody saw the fire begin.\n\n"
    "Wages were paid late all winter, so the weavers went hungry.\n\n"
    "In spring the owner built the mill again, with the weavers' own hands."
)
SELECT = """(element, words) => {
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    const [points, letters] = [[], []];
    while (walker.nextNode()) {
        const node = walker.currentNode;
        for (let at = 0; at < node.length; at++) points.push([node, at]);
        letters.push(node.data);
    }
    const start = letters.join("").indexOf(words);
    const [node, at] = points[start + words.length - 1];
    element.getRootNode().activeElement?.blur();
    getSelection().setBaseAndExtent(...points[start], node, at + 1);
}"""


def code_selection(app, element, words, name):
    app.page.locator(element).filter(visible=True).first.evaluate(SELECT, words)
    app.page.keyboard.type(f"{name}\n")
    expect(app.page.get_by_role("button", name=f"Coded as {name}").first).to_be_attached()
    app.settle()


def test_what_is_coded_in_any_view_is_gathered_exactly(app):
    page, keyboard = app.page, app.page.keyboard
    paste(app, TEXT)
    open_tab(app, "Documents")
    code_selection(app, ".marked", "burned down", "Fire")
    app.open("Topics")
    open_view(app, "Document")
    code_selection(app, "[role=document]", "mill 🔥", "Fire")
    app.open("Changes")
    code_selection(app, ".words", "the fire begin", "Fire")
    app.open("Particles")
    code_selection(app, ".flow", "in the night", "Fire")

    app.open("Codes")
    expect(page.get_by_role("combobox", name="Type a code for this paragraph")).to_be_focused()
    keyboard.type("\nWork > Pay\nSlip\n")
    keyboard.press("Control+z")
    keyboard.type("\npa\n")
    app.settle()
    page.reload()
    tags = page.locator(".code-tag")
    expect(tags).to_have_count(6)
    names = [tag.get_attribute("data-name") for tag in tags.all()]
    assert names == ["Fire"] * 4 + ["Pay"] * 2

    open_view(app, "Gather")
    passages = page.locator("blockquote > span:not(.context, [data-aside])")
    expect(passages).to_have_text(["mill 🔥", "burned down", "in the night", "the fire begin"])

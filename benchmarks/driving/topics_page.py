"""Using the Topics page."""

from playwright.sync_api import Locator

from benchmarks.driving.driver import App


def open_view(app: App, name: str) -> None:
    app.page.locator(".st-key-topics-view").get_by_text(name, exact=True).click()
    app.settle()


def search(app: App, query: str) -> None:
    enter(app, "Search", query)


def enter(app: App, label: str, text: str) -> None:
    box = app.page.get_by_role("textbox", name=label, exact=True)
    box.fill(text)
    box.press("Enter")
    app.settle()


def rows(app: App, name: str) -> Locator:
    """The links of one list."""
    return app.page.get_by_role("list", name=name, exact=True).get_by_role("button")


def click_point(app: App, chart: str, index: int) -> None:
    """Click a point of a chart's last series."""
    app.page.locator(f".st-key-{chart} .series").last.locator(".point").nth(index).click(force=True)
    app.settle()

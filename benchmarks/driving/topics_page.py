"""Using the Topics page."""

from typing import Any

from playwright.sync_api import Locator

from benchmarks.driving.driver import App

# For each point that takes a click: its `customdata`, and where it is drawn in the plot.
_POINTS = """(plot) => {
    const { xaxis, yaxis } = plot._fullLayout;
    const point = (pick, x, y) =>
        ({ pick, x: xaxis._offset + xaxis.d2p(x), y: yaxis._offset + yaxis.d2p(y) });
    const traces = plot.data.filter((trace) => trace.customdata);
    return traces.flatMap(({ type, customdata, x, y, base }) => customdata.flatMap((pick, i) => {
        if (type === "heatmap") return pick.map((cell, column) => point(cell, column, i));
        if (base) return [point(pick, base[i] + x[i] / 2, y[i])];
        return [point(pick, x[i], type === "bar" ? y[i] / 2 : y[i])];
    }));
}"""


def open_view(app: App, name: str) -> None:
    app.page.get_by_role("radio", name=name, exact=True).click()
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
    return app.page.get_by_role("list", name=name, exact=True).locator("button:first-child")


def plot(app: App, chart: str) -> Locator:
    """A chart, once it is drawn."""
    found = app.page.locator(f".st-key-{chart}-chart .js-plotly-plot")
    found.locator(".trace, .hm").first.wait_for(state="attached")
    return found


def points(app: App, chart: str) -> list[dict[str, Any]]:
    """Each has a `pick`, which is its `customdata`, and the `x` and `y` at which to click it."""
    return plot(app, chart).evaluate(_POINTS)


def click_pick(app: App, chart: str, pick: list[Any]) -> None:
    """Click the point, bar, cell, circle or word that has this `customdata`."""
    [point] = (point for point in points(app, chart) if point["pick"] == pick)
    plot(app, chart).click(position={"x": point["x"], "y": point["y"]})
    app.settle()


def click_point(app: App, chart: str, index: int) -> None:
    """Click a point of a chart's last series."""
    picks = [point["pick"] for point in points(app, chart) if point["pick"][0] == "group"]
    click_pick(app, chart, [pick for pick in picks if pick[2] == picks[-1][2]][index])

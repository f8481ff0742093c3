"""Click to paint in Chromium, against a rerun of an empty Streamlit page.

A click is timed inside the page, from the press to the frame after the last change that it causes.
"""

import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from playwright.sync_api import Browser, Locator, Page, Position, sync_playwright

from benchmarks.driving.driver import PAGES, App, Server, launch_chromium
from benchmarks.driving.text_page import start_sample
from benchmarks.driving.topics_page import plot, points
from benchmarks.harness import Options, duration, print_table

# One line of text changes, or a rerun would have nothing to paint.
_EMPTY_PAGE = "import time, streamlit as st\nst.button('Rerun')\nst.text(time.time())\n"
_EMPTY_FLAGS = ("--server.address=127.0.0.1", "--server.headless=1", "--browser.gatherUsageStats=0")
_WATCH = """
const watch = (root) => new MutationObserver(() => {
    if (window.isFrameDue) return;
    window.isFrameDue = true;
    requestAnimationFrame(() => setTimeout(() => {
        window.isFrameDue = false;
        window.painted = performance.now();
    }));
}).observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
watch(document);
const attachShadow = Element.prototype.attachShadow;
Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    watch(root);
    return root;
};
addEventListener("pointerdown", () => window.pressed = window.painted = performance.now(), true);
"""
_AT_REST = """() => performance.now() - window.painted > 400 && !window.isUnanswered
    && document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"], [data-rtm-busy]')"""


class Target(NamedTuple):
    element: Locator
    position: Position | None = None


Find = Callable[[App], Target]


def click_to_paint(page: Page, target: Target) -> float:
    target.element.hover(position=target.position)
    page.wait_for_function(_AT_REST, polling=100)
    target.element.click(position=target.position)
    page.wait_for_function(_AT_REST, polling=100)
    return float(page.evaluate("window.painted - window.pressed")) / 1000


def _role(role: Any, name: str) -> Find:
    return lambda app: Target(app.page.get_by_role(role, name=name, exact=True).first)


def _link(title: str) -> Find:
    return lambda app: Target(app.page.get_by_test_id("stTopNavLink").filter(has_text=title).last)


def _point(chart: str) -> Find:
    def find(app: App) -> Target:
        point = [point for point in points(app, chart) if point["pick"][0] == "group"][-1]
        return Target(plot(app, chart), {"x": point["x"], "y": point["y"]})

    return find


def _radios(*names: str) -> dict[str, Find]:
    return {name: _role("radio", name) for name in names}


def _tabs(*names: str) -> dict[str, Find]:
    return {name: _role("tab", name) for name in names}


WITHIN: dict[str, dict[str, Find]] = {
    "Text": _tabs("Documents", "Preparation", "What was read"),
    "Grammar": _radios("Most frequent", "Key phrases", "Characters", "Words"),
    "Train": _tabs("Compare", "How many topics?", "Models"),
    "Topics": {
        **_radios("Topic"),
        "a point of its trend": _point("topic-prevalence"),
        **_radios("Map", "Trends"),
        "a cell of the heat map": _point("prevalence"),
        **_radios("Document", "Search", "Overview"),
    },
    "Trees": {"Next passage": _role("button", "Next passage")},
    "Particles": _radios("MSM-LDA", "MSM-DM", "1,000", "200"),
    "Changes": _radios("All documents", "One document"),
}


def time_clicks(app: App, rounds: int) -> dict[str, list[float]]:
    """Each click's seconds in each round. The first round finds nothing cached."""
    times: dict[str, list[float]] = {}
    for _ in range(rounds):
        for title in (*PAGES[1:], PAGES[0]):
            clicks = {"open": _link(title), **WITHIN.get(title, {})}
            for name, find in clicks.items():
                target = find(app)
                if target.element.is_disabled():  # A short text has no next passage.
                    continue
                seconds = click_to_paint(app.page, target)
                times.setdefault(f"{title}: {name}", []).append(seconds)
    return times


def watched_app(browser: Browser, server: Server) -> App:
    app = App(browser, server.url)
    app.context.add_init_script(_WATCH)
    return app


def empty_rerun(browser: Browser, folder: Path) -> float:
    (folder / "empty.py").write_text(_EMPTY_PAGE)
    command = (sys.executable, "-m", "streamlit", "run", str(folder / "empty.py"), *_EMPTY_FLAGS)
    with Server(folder, command=(*command, "--server.port")) as server:
        app = watched_app(browser, server)
        app.page.goto(server.url)
        button = _role("button", "Rerun")(app)
        times = [click_to_paint(app.page, button) for _ in range(11)]
        app.close()
    return median(times)


def report(options: Options) -> None:
    """The second table is the one in docs/methods/speed.md."""
    sample = "spliced" if options.quick else "sotu"
    with sync_playwright() as playwright, TemporaryDirectory() as folder:
        browser = launch_chromium(playwright)
        empty = empty_rerun(browser, Path(folder))
        with Server(Path(folder)) as server:
            app = watched_app(browser, server)
            start_sample(app, sample)
            times = time_clicks(app, rounds=2 if options.quick else 4)

    def cell(seconds: float) -> str:
        return f"{duration(seconds)} ({seconds / empty:.1f}×)"

    def summary(seconds: dict[str, float]) -> tuple[str, str]:
        slowest = max(seconds, key=seconds.__getitem__)
        return cell(median(seconds.values())), f"{cell(seconds[slowest])}, {slowest}"

    first = {click: rounds[0] for click, rounds in times.items()}
    again = {click: median(rounds[1:]) for click, rounds in times.items()}
    rows = ((click, cell(first[click]), cell(again[click])) for click in times)
    print_table(f"Each click on {sample}", ("Click", "The first time", "Again"), rows)
    print_table(
        "Clicks, and how many empty reruns they take",
        ("", "Median", "Slowest"),
        [
            ("An empty rerun", duration(empty), ""),
            ("A click made before", *summary(again)),
            ("The first time", *summary(first)),
        ],
    )

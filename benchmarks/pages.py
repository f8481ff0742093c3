"""The app in Chromium at three sizes: start-up, the one button and the clicks after it."""

import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.clicks import time_clicks, watched_app
from benchmarks.driving.driver import Server, launch_chromium
from benchmarks.driving.text_page import add_files, press_analyse
from benchmarks.harness import Options, duration, print_columns
from benchmarks.shapes import write_input

_SIZES = ("1,000 words", "2M", "11M")


def _visit(browser: Browser, size: str) -> dict[str, str]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        path = write_input(size, folder)
        start = time.perf_counter()
        with Server(folder) as server:
            app = watched_app(browser, server)
            app.page.goto(server.url)
            app.page.get_by_role("button", name="Analyse").wait_for()
            cells = {"From the command to the first page": duration(time.perf_counter() - start)}
            add_files(app, path)
            start = time.perf_counter()
            press_analyse(app)
            cells["Analyse: reading to every model"] = duration(time.perf_counter() - start)
            times = time_clicks(app, rounds=2)
            for turn, title in ((0, "first time"), (-1, "again")):
                seconds = {click: both[turn] for click, both in times.items()}
                slowest = max(seconds, key=seconds.__getitem__)
                cells[f"Median click, {title}"] = duration(median(seconds.values()))
                cells[f"Slowest click, {title}"] = f"{duration(seconds[slowest])} ({slowest})"
            memory = psutil.Process(server.process.pid).memory_info().rss
            cells["The server's memory then"] = f"{memory / 1e9:.2f} GB"
            app.close()
    return cells


def report(options: Options) -> None:
    sizes = _SIZES[: 1 if options.quick else None]
    with sync_playwright() as playwright:
        browser = launch_chromium(playwright)
        columns = {size: _visit(browser, size) for size in sizes}
    print_columns("Through the pages, with default settings", columns)

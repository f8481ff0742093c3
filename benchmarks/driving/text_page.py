"""Giving the app a text through its Text page."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.driving.driver import App
from sample_corpora import CATALOGUE

if TYPE_CHECKING:
    from playwright.sync_api import Locator


def start_sample(app: App, key: str) -> None:
    choose_source(app, "A sample")
    app.page.locator(".st-key-text-sample").get_by_text(CATALOGUE[key].title, exact=True).click()
    app.settle()
    press_analyse(app)


def paste(app: App, text: str) -> None:
    choose_source(app, "Paste text")
    app.page.get_by_role("textbox", name="Your text").fill(text)
    press_analyse(app)


def upload(app: App, *paths: Path) -> None:
    add_files(app, *paths)
    press_analyse(app)


def add_files(app: App, *paths: Path) -> None:
    """Files, or one folder."""
    choose_source(app, "Upload a folder" if paths[0].is_dir() else "Upload files")
    app.page.locator("input[type=file]").set_input_files(list(paths))
    app.page.get_by_test_id("stFileChip").first.wait_for()
    app.page.get_by_test_id("stFileChipIconSpinner").first.wait_for(state="detached")
    app.settle()


def choose_source(app: App, kind: str) -> None:
    app.open("Text")
    if app.page.get_by_role("tab", name="New text").count():
        open_tab(app, "New text")
    choice = app.page.locator(".st-key-text-kind").get_by_text(kind)
    choice.click()
    app.settle()


def open_tab(app: App, name: str) -> None:
    app.page.get_by_role("tab", name=name).click()
    app.settle()


def figure(app: App, name: str) -> Locator:
    """One of the numbers at the head of the report."""
    return app.page.locator(".rtm-figures div").filter(has_text=name).first.locator("dd")


def press_analyse(app: App) -> None:
    """Press the one button, and wait for the new project's report or for a refusal."""
    app.page.get_by_role("button", name="Analyse", exact=True).click()
    app.settle()

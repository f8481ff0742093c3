"""A seeded walk of edits, retraining, undo, reloads and restarts, against what the person wrote."""

import random

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.driving import text_page
from benchmarks.driving.driver import Server
from benchmarks.driving.hurried import PRESSES_MS, button, field, press, type_and_press, type_into
from benchmarks.driving.topics_page import open_view
from tests.browser.downloads import save

pytestmark = pytest.mark.thorough

MOVES = ["name"] * 3 + ["label"] * 4 + ["clear_name", "undo", "undo", "reload", "restart"]
MOVES += ["retrain", "prepare"]


class Person:
    """Never presses Enter, and keeps a plain account of what should be there."""

    def __init__(self, app, server, seed):
        self.app, self.page, self.server = app, app.page, server
        self.chance, self.serial = random.Random(seed), 0
        self.names, self.labels_so_far = set(), [{}]

    def text(self):
        self.serial += 1
        return f"written {self.serial}"

    def go(self, title):
        link = self.page.get_by_test_id("stTopNavLink").filter(has_text=title).last
        press(link, self.chance.choice(PRESSES_MS))
        self.page.get_by_role("heading", name=title, exact=True, level=1).wait_for()
        self.app.settle()

    def name(self, text=None):
        self.go("Topics")
        open_view(self.app, "Topic")
        self.app.choose("Topic", f"{self.chance.randint(1, 3)} · ")
        box, text = field(self.page, "Topic name"), self.text() if text is None else text
        self.names = (self.names - {box.input_value()} | {text}) - {""}
        type_into(box, text)

    def clear_name(self):
        self.name("")

    def label(self):
        self.go("Changes")
        if button(self.page, "Close").count():
            button(self.page, "Close").click()
        segment, text = self.chance.randrange(3), self.text()
        self.page.locator(".contents button").nth(segment).click()
        self.app.settle()
        type_into(field(self.page, "Label"), text)
        self.labels_so_far.append(self.labels_so_far[-1] | {segment + 1: text})

    def undo(self):
        if len(self.labels_so_far) == 1:
            self.label()
        self.go("Changes")
        press(button(self.page, "Undo"), self.chance.choice(PRESSES_MS))
        self.labels_so_far.pop()

    def retrain(self):
        self.go("Train")
        entries = {"Topics": str(self.chance.randint(3, 7))}
        type_and_press(self.page, entries, "Retrain RTM", self.chance.choice(PRESSES_MS))
        self.app.settle()

    def prepare(self):
        self.go("Text")
        text_page.open_tab(self.app, "Preparation")
        self.page.get_by_text("Merge word forms", exact=True).click()
        press(button(self.page, "Apply"), self.chance.choice(PRESSES_MS))
        self.app.settle()

    def reload(self):
        self.page.reload()
        self.app.settle()

    def restart(self):
        self.server.kill()
        expect(button(self.page, "Tour")).to_be_disabled()
        self.page.keyboard.press("Tab")
        self.server.start()
        expect(button(self.page, "Tour")).to_be_enabled()
        self.app.settle()

    def finds_all_of_their_work_and_nothing_else(self):
        self.go("Project")
        path = save(self.page, "Workbook of all tables")
        sheets = pd.read_excel(path, None, engine="openpyxl")
        found = [
            name for table in sheets.values() if "note" in table for name in table.get("name", [])
        ]
        assert sorted(n for n in found if str(n).startswith("written")) == sorted(self.names)
        segments = sheets["Segments"].dropna(subset="label")
        assert (
            dict(zip(segments["segment"], segments["label"], strict=True))
            == (self.labels_so_far[-1])
        )


@pytest.mark.parametrize("seed", [0, 1])
def test_a_person_finds_all_that_they_wrote_and_nothing_else(visit, tmp_path, seed):
    with Server(tmp_path) as server:
        person = Person(visit(server), server, seed)
        text_page.start_sample(person.app, "bulletin")
        for step, move in enumerate(person.chance.sample(MOVES, len(MOVES)), 1):
            print(move)
            getattr(person, move)()
            if step % (len(MOVES) // 2) == 0:
                person.finds_all_of_their_work_and_nothing_else()

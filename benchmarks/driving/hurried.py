"""Filling in forms as people do: they type, and click at once, with no Enter and no wait."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from playwright.sync_api import Locator, Page

PRESSES_MS = (0, 100)
"""A tap, and a press long enough for the server to answer the field's blur before its end."""


def field(within: Page | Locator, label: str) -> Locator:
    return within.get_by_role("textbox", name=label, exact=True).filter(visible=True).first


def button(within: Page | Locator, label: str) -> Locator:
    return within.get_by_role("button", name=label).filter(visible=True).first


def type_into(box: Locator, text: str) -> None:
    """Replace what the box holds, and leave the focus in it."""
    box.click()
    box.press("ControlOrMeta+a")
    box.press("Delete")
    box.page.keyboard.type(text)


def press(target: Locator, milliseconds: int) -> None:
    """Press and release at one spot. Unlike `click`, it does not wait for a disabled button."""
    target.hover()
    target.page.mouse.down()
    if milliseconds:
        target.page.wait_for_timeout(milliseconds)
    target.page.mouse.up()


def type_and_press(
    within: Page | Locator, entries: dict[str, str], label: str, milliseconds: int
) -> None:
    """Type into the fields with these labels, then press the button. Call `App.settle` after."""
    for name, text in entries.items():
        type_into(field(within, name), text)
    press(button(within, label), milliseconds)

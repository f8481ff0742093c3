import os
import shutil

import pytest

from benchmarks.driving.driver import App, Server, launch_chromium


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (shutil.which("chromium") or os.environ.get("CI")):
        pytest.skip("The browser tests need `chromium` on the PATH.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture(scope="session")
def server(browser, workspace_folder):
    """A classroom, so that each test is a new visitor while samples are analysed only once."""
    with Server(workspace_folder, "--classroom", "--address", "127.0.0.1") as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens the app as a new visitor. Faults and outside requests fail the test."""
    apps = []

    def visit(server=server, **context):
        apps.append(App(browser, server.url, **context))
        return apps[-1]

    yield visit
    problems = [problem for app in apps for problem in app.close()]
    assert not problems


@pytest.fixture
def app(visit):
    return visit()

import pytest

from benchmarks.driving.driver import App, Server, launch_chromium, launch_firefox
from tests.browser.programs import require


@pytest.fixture(scope="session")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    require("chromium")
    return launch_chromium(playwright)


@pytest.fixture
def saving_browser(request, playwright, tmp_path):
    """The browser that the test's parameter names, which saves its downloads in `tmp_path`."""
    require(request.param)
    launch = {"chromium": launch_chromium, "firefox-esr": launch_firefox}[request.param]
    with launch(playwright, downloads_path=tmp_path) as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser, workspace_folder):
    """A classroom, so that each test is a new visitor while samples are analysed only once."""
    with Server(workspace_folder, "--classroom", "--address", "127.0.0.1") as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Opens the app as a new visitor. Faults and outside requests fail the test."""
    apps = []

    def visit(server=server, browser=browser, **context):
        apps.append(App(browser, server.url, **context))
        return apps[-1]

    yield visit
    problems = [problem for app in apps for problem in app.close()]
    assert not problems


@pytest.fixture
def app(visit):
    return visit()

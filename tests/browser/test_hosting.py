"""The app behind a real nginx and a real Jupyter, on loopback."""

import re
import sys
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks.driving.driver import Server, free_port
from benchmarks.driving.text_page import upload
from tests.browser.axe import serious_findings
from tests.browser.programs import require
from tests.docs.pages import ROOT, fences

pytestmark = pytest.mark.thorough

TEXT = "The fish market opened. The night train left. " * 20


@contextmanager
def running(server):
    """Killing a server alone would leave behind what it has started."""
    with server:
        try:
            yield server
        finally:
            for child in psutil.Process(server.process.pid).children(recursive=True):
                child.kill()


def nginx(folder, app_port, port):
    """With the manual's own configuration, and a course page that frames the app."""
    require("nginx")
    [location] = fences(ROOT / "docs/reference/serving.md", "nginx")
    frame = f'<iframe src="http://127.0.0.1:{port}/rtm" width=1260 height=700></iframe>'
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
        http {{
            access_log off;
            {"".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)}
            server {{
                listen 127.0.0.1:{port};
                location = /course {{ default_type text/html; return 200 '{frame}'; }}
                {location.content.replace("8501", str(app_port))}
            }}
        }}""")
    command = ("sh", "-c", f"exec nginx -e stderr -c {folder}/nginx.conf")
    return Server(folder, command=command, port=port)


def work(app, window, folder):
    """An upload, a view of our own, an edit and a download: each takes another route."""
    (folder / "notes.txt").write_text(TEXT)
    upload(app, folder / "notes.txt")
    app.open("Grammar")
    expect(app.page.get_by_role("button", name="Play").first).to_be_visible()
    app.open("Project")
    app.page.get_by_role("textbox", name="Project name").fill("Week 1")
    with window.expect_download() as download:
        app.page.get_by_role("button", name="Download", exact=True).first.click()
    assert download.value.suggested_filename == "Week-1.rtmproject"


def names(app):
    app.open("Project")
    return [box.input_value() for box in app.page.get_by_role("textbox", name="Project name").all()]


def enter(page, label, text):
    page.get_by_label(label).fill(text)
    page.get_by_role("button", name="Enter").click()


def test_a_class_joins_through_nginx_under_a_path_and_in_a_frame(visit, tmp_path):
    port = free_port()
    course, address = f"http://localhost:{port}", f"http://127.0.0.1:{port}"
    flags = ("--classroom", "--address", "127.0.0.1", "--path", "/rtm", "--frame-from", course)
    with (
        Server(tmp_path / "workspace", *flags, "--join-code", "Blue Heron") as server,
        nginx(tmp_path, server.port, port) as proxy,
    ):
        student = visit(proxy)
        student.own_sites.append(course)
        window = student.page
        window.goto(f"{course}/course")
        student.page = window.wait_for_selector("iframe").content_frame()
        enter(student.page, "Join code", "blueheron")
        work(student, window, tmp_path)
        window.reload()
        student.page = window.wait_for_selector("iframe").content_frame()
        assert names(student) == ["Week 1"]

        lecturer = visit(proxy)
        lecturer.page.goto(f"{address}/rtm/project")
        assert not serious_findings(lecturer.page)
        enter(lecturer.page, "Join code", "blue heron")
        assert names(lecturer) == []
        work(lecturer, lecturer.page, tmp_path)
        [key] = re.findall(r"/rtm/\?(rtm_key=\S+)", server.log())
        lecturer.page.goto(f"{address}/rtm/project?{key}")
        assert names(lecturer) == [] and "rtm_key" not in lecturer.page.url
        lecturer.click("Move them to my projects")

        server.restart()
        elsewhere = visit(proxy)
        elsewhere.page.goto(f"{address}/rtm/?{key}")
        assert names(elsewhere) == ["Week 1"]


def test_jupyter_starts_the_app_for_whoever_has_logged_in(visit, tmp_path):
    hub_path = "/user/a/"
    command = (sys.executable, "-m", "jupyter_server", "--allow-root", "--ip=127.0.0.1", "--port")
    flags = (f"--ServerApp.base_url={hub_path}", f"--ServerApp.root_dir={tmp_path}")
    environment = {"JUPYTER_TOKEN": "login", "HOME": str(tmp_path)}
    jupyter = Server(tmp_path / "workspace", *flags, command=command, environment=environment)
    with running(jupyter):
        app, address = visit(jupyter), f"{jupyter.url}{hub_path}rtm-explorer/"
        app.context.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})  # As a hub's proxy.
        assert "/login" in app.context.request.get(address).url
        app.page.goto(f"{jupyter.url}{hub_path}api/me?token=login")
        app.page.goto(address)
        work(app, app.page, tmp_path)
        app.page.reload()
        assert names(app) == ["Week 1"]

"""Running the app on loopback and using it in a browser."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Playwright

PAGES = ("Text", "Grammar", "Train", "Topics", "Trees", "Particles", "Changes", "Codes", "Project")
PATIENCE_SECONDS = 300
"""Long enough for a first start, which compiles every kernel."""

# The address bar's menus take over half a second to draw in every new window. This list
# takes the place of Playwright's, so it repeats those that matter here.
_UNWANTED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,"
    "PreloadTopChromeWebUI,SpareRendererForSitePerProcess,AimEnabled,LensOverlay,Translate,"
    "MediaRouter,DialMediaRouteProvider,OptimizationHints,NetworkTimeServiceQuerying,"
    "HttpsUpgrades,PaintHolding,DestroyProfileOnBrowserClose,AvoidUnnecessaryBeforeUnloadCheckSync"
)
_CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--disable-background-networking"),
    f"--disable-features={_UNWANTED_FEATURES}",
]
# Firefox's own connections, where Playwright's profile leaves them on.
_FIREFOX_PREFERENCES: dict[str, str | float | bool] = {
    "browser.region.network.url": "",
    "dom.push.connection.enabled": False,
    "network.captive-portal-service.enabled": False,
    "network.dns.disabled": True,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}
# The page calls itself idle until a busy server has begun to answer. The wait is bounded, as
# Streamlit never answers the job bar's poll if it arrives after the job has ended.
_NOTE_UNANSWERED = """
const send = WebSocket.prototype.send;
const stopWaiting = () => window.isUnanswered = false;
let givingUp;
WebSocket.prototype.send = function (data) {
    window.isUnanswered = true;
    clearTimeout(givingUp);
    givingUp = setTimeout(stopWaiting, 10_000);
    this.addEventListener("message", stopWaiting, { once: true });
    send.call(this, data);
};
"""
# A view is drawn only once its script has been fetched, which may be long after the rerun.
_IS_IDLE = """() =>
    !window.isUnanswered
    && document.querySelector('[data-test-script-state="notRunning"] .st-key-rtm-header')
    && !document.querySelector('[class*="st-key-rtm-job"], [data-stale="true"], [data-rtm-busy]')
    && !document.querySelector('[data-testid="stSkeleton"]')
    && [...document.querySelectorAll('[data-testid="stBidiComponentIsolated"]')]
        .every((host) => host.shadowRoot?.querySelector(".view"))"""
_STAYS_IDLE = f"""async () => {{
    for (let frame = 0; frame < 12; frame++) {{
        if (!({_IS_IDLE})()) return false;
        await new Promise(requestAnimationFrame);
    }}
    return true;
}}"""


def launch_chromium(playwright: Playwright, **options: Any) -> Browser:
    path = shutil.which("chromium") or "chromium"
    return playwright.chromium.launch(executable_path=path, args=_CHROMIUM_FLAGS, **options)


def launch_firefox(playwright: Playwright, **options: Any) -> Browser:
    """The system's Firefox, over WebDriver BiDi. Playwright's default is a build of its own."""
    return playwright.firefox.launch(
        channel="moz-firefox",
        executable_path=shutil.which("firefox-esr") or "firefox-esr",
        firefox_user_prefs=_FIREFOX_PREFERENCES,
        # Without this, a released Firefox ignores "services.settings.server".
        env={**os.environ, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"},
        **options,
    )


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    """The app in a process of its own, from start until the `with` block ends."""

    def __init__(
        self,
        workspace: Path,
        *flags: str,
        command: Sequence[str] = (sys.executable, "-m", "rtm_explorer", "--no-browser", "--port"),
        port: int | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._command = [*command, str(self.port), *flags]
        self._environment = {
            **os.environ,
            "RTM_EXPLORER_WORKSPACE": str(workspace),
            **(environment or {}),
        }
        self.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.kill()
        if any(error) or "File " in self.log():
            print(self.log(), file=sys.stderr)
        self._log.close()

    def start(self) -> None:
        """Returns once the app listens. After `kill`, it has the same port and workspace."""
        self.process = subprocess.Popen(
            self._command, env=self._environment, stdout=self._log, stderr=subprocess.STDOUT
        )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self._is_listening():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise RuntimeError(f"The app did not start:\n{self.log()}")
            time.sleep(0.02)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def restart(self) -> None:
        self.kill()
        self.start()

    def log(self) -> str:
        size = os.fstat(self._log.fileno()).st_size
        self._log.seek(0)
        return self._log.read(size).decode(errors="replace")

    def _is_listening(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class App:
    """One visitor's browser, at a projector's size. `page` is Playwright's."""

    def __init__(self, browser: Browser, url: str, **context: Any) -> None:
        self.url = url
        self.own_sites = [url]
        self.context = browser.new_context(
            **{"viewport": {"width": 1280, "height": 720}, **context}
        )
        self.context.set_default_timeout(PATIENCE_SECONDS * 1000 / 5)
        self.context.add_init_script(_NOTE_UNANSWERED)
        self._problems: list[str] = []
        self.context.on("request", lambda request: self._note_request(request.url))
        self.context.on("weberror", lambda error: self._problems.append(str(error.error)))
        self.page = self.context.new_page()

    def open(self, title: str = "Text") -> None:
        """Go to a page, by its link once the app is loaded."""
        if self.page.url == "about:blank":
            self.page.goto(f"{self.url}/{'' if title == 'Text' else title.lower()}")
        else:
            self.page.get_by_test_id("stTopNavLink").filter(has_text=title).last.click()
        heading = self.page.get_by_role("heading", name=title, exact=True, level=1)
        heading.or_(self.page.locator(".rtm-fault")).first.wait_for()
        self.settle()

    def settle(self) -> None:
        """Wait until no job or rerun is under way."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not self.page.evaluate(_STAYS_IDLE):
            self._note_faults()
            if self._problems or time.monotonic() > deadline:
                cause = self._problems or self.page.inner_text("body")[:500]
                raise RuntimeError(f"The page did not come to rest: {cause}")
            self.page.wait_for_timeout(50)
        self._note_faults()

    def click(self, name: str) -> None:
        self.page.get_by_role("button", name=name).first.click()
        self.settle()

    def choose(self, label: str, option: str) -> None:
        """Pick from a select box."""
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        self.settle()

    def chosen(self, label: str) -> str:
        """What a select box shows."""
        return self.page.get_by_role("combobox", name=label, exact=True).input_value()

    def close(self) -> list[str]:
        """Returns the faults, script errors and outside requests that were seen."""
        self._note_faults()
        self.context.close()
        return self._problems

    def _note_faults(self) -> None:
        faults = self.page.locator('.rtm-fault, [data-testid="stException"]')
        self._problems += faults.all_inner_texts()

    def _note_request(self, url: str) -> None:
        if not url.startswith((*(f"{site}/" for site in self.own_sites), "blob:", "data:")):
            self._problems.append(f"Outside request: {url}")

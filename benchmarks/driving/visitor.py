"""A visitor with no browser, who speaks Streamlit's WebSocket protocol. Thirty fit on one core."""

import http.client
import itertools
import json
import secrets
import time
from contextlib import closing
from typing import Any

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from benchmarks.driving.driver import PATIENCE_SECONDS

_POLL_SECONDS = 0.3
_FAULTS = ('class="rtm-notice rtm-fault"', 'class="rtm-notice rtm-error"')


class Visitor:
    def __init__(self, port: int, path: str = "/") -> None:
        self._port, self._cookies = port, ""
        cookies = self._request("GET", path).get_all("set-cookie", [])
        self._cookies = "; ".join(cookie.split(";")[0] for cookie in cookies)
        self._tab, self._serials = secrets.token_hex(4), itertools.count(1)
        self._socket = connect(
            f"ws://127.0.0.1:{port}/_stcore/stream",
            additional_headers={"Cookie": self._cookies},
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            max_size=None,
            proxy=None,
        ).__enter__()
        self._page = self._page_hash = ""
        self._poll: str | None = None
        self.elements: list[Any] = []
        self._tab_bars: dict[str, str] = {}
        """The id of the bar that holds each tab."""

    def open(self, title: str) -> float:
        """Returns the seconds until the server has sent the whole page."""
        self._page = "" if title == "Text" else title.lower()
        return self._rerun()

    def click(self, label: str) -> float:
        return self._rerun(WidgetState(id=self.widgets("button", label)[0].id, trigger_value=True))

    def choose(self, label: str) -> float:
        """One of a row of buttons, or else a tab."""
        for row in self.widgets("button_group", ""):
            if any(option.content == label for option in row.options):
                state = WidgetState(id=row.id)
                state.string_array_value.data.append(label)
                return self._rerun(state)
        return self._rerun(WidgetState(id=self._tab_bars[label], string_value=label))

    def enter(self, label: str, text: object, nth: int = 0) -> float:
        """Type into a field of a form."""
        box = self.widgets("text_input", label)[nth]
        return self._rerun(WidgetState(id=box.id, string_value=str(text)))

    def project_names(self) -> list[str]:
        """As the Project page lists them."""
        return [data["value"] for _, data in self._name_fields()]

    def rename_project(self, name: str) -> None:
        """The first on the Project page. Returns once the name is stored."""
        target = self._name_fields()[0][0]["target"]
        edit = {"edit": {"text": name}, "tab": self._tab, "serial": next(self._serials), "age": 0}
        self._request("POST", "/edits", json.dumps(target | edit))

    def wait_for_jobs(self) -> None:
        """Poll the job bar as the browser does."""
        while self._poll:
            time.sleep(_POLL_SECONDS)
            self._rerun(fragment=self._poll)

    def widgets(self, kind: str, label: str) -> list[Any]:
        found = (getattr(element, kind) for element in self.elements if element.HasField(kind))
        return [widget for widget in found if widget.label.startswith(label)]

    def html(self) -> str:
        return "\n".join(element.html.body for element in self.elements)

    def close(self) -> None:
        self._socket.close()

    def _name_fields(self) -> list[list[Any]]:
        """Each one's header and data."""
        views = (element.bidi_component for element in self.elements)
        fields = (view.bytes for view in views if view.component_name == "kit.saved-field")
        return [list(map(json.loads, field.splitlines())) for field in fields]

    def _request(self, method: str, path: str, body: str | None = None) -> http.client.HTTPMessage:
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=PATIENCE_SECONDS)
        with closing(connection):
            connection.request(method, path, body, {"Cookie": self._cookies})
            response = connection.getresponse()
            if response.status >= http.client.BAD_REQUEST:
                raise RuntimeError(f"{path} answered: {response.read().decode()}")
            return response.headers

    def _rerun(self, *states: WidgetState, fragment: str = "") -> float:
        request = BackMsg()
        request.rerun_script.page_name = self._page
        request.rerun_script.page_script_hash = self._page_hash if fragment else ""
        request.rerun_script.fragment_id = fragment
        request.rerun_script.is_auto_rerun = bool(fragment)
        request.rerun_script.widget_states.widgets.extend(states)
        start = time.perf_counter()
        self._socket.send(request.SerializeToString())
        self._receive()
        seconds = time.perf_counter() - start
        for element in self.elements:
            if element.HasField("exception") or any(f in element.html.body for f in _FAULTS):
                raise RuntimeError(f"The {self._page or 'text'} page showed: {element}")
        return seconds

    def _receive(self) -> None:
        """Read until a rerun ends. That of a fragment leaves the page as it is."""
        elements, poll, bar = [], None, ""
        while True:
            message = ForwardMsg.FromString(self._socket.recv(PATIENCE_SECONDS, decode=False))
            if message.HasField("auto_rerun"):
                poll = message.auto_rerun.fragment_id
            elif message.HasField("navigation"):
                self._page_hash = message.navigation.page_script_hash
            elif message.delta.HasField("new_element"):
                elements.append(message.delta.new_element)
            elif message.delta.add_block.HasField("tab_container"):
                bar = message.delta.add_block.tab_container.id
            elif message.delta.add_block.HasField("tab"):
                self._tab_bars[message.delta.add_block.tab.label] = bar
            elif message.HasField("script_finished"):
                if message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    self.elements, self._poll = elements, poll
                if message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return
                elements, poll = [], None

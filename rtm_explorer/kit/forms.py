"""Every field that has a button, such that what is in the field is what the button uses.

    with forms.SettingsForm("lda", analysis.settings(steps.LDA)) as form:
        form.fields()
        form.button("Retrain", lambda settings: session.apply(analysis, ..., {steps.LDA: settings}))

A field's text reaches the server when it loses the focus, which is as a button goes down. So:

- A button has a fixed key, and its action is given the fields as they are at the click.
- Numbers are typed as text. `st.number_input` keeps its old value when the new one is out of range,
  reads 2.7 as 2, and empties itself on Escape.
- What was entered is kept here, per project, as Streamlit forgets a widget that is not drawn.
- The server never sets a widget's value, which one in a closed popover would miss. It makes a new
  widget.

`browser/buttons.js` does the browser's part. `st.form` is not used: it allows no preview, and drops
what was typed when the tab or the page changes.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, Self, TypeVar, cast

import streamlit as st

from rtm.errors import InputError
from rtm.settings import SettingError, Settings
from rtm_explorer.kit import callbacks, literal, session
from rtm_explorer.pipeline.setting_fields import SettingField, fields_of

Own = TypeVar("Own", bound=Settings)
Values = TypeVar("Values")

AUTOMATIC = "automatic"

_WIDTH = 190
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+")


@dataclass
class _Entry:
    """One field of one project, for as long as the browser tab lasts."""

    key: str
    stored: Any
    untouched: Any
    """How `stored` looks in the widget."""
    content: Any
    revision: int = 0
    sent: list[Any] = field(default_factory=list)
    """Values that a button has used and that are not yet stored, oldest first."""

    @property
    def widget(self) -> str:
        return f"{self.key}-{self.revision}"

    def read(self) -> Any:
        self.content = st.session_state.get(self.widget, self.content)
        return self.content

    def fill(self, content: Any) -> None:
        if content != self.read():
            self.content, self.revision = content, self.revision + 1

    def follow(self, stored: Any, untouched: Any) -> None:
        """Show a value stored from elsewhere. One sent from here must not undo later typing."""
        if stored == self.stored:
            # The same value may look different now, as a standard list does in another language.
            if self.read() == self.untouched:
                self.fill(untouched)
        elif stored in self.sent:
            self.sent = self.sent[self.sent.index(stored) + 1 :]
        else:
            self.fill(untouched)
            self.sent = []
        self.stored, self.untouched = stored, untouched


class _Message(NamedTuple):
    text: str
    kind: literal.Kind
    contents: list[Any]
    """It is shown only while the fields hold these."""


@dataclass
class _State:
    entries: dict[str, _Entry] = field(default_factory=dict)
    message: _Message | None = None


def keep_entries() -> None:
    """Note what every field holds, before a page that may no longer draw it."""
    for state in _states().values():
        for entry in state.entries.values():
            entry.read()


def _states() -> dict[str, _State]:
    return st.session_state.setdefault("_forms", {})


class _BaseForm(Generic[Values]):
    """A `with` block. What the last press had to say is shown where the block ends."""

    def __init__(self, key: str) -> None:
        self._key = key
        self._scope = f"{key}-{session.project_id()}"
        self._state = _states().setdefault(self._scope, _State())
        self._parsers: dict[str, Callable[[Any], Any]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type is None:
            slot = st.empty()  # Always there, so that what follows keeps its place in the page.
            message = self._state.message
            if message and message.contents == self._contents():
                with slot:
                    literal.notice(message.text, message.kind)

    def button(
        self, label: str, action: Callable[[Values], str | None], name: str = "go", **options: Any
    ) -> None:
        """`action` gets the fields at the click. It may return a remark, or raise `InputError`.

        A form's buttons come after its fields, and differ in `name`. `options` are `st.button`'s,
        and `disabled` must not depend on a field.
        """
        press = callbacks.lasting(partial(self._press, action))
        key, drawn = f"press-{self._key}-{name}", st.session_state.setdefault("_buttons", set())
        is_pressed = st.button(label, key, on_click=press, **{"type": "primary", **options})
        is_new = key not in drawn
        drawn.add(key)
        if is_pressed and is_new:  # The first click after the server restarts finds no callback.
            press()
            st.rerun()

    def values(self) -> Values:
        """The fields as they are. Raises `InputError`, in the words of their labels."""
        raise NotImplementedError

    def draft(self) -> Values | None:
        """The fields so far, for a preview. None while one is not valid."""
        try:
            return self.values()
        except InputError:
            return None

    def take(self) -> Values | None:
        """For fields that act with no button: their values, or None with the cause shown."""
        taken: list[Values] = []
        self._press(taken.append)
        return taken[0] if taken else None

    def fill(self, name: str, content: Any) -> None:
        """Put something else in a field, from a callback."""
        self._state.entries[name].fill(content)

    def content(self, name: str) -> Any:
        """What a field holds, before it is drawn. None if it never has been."""
        entry = self._state.entries.get(name)
        return entry.read() if entry else None

    def carry(self, name: str, stored: str, parse: Callable[[str], Any] = str) -> None:
        """Let the buttons use a text field that may not be drawn, as on a list's other pages."""
        self._bind(name, stored, str, parse)

    def say(self, text: str, kind: literal.Kind = "info") -> None:
        self._state.message = _Message(text, kind, self._contents())

    def text(
        self,
        name: str,
        label: str,
        stored: Any = "",
        show: Callable[[Any], str] = str,
        parse: Callable[[str], Any] = str,
        lines: bool = False,
        **options: Any,
    ) -> None:
        """`show` turns the `stored` value into text, and `parse` turns text into a value."""
        content, key = self._bind(name, stored, show, parse)
        (st.text_area if lines else st.text_input)(label, content, key=key, **options)

    def checkbox(self, name: str, label: str, stored: bool, **options: Any) -> None:
        content, key = self._bind(name, stored, bool, bool)
        st.checkbox(label, content, key=key, **options)

    def choice(
        self, name: str, label: str, labels: Mapping[Any, str], stored: Any, **options: Any
    ) -> Any:
        """A select box over the keys of `labels`. Returns the one now chosen."""
        # By their reprs, since a select box takes None for "nothing chosen".
        values = {repr(value): value for value in [*labels, stored]}
        content, key = self._bind(name, stored, repr, lambda text: values.get(text, stored))
        chosen = st.selectbox(
            label,
            list(values),
            list(values).index(content if content in values else repr(stored)),
            lambda text: labels.get(values[text], str(values[text])),
            key=key,
            **options,
        )
        return values[chosen]

    def several(
        self, name: str, label: str, offered: Sequence[str], stored: Sequence[str], **options: Any
    ) -> None:
        content, key = self._bind(name, tuple(stored), list, tuple)
        offered = list(dict.fromkeys([*offered, *stored, *content]))
        st.multiselect(label, offered, content, key=key, **options)

    def _bind(
        self, name: str, stored: Any, show: Callable[[Any], Any], parse: Callable[[Any], Any]
    ) -> tuple[Any, str]:
        """A widget's content and its key."""
        untouched = show(stored)
        entry = self._state.entries.setdefault(
            name, _Entry(f"field-{self._scope}-{name}", stored, untouched, untouched)
        )
        entry.follow(stored, untouched)
        self._parsers[name] = parse
        return entry.read(), entry.widget

    def _contents(self) -> list[Any]:
        return [entry.read() for entry in self._state.entries.values()]

    def _entered(self) -> dict[str, Any]:
        entries = self._state.entries
        return {name: parse(entries[name].read()) for name, parse in self._parsers.items()}

    def _press(self, action: Callable[[Values], str | None]) -> None:
        self._state.message = None
        try:
            values = self.values()
            for name, value in dict(cast(Any, values)).items():
                if name in self._parsers and value not in self._state.entries[name].sent[-1:]:
                    self._state.entries[name].sent.append(value)
            if remark := action(values):
                self.say(remark)
        except InputError as error:
            self.say(str(error), "error")


class Form(_BaseForm[dict[str, Any]]):
    """Any fields. An action gets their values by name."""

    def values(self) -> dict[str, Any]:
        return self._entered()


class SettingsForm(_BaseForm[Own]):
    """The fields of a settings object. An action gets `stored` as edited, and validated."""

    def __init__(self, key: str, stored: Own) -> None:
        super().__init__(key)
        self._stored = stored
        self._fields = {each.name: each for each in fields_of(type(stored))}

    def fields(self, *names: str, skip: Collection[str] = ()) -> None:
        """A row of the named fields, or of all that are not yet drawn. Expert ones are folded."""
        chosen = [
            self._fields[name]
            for name in names or self._fields
            if name not in skip and name not in self._parsers
        ]
        self._row([each for each in chosen if not each.is_expert])
        if expert := [each for each in chosen if each.is_expert]:
            with st.expander("Expert settings", key=f"{self._key}-expert"):
                self._row(expert)

    def field(self, name: str, labels: Mapping[Any, str] | None = None, **options: Any) -> None:
        """One field. With `labels`, it is a choice among their keys."""
        described, stored = self._fields[name], getattr(self._stored, name)
        title, options = described.title, {"help": described.description, **options}
        if described.kind == "boolean" and not described.is_optional:
            self.checkbox(name, title, stored, **options)
            return
        options = {"width": _WIDTH, **options}
        if labels := labels or _labels(described):
            self.choice(name, title, labels, stored, **options)
        elif described.kind == "array":
            options = {"placeholder": "one a line", **options}
            parse = partial(_lines, described)
            self.text(name, title, stored, _as_text, parse, lines=True, **options)
        else:
            options = {"placeholder": AUTOMATIC if described.is_optional else None, **options}
            self.text(name, title, stored, _as_text, partial(_scalar, described), **options)

    def _row(self, fields: list[SettingField]) -> None:
        if fields:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for each in fields:
                    self.field(each.name)

    def values(self) -> Own:
        entered = self._entered()
        try:
            return self._stored.replace(**entered)
        except SettingError as error:
            if error.name not in entered:
                raise
            typed = str(self._state.entries[error.name].content).strip() or "empty"
            title = self._fields[error.name].title
            raise InputError(f"“{title}” cannot be {typed}: {error.reason}.") from None


def _labels(described: SettingField) -> dict[Any, str]:
    labels: dict[Any, str] = {choice: str(choice) for choice in described.choices}
    if described.kind == "boolean":
        labels = {True: "yes", False: "no"}
    return {None: AUTOMATIC} | labels if labels and described.is_optional else labels


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, tuple):
        return "\n".join(map(str, value))
    return "" if value is None else str(value)


def _lines(described: SettingField, text: str) -> tuple[str, ...] | None:
    lines = tuple(line.strip() for line in text.splitlines() if line.strip())
    return None if not lines and described.is_optional else lines


def _scalar(described: SettingField, text: str) -> str | None:
    """The text for the settings to validate. A number may be written 1,000 or 0,05."""
    text = text.strip()
    if described.kind != "string":
        text = text.replace(",", "" if _THOUSANDS.fullmatch(text) else ".")
    return None if not text and described.is_optional else text

"""Stream XML or HTML into a `Flow`. No tree is built, so memory follows the text alone."""

import re
from collections.abc import Callable, Mapping
from functools import lru_cache
from html.entities import html5
from typing import Any

from lxml import etree

from rtm.errors import InputError
from rtm.reading.content import SourceFile
from rtm.reading.formats.prose.flow import Aside, Flow

Attributes = Mapping[str, str]
AtEnd = Callable[[], object] | None

_ENTITY = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z]\w{1,31};)")


class Walker:
    """A parser's target. A format says in `enter` what each of its elements means."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._at_end: list[AtEnd] = []

    def enter(self, name: str, attributes: Attributes) -> AtEnd:
        """Act on the start of an element, and return what to do at its end."""
        raise NotImplementedError

    def block(self) -> AtEnd:
        self.flow.end_paragraph()
        return self.flow.end_paragraph

    def heading(self, level: int) -> AtEnd:
        self.flow.end_paragraph()
        self.flow.set_level(level)
        return self._end_heading

    def _end_heading(self) -> None:
        self.flow.end_paragraph()
        self.flow.set_level(0)

    def diverted(self, aside: Aside | None = None) -> AtEnd:
        self.flow.divert(aside)
        return self.flow.resume

    def captured(self, use: Callable[[str], object]) -> AtEnd:
        """Hand the element's text to `use`, as one line."""
        self.flow.divert()
        return lambda: use(self.flow.take_line())

    def parse_xml(self, source: SourceFile, xml: bytes) -> None:
        """Nothing outside the file is loaded, and libxml2 bounds nesting and entities."""
        parser = etree.XMLParser(target=self, resolve_entities="internal")
        try:
            etree.fromstring(_ENTITY.sub(_as_numbers, xml), parser)
        except etree.XMLSyntaxError as error:
            raise InputError(
                f"The file is damaged: its XML cannot be read past line {error.lineno}."
            ) from None
        undefined = [entry.line for entry in parser.error_log if "ENTITY" in entry.type_name]
        source.leave_out("A character or phrase that another file defines.", "line", undefined)

    def start(self, tag: str, attributes: Attributes) -> None:
        self._at_end.append(self.enter(local(tag), attributes))

    def end(self, tag: str) -> None:
        if at_end := self._at_end.pop():
            at_end()

    def data(self, text: str) -> None:
        self.flow.add_loose(text)

    def close(self) -> None:
        """The parser requires this method."""


@lru_cache(1024)
def local(name: str) -> str:
    """Without its namespace, which differs between versions of a format."""
    return name.rpartition("}")[2]


def attribute(attributes: Attributes, name: str) -> str:
    for key, value in attributes.items():
        if local(key) == name:
            return value
    return ""


def parse_tree(xml: bytes) -> Any:
    """For the small parts that describe a document."""
    return etree.fromstring(xml, etree.XMLParser(resolve_entities=False))


def _as_numbers(entity: re.Match[bytes]) -> bytes:
    """Older files take names such as "&mdash;" from a DTD, and HTML has the same list."""
    characters = html5.get(entity[1].decode(), "")
    return b"".join(b"&#%d;" % ord(character) for character in characters) or entity[0]

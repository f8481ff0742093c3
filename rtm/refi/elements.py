"""Parsing a REFI-QDA file's XML within limits, and reading the values of its elements."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from lxml import etree

from rtm._core.wording import shortened
from rtm.errors import InputError
from rtm.refi.study import as_guid

Element = Any

MAX_XML_BYTES = 200_000_000
MAX_TAGS = 5_000_000
_LARGEST_POSITION = 2**40


def damaged(cause: str) -> InputError:
    return InputError(f"The file is damaged: {cause}.")


def check_size(n_bytes: int) -> None:
    if n_bytes > MAX_XML_BYTES:
        raise InputError(f"Too large: the limit is {MAX_XML_BYTES // 10**6} MB of XML.")


def parse(xml: bytes) -> Element:
    """Nothing outside the file is loaded, and libxml2 bounds the nesting."""
    check_size(len(xml))
    if xml.count(b"<") > MAX_TAGS:
        raise InputError(f"Too large: the limit is {MAX_TAGS:,} XML tags.")
    has_entities = InputError("The file declares XML entities, which REFI-QDA files never do.")
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(xml, parser)
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" in xml:
            raise has_entities from None
        if "depth" in error.msg:
            raise damaged("its XML is nested too deeply") from None
        raise damaged(f"its XML cannot be read past line {error.lineno}") from None
    if (declared := root.getroottree().docinfo.internalDTD) is not None and declared.entities():
        raise has_entities
    return root


def kind_of(element: Element) -> str:
    """Without its namespace, which programs spell in several ways."""
    return str(element.tag).rpartition("}")[2]


def children(element: Element, *path: str) -> Iterator[Element]:
    """Those at the end of a path of kinds, of which "*" is any."""
    found = element.iterchildren(f"{{*}}{path[0]}")
    return (each for child in found for each in children(child, *path[1:])) if path[1:] else found


def text_of(element: Element, kind: str) -> str:
    return next((child.text or "" for child in children(element, kind)), "")


def guid_of(element: Element, attribute: str = "guid") -> str:
    return as_guid(element.get(attribute, ""))


def targets(element: Element, kind: str) -> list[str]:
    return [guid_of(child, "targetGUID") for child in children(element, kind)]


def user_of(element: Element) -> str:
    return guid_of(element, "creatingUser") or guid_of(element, "modifyingUser")


def time_of(element: Element) -> float:
    """When it was made, or 0. A time with no zone is taken as UTC."""
    try:
        written = element.get("creationDateTime") or element.get("modifiedDateTime", "")
        moment = datetime.fromisoformat(written.strip())
        return max(moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC).timestamp(), 0)
    except (ValueError, OverflowError):
        return 0


def position_of(element: Element, attribute: str) -> int:
    written = element.get(attribute, "").strip()
    if not (written.isdecimal() and len(written) < 20 and int(written) < _LARGEST_POSITION):
        raise damaged(f"line {element.sourceline} gives “{shortened(written, 20)}” as a position")
    return int(written)

"""The tree of codes, in a project or in a codebook file (.qdc)."""

import re
from collections.abc import Callable, Iterator, Sequence

from lxml import etree

from rtm._core.wording import shortened
from rtm._core.xml_text import legible
from rtm.errors import InputError
from rtm.refi import elements
from rtm.refi.elements import Element, children, damaged
from rtm.refi.study import Code, Study, derived_guid

MAX_CODES = 20_000
MAX_DEPTH = 50

_NAMESPACE = "urn:QDA-XML:codebook:1.0"
_BEFORE_MEMO = "\n\n— Memo —\n"
"""A codebook file has no notes, so a code's memo follows its definition."""
_COLOUR = re.compile(r"#(?:[0-9a-fA-F]{3}){1,2}")


def read_codebook(xml: bytes) -> Study:
    root = elements.parse(xml)
    if elements.kind_of(root) != "CodeBook":
        raise InputError("This is not a REFI-QDA codebook.")
    study = Study(codes=[code for code, _ in codes_in(root)])
    if not study.codes:
        raise InputError("The codebook has no codes.")
    for code in study.codes:
        code.definition, _, code.memo = code.definition.partition(_BEFORE_MEMO)
    study.left_out["Sets of codes"] = len(list(children(root, "Sets", "Set")))
    return study


def write_codebook(codes: Sequence[Code], origin: str) -> bytes:
    if not codes:
        raise InputError("There are no codes yet.")
    root = etree.Element(f"{{{_NAMESPACE}}}CodeBook", origin=origin, nsmap={None: _NAMESPACE})
    for code, element in add_codes(root, codes, legible):
        if code.definition or code.memo:
            memo = code.memo and _BEFORE_MEMO + code.memo
            add(element, "Description").text = legible(code.definition + memo)
    return as_bytes(root)


def codes_in(codebook: Element) -> list[tuple[Code, Element]]:
    """Each before its children."""
    found: dict[str, tuple[Code, Element]] = {}
    waiting = [(each, "", 1) for each in children(codebook, "Codes", "Code")][::-1]
    while waiting:
        element, parent, depth = waiting.pop()
        name = element.get("name", "").strip() or "Unnamed"
        guid = elements.guid_of(element) or derived_guid(parent, name)
        if guid in found:
            raise damaged(f"the code “{shortened(name, 60)}” has the id of another")
        if depth > MAX_DEPTH:
            raise InputError(f"The codes are nested too deeply: the limit is {MAX_DEPTH} levels.")
        if len(found) == MAX_CODES:
            raise InputError(f"Too many codes: the limit is {MAX_CODES:,}.")
        code = Code(guid, name, parent, _colour(element), elements.text_of(element, "Description"))
        code.is_codable = element.get("isCodable") not in ("false", "0")
        found[guid] = code, element
        waiting += [(child, guid, depth + 1) for child in children(element, "Code")][::-1]
    return list(found.values())


def add_codes(
    codebook: Element, codes: Sequence[Code], spell: Callable[[str], str]
) -> Iterator[tuple[Code, Element]]:
    """Yields each element before its children are added, since its description must come first."""
    parents = {"": add(codebook, "Codes")}
    for code in codes:
        element = parents[code.guid] = add(
            parents[code.parent],
            "Code",
            guid=code.guid,
            name=spell(code.name),
            isCodable=str(code.is_codable).lower(),
            color=code.colour,
        )
        yield code, element


def add(parent: Element, kind: str, **attributes: str) -> Element:
    """A last child, in its parent's namespace. Blank attributes are left out."""
    namespace = parent.tag.partition("}")[0]
    given = {name: value for name, value in attributes.items() if value}
    return etree.SubElement(parent, f"{namespace}}}{kind}", given)


def as_bytes(root: Element) -> bytes:
    body = etree.tostring(root, encoding="utf-8", pretty_print=True)
    return b'<?xml version="1.0" encoding="utf-8"?>\n' + bytes(body)


def _colour(code: Element) -> str:
    written = code.get("color", "").strip()
    if not _COLOUR.fullmatch(written):
        return ""
    return str(written if len(written) == 7 else "#" + "".join(2 * digit for digit in written[1:]))

"""EPUB 2 and 3: the pages that the book's spine lists, in that order."""

import posixpath
import re
from typing import Any
from urllib.parse import unquote

from rtm.errors import InputError
from rtm.reading.archives import open_office, read_member, zip_members
from rtm.reading.content import SourceFile, Text
from rtm.reading.decoding import decode
from rtm.reading.formats.prose.flow import Aside, Flow, Paragraph
from rtm.reading.formats.prose.markup import parse_tree
from rtm.reading.formats.prose.web import add_page

_FIELDS = {"title": "title", "creator": "author", "language": "language", "date": "published"}
_UNLISTED = Aside("pages outside the reading order")
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]{0,40}encoding=[\"']([\w-]+)")
_LONGEST_TITLE = 80


def read(source: SourceFile) -> Text:
    archive = open_office(source.data, source.allowance)
    members = dict(zip_members(archive))

    def load(name: str) -> bytes:
        return read_member(archive, members[name])

    root = parse_tree(load("META-INF/container.xml")).find(".//{*}rootfile").get("full-path")
    package = parse_tree(load(root))
    pages = {
        item.get("id"): _path(posixpath.dirname(root), item.get("href", ""))
        for item in package.iter("{*}item")
        if re.search("html|svg|dtbook", item.get("media-type", ""))
    }
    spine = dict.fromkeys(pages.get(item.get("idref"), "") for item in package.iter("{*}itemref"))
    if "META-INF/encryption.xml" in members:
        locked = parse_tree(load("META-INF/encryption.xml")).iter("{*}CipherReference")
        if any(_path("", each.get("URI", "")) in spine for each in locked):
            raise InputError("The book is copy-protected (DRM), so its text cannot be read.")

    flow, parts = Flow(), []
    for name in filter(members.__contains__, spine):
        flow.divert()
        add_page(flow, _decoded(load(name)))
        parts.append(flow.take())
    flow.add_inset(_with_headings(parts))
    missing = [number for number, name in enumerate(spine, 1) if name not in members]
    source.leave_out("Listed in the book, but missing or not text.", "part", missing)
    flow.divert(_UNLISTED)
    for name in (members.keys() & pages.values()) - spine.keys():
        add_page(flow, _decoded(load(name)))
    return flow.finish(source, _metadata(package))


def _path(folder: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(folder, unquote(address.partition("#")[0])))


def _decoded(page: bytes) -> str:
    declared = _DECLARED_ENCODING.match(page)
    is_utf16 = page.startswith((b"\xff\xfe", b"\xfe\xff"))
    encoding = declared[1].decode() if declared else "utf-16" if is_utf16 else "utf-8"
    return decode(page or b" ", encoding)[0]


def _with_headings(parts: list[list[Paragraph]]) -> list[Paragraph]:
    """Where a book marks no headings, a short line that opens a part is one."""
    if sum(bool(paragraph.level) for part in parts for paragraph in part) < 2:
        for part in parts:
            if part[1:] and len(part[0].text) <= _LONGEST_TITLE:
                part[0] = part[0]._replace(level=1)
    return [paragraph for part in parts for paragraph in part]


def _metadata(package: Any) -> dict[str, str]:
    metadata = {}
    for tag, name in _FIELDS.items():
        values = (" ".join(each.text.split()) for each in package.iter(f"{{*}}{tag}") if each.text)
        if value := "; ".join(values):
            metadata[name] = value
    return metadata

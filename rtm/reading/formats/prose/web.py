"""HTML: the text that a browser would show. Nothing that the page links to is fetched."""

import re

from lxml import etree

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text

_BLOCKS = frozenset(
    """address article aside blockquote caption dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main ol option p pre section summary table td th tr
    ul button""".split()
)
# Ruby readings (rt, rp) would put each Japanese word in twice.
_UNREAD = frozenset("script style template noscript svg title nav rt rp".split())


def read(source: SourceFile) -> Text:
    return html_text(source, source.text())


def html_text(source: SourceFile, html: str) -> Text:
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    etree.fromstring(html.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError("The page is too damaged or too deeply nested to read to its end.")
    if page.has_menus:
        source.leave_out("Not part of the running text.", "menus")
    lines = ("".join(pieces).strip().split("\n") for pieces in page.blocks)
    paragraphs = ("\n".join(map(str.strip, block)) for block in lines)
    title = " ".join(page.title.split())
    return Text("\n\n".join(filter(None, paragraphs)), {"title": title} if title else {})


class _Page:
    """Collects text as the parser streams through the page. No tree is built."""

    def __init__(self) -> None:
        self.blocks: list[list[str]] = [[]]
        self.title = ""
        self.has_menus = False
        self._preformatted = 0
        self._unread: list[str] = []

    def start(self, tag: str, attributes: object) -> None:
        self.has_menus |= tag == "nav"
        self._preformatted += tag == "pre"
        if tag in _UNREAD:
            self._unread.append(tag)
        elif tag == "br":
            self.blocks[-1].append("\n")
        elif tag in _BLOCKS:
            self.blocks.append([])

    def end(self, tag: str) -> None:
        self._preformatted -= tag == "pre"
        if tag in _UNREAD:
            self._unread.pop()
        elif tag in _BLOCKS:
            self.blocks.append([])

    def data(self, text: str) -> None:
        if self._unread == ["title"]:
            self.title += text
        elif not self._unread:
            self.blocks[-1].append(text if self._preformatted else re.sub(r"[ \t\n\f]+", " ", text))

    def close(self) -> None:
        """The parser requires this method."""

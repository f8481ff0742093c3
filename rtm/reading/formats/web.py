"""HTML: the text that a browser would show. Nothing that the page links to is fetched."""

import re
from html.parser import HTMLParser

from rtm.reading.content import Source, Text

_BLOCKS = frozenset(
    """address article aside blockquote caption dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr li main ol option p pre section summary table td th tr
    ul button""".split()
)
# Ruby readings (rt, rp) would put each Japanese word in twice.
_UNREAD = frozenset("script style template noscript svg title nav rt rp".split())


def read(source: Source) -> Text:
    return html_text(source, source.text())


def html_text(source: Source, html: str) -> Text:
    page = _Page()
    page.feed(html)
    page.close()
    if page.has_menus:
        source.leave_out("Navigation menus.")
    paragraphs = (re.sub(" *\n *", "\n", "".join(pieces)).strip() for pieces in page.blocks)
    title = " ".join(page.title.split())
    return Text("\n\n".join(filter(None, paragraphs)), {"title": title} if title else {})


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[list[str]] = [[]]
        self.title = ""
        self.has_menus = self._preformatted = False
        self._unread = ""
        self._depth = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if self._unread:
            self._depth += tag == self._unread
        elif tag in _UNREAD:
            self._unread, self._depth = tag, 1
            self.has_menus |= tag == "nav"
        elif tag == "br":
            self.blocks[-1].append("\n")
        elif tag in _BLOCKS:
            self.blocks.append([])
            self._preformatted |= tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        if self._unread:
            self._depth -= tag == self._unread
            # The end tags of rt and rp are optional.
            if not self._depth or (tag == "ruby" and self._unread in ("rt", "rp")):
                self._unread = ""
        elif tag in _BLOCKS:
            self.blocks.append([])
            self._preformatted &= tag != "pre"

    def handle_data(self, data: str) -> None:
        if self._unread == "title":
            self.title += data
        elif not self._unread:
            self.blocks[-1].append(data if self._preformatted else re.sub(r"[ \t\n\f]+", " ", data))

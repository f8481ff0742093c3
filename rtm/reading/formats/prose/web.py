"""HTML: the text that a browser would show. Nothing that the page links to is fetched."""

import re

from lxml import etree

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import HIDDEN, MACHINERY, READINGS, Aside, Flow
from rtm.reading.formats.prose.markup import AtEnd, Attributes, Walker

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption
    figure footer form header hr legend li main ol option p section summary table td th tr ul
    button""".split()
)
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_ASIDES = {
    **dict.fromkeys(("script", "style", "rp", "xml"), MACHINERY),
    **dict.fromkeys(("template", "noscript"), HIDDEN),
    "nav": Aside("menus"),
    "svg": Aside("drawings"),
    "rt": READINGS,
}
_MARKS = Aside("page numbers and note marks")
_IS_MARK = re.compile(r"\b(?:pagebreak|pagenum|noteref)\b")
_NOT_SHOWN = re.compile(r"(?i)(?<![\w-])display\s*:\s*none")


def read(source: SourceFile) -> Text:
    return html_text(source, source.text())


def html_text(source: SourceFile, html: str) -> Text:
    flow = Flow()
    title = add_page(flow, html)
    return flow.finish(source, {"title": title} if title else {})


def add_page(flow: Flow, html: str) -> str:
    """Returns its title."""
    page = _Page(flow)
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    etree.fromstring(html.encode() or b" ", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError("The page is too damaged or too deeply nested to read to its end.")
    return " ".join(page.titles)


class _Page(Walker):
    def __init__(self, flow: Flow) -> None:
        super().__init__(flow)
        self.titles: list[str] = []
        self._preformatted = 0

    def enter(self, name: str, attributes: Attributes) -> AtEnd:
        if aside := _ASIDES.get(name) or (attributes and _set_aside(name, attributes)):
            return self.diverted(aside)
        if name in _BLOCKS:
            return self.block()
        if name in _LEVELS:
            return self.heading(_LEVELS[name])
        if name == "br":
            self.flow.add("\n")
        elif name == "img":
            self.flow.add_picture()
        elif name == "pre":
            self.flow.end_paragraph()
            self._preformatted += 1
            return self._end_preformatted
        elif name == "title" and not self.flow.is_aside:
            return self.captured(self.titles.append)
        return None

    def _end_preformatted(self) -> None:
        self.flow.end_paragraph()
        self._preformatted -= 1

    def data(self, text: str) -> None:
        if self._preformatted:
            self.flow.add(text)
        else:
            self.flow.add_loose(text)


def _set_aside(name: str, attributes: Attributes) -> Aside | None:
    # A page that hides all of itself does so only until its scripts have run.
    if name in ("html", "body"):
        return None
    if "hidden" in attributes or ("style" in attributes and _NOT_SHOWN.search(attributes["style"])):
        return HIDDEN
    for key in ("class", "role", "epub:type"):
        if name in ("a", "span") and key in attributes and _IS_MARK.search(attributes[key]):
            return _MARKS
    return None

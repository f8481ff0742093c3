"""Factiva's page of articles, saved from a browser. Its markup shows which part is the text."""

from lxml import etree

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.web import html_text
from rtm.reading.formats.records.factiva import coded_article, head_fields
from rtm.reading.formats.records.news import article, filled_lines
from rtm.reading.formats.records.trees import whole_tree

_IS_ARTICLE = "contains(concat(' ', @class, ' '), ' article ')"
_ARTICLES = etree.XPath(f"//div[{_IS_ARTICLE}][not(.//div[{_IS_ARTICLE}])]")
_PARAGRAPHS = etree.XPath(".//*[contains(@class, 'articleParagraph')]")
_OWN_FIELDS = {"title": ".//*[@id='hd']", "byline": ".//*[@class='author']"}
_BODY_MARK = "\uf8ff\uf8fe"


def read(source: SourceFile) -> list[Text] | None:
    html = source.text()
    if "articleParagraph" not in html:
        return None
    page = whole_tree(html)
    elements = [] if page is None else _ARTICLES(page)
    articles = [_article(source, element) for element in elements]
    if not any(each.date for each in articles):
        return None
    for element in elements:
        element.clear(keep_tail=True)
    source.leave_out_text("Outside the articles.", "the rest of the page", [_shown(source, page)])
    return articles


def _article(source: SourceFile, element: etree._Element) -> Text:
    if coded := coded_article(_shown(source, element)):
        return coded
    fields = []
    for name, path in _OWN_FIELDS.items():
        if (own := element.find(path)) is not None:
            fields.append((name, _shown(source, own)))
            own.clear(keep_tail=True)
    if paragraphs := _PARAGRAPHS(element):
        paragraphs[0].text = _BODY_MARK + (paragraphs[0].text or "")
        paragraphs[-1].tail = _BODY_MARK + (paragraphs[-1].tail or "")
    head, _, rest = _shown(source, element).partition(_BODY_MARK)
    body, _, tail = rest.partition(_BODY_MARK)
    fields += head_fields(filled_lines(head))
    for line in filled_lines(tail):
        fields.append(("number" if line.startswith(("Document", "Dokument")) else "notes", line))
    return article(body, fields)


def _shown(source: SourceFile, element: etree._Element) -> str:
    html = etree.tostring(element, method="html", encoding="unicode", with_tail=False)
    return html_text(source, html).text

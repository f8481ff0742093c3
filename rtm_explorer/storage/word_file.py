"""Paragraphs as a Word file (.docx). Each has a named style, so a reader can restyle them all."""

import io
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from typing import NamedTuple
from xml.sax.saxutils import escape

from rtm._core.xml_text import legible

DEEPEST_HEADING = 6

_FORMATS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns:w="{_FORMATS}/wordprocessingml/2006/main"'
_TYPE = "application/vnd.openxmlformats-"
_LINE_END = re.compile(r"\r\n|[\n\r\v\f]")
_TEXT = '<w:t xml:space="preserve">'
_GREY = '<w:color w:val="555555"/>'


class Paragraph(NamedTuple):
    style: str
    """Normal, Title, Quote, Citation, or Heading1 to Heading6."""
    text: str


def to_docx(paragraphs: Iterable[Paragraph]) -> bytes:
    body = "".join(map(_paragraph, paragraphs))
    parts = {
        "[Content_Types].xml": _content_types(),
        "_rels/.rels": _relationship("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": _relationship("styles", "styles.xml"),
        "word/document.xml": f"<w:document {_MAIN}><w:body>{body}<w:sectPr/></w:body></w:document>",
        "word/styles.xml": f"<w:styles {_MAIN}>{_styles()}</w:styles>",
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file:
        for name, xml in parts.items():
            file.writestr(name, f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n{xml}')
    return buffer.getvalue()


def _paragraph(paragraph: Paragraph) -> str:
    text = escape(legible(_LINE_END.sub("\n", paragraph.text)))
    for character, element in (("\n", "<w:br/>"), ("\t", "<w:tab/>")):
        text = text.replace(character, f"</w:t>{element}{_TEXT}")
    is_leftward = _reads_leftward(paragraph.text)
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{paragraph.style}"/>{"<w:bidi/>" * is_leftward}</w:pPr>'
        f"<w:r>{'<w:rPr><w:rtl/></w:rPr>' * is_leftward}{_TEXT}{text}</w:t></w:r></w:p>"
    )


def _reads_leftward(text: str) -> bool:
    """By its first letter, as Unicode decides it."""
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"


def _styles() -> str:
    font = '<w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>'
    indent = '<w:ind w:left="425"/>'
    styles = [
        _style("Normal", "Normal", '<w:spacing w:after="120"/>', font, 11),
        _style("Title", "Title", "", "<w:b/>", 22),
        _style("Quote", "Quote", f'<w:keepNext/><w:spacing w:after="40"/>{indent}', "", 11),
        _style("Citation", "Citation", f'<w:spacing w:after="240"/>{indent}', _GREY, 9),
    ]
    for level in range(1, DEEPEST_HEADING + 1):
        layout = f'<w:keepNext/><w:spacing w:before="360"/><w:outlineLvl w:val="{level - 1}"/>'
        size = max(18 - 2 * level, 11)
        styles.append(_style(f"Heading{level}", f"heading {level}", layout, "<w:b/>", size))
    return "".join(styles)


def _style(id: str, name: str, layout: str, font: str, points: int) -> str:
    default, base = (
        (' w:default="1"', "") if id == "Normal" else ("", '<w:basedOn w:val="Normal"/>')
    )
    return (
        f'<w:style w:type="paragraph"{default} w:styleId="{id}"><w:name w:val="{name}"/>{base}'
        f'<w:qFormat/><w:pPr>{layout}</w:pPr><w:rPr>{font}<w:sz w:val="{2 * points}"/></w:rPr>'
        "</w:style>"
    )


def _content_types() -> str:
    overrides = "".join(
        f'<Override PartName="/word/{part}.xml" '
        f'ContentType="{_TYPE}officedocument.wordprocessingml.{kind}+xml"/>'
        for part, kind in (("document", "document.main"), ("styles", "styles"))
    )
    return (
        f'<Types xmlns="{_FORMATS}/package/2006/content-types">'
        f'<Default Extension="rels" ContentType="{_TYPE}package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>'
    )


def _relationship(kind: str, target: str) -> str:
    return (
        f'<Relationships xmlns="{_FORMATS}/package/2006/relationships"><Relationship Id="rId1" '
        f'Type="{_FORMATS}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )

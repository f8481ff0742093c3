"""Markdown: the text as it is rendered, so that marks and link addresses are not words."""

import re
from dataclasses import replace

from markdown_it import MarkdownIt

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.web import html_text

_FRONT_MATTER = re.compile(r"---\n(?=\w)((?:(?:\w[\w-]*:| |- ).*\n|\n)+)--- *\n")
_FIELD = re.compile(r"(?m)^(\w[\w-]*):(.*(?:\n+[ -].*)*)")
_RENDERER = MarkdownIt().enable(["table", "strikethrough"])


def read(source: SourceFile) -> Text:
    """Fields between lines of dashes at the top become metadata."""
    text, metadata = source.text(), {}
    if front := _FRONT_MATTER.match(text):
        fields = _FIELD.findall(front[1])
        metadata = {name: " ".join(value.split()).strip("\"'") for name, value in fields}
        text = text[front.end() :]
    return replace(html_text(source, _RENDERER.render(text)), metadata=metadata)

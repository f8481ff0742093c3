"""Tell what an e-mail's sender wrote from what they quoted, which would count again and again."""

import re
from typing import NamedTuple

from lxml import etree

from rtm.reading.formats.records.trees import whole_tree

_WROTE = r"(?:wrote|writes|schrieb|a écrit|escribió|ha scritto|schreef|escreveu|skrev|написал\S*)"
_DATE_AND_TIME = r"[^\n]{0,30}(?:\d{4}|\d/\d\d?)[^\n]{0,20}\d:\d\d"
# "On 3 May 2024 at 9:00, Ann <ann@example.org> wrote:", which may be wrapped once.
_ATTRIBUTION = re.compile(
    rf"(?m)^(?=[^>\n])(?:{_DATE_AND_TIME}[^\n]{{0,200}}+\n(?=[^>\n]))??"
    rf"(?:[^\n]{{0,200}}\s)?{_WROTE}\b(?: [^\n:]{{0,100}}(?:\n[^\n:]{{0,60}})?)?:[ \t]*+$"
)
_HAS_WROTE = re.compile(_WROTE)
_DATED_OR_ADDRESSED = re.compile(r"\d:\d\d|\w@\w")
_FIELD = (
    r"(?:From|Sent|Date|To|Cc|Subject|Von|Gesendet|Datum|An|Betreff|De|Envoyé|À|Objet"
    r"|Enviado(?: el)?|Fecha|Para|Asunto|Van|Verzonden|Aan|Onderwerp|Da|Inviato|A|Oggetto)"
)
# Outlook and others put the earlier message under a rule or a copy of its headers.
_EARLIER_HEADERS = re.compile(
    r"(?m)^[ \t]*+(?:-{2,}+ ?(?i:original message|reply message|forwarded|mensaje original"
    r"|ursprüngliche nachricht|message d'origine)[^\n]*+\n|Begin forwarded message:\n"
    r"|(?:_{10,}+\s{1,4})?(?=\*?(?:From|Von|De|Van|Da) ?:)"
    rf"(?:\*?{_FIELD} ?:[^\n]*+\n{{1,2}}+){{3,}}+)"
)
_QUOTED_LINE = re.compile(r"(?m)^[ \t]{0,3}>(?!From )[^\n]*+\n?")
_QUOTE_FOLLOWS = re.compile(r"\s*+>")
_SIGNATURE = re.compile(
    r"(?m)^(?:-- ?\n(?=(?:[^\n]*+\n?){0,12}+\Z)|Sent from my [\w ]{1,30}\s*+\Z)"
)
_HTML_QUOTES = etree.XPath(
    "//blockquote[@type='cite' or contains(@class, 'gmail_quote')][not(ancestor::blockquote)]"
)


class Parts(NamedTuple):
    words: str
    quoted: str
    signature: str


def divided(text: str, is_forward: bool) -> Parts:
    """A forwarded text is the point of its message, so only its headers go."""
    text, quoted = f"{text}\n", []
    if is_forward:
        quoted = _EARLIER_HEADERS.findall(text)
        return Parts(_EARLIER_HEADERS.sub("", text).strip(), "\n".join(quoted), "")
    if earlier := _EARLIER_HEADERS.search(text):
        text, quoted = text[: earlier.start()], [text[earlier.start() :]]
    kept, start = [], 0
    for line in _ATTRIBUTION.finditer(text) if _HAS_WROTE.search(text) else ():
        is_marked = _QUOTE_FOLLOWS.match(text, line.end())
        if is_marked or _DATED_OR_ADDRESSED.search(line[0]):
            # Answers may stand between marked lines. An unmarked quotation runs to the end.
            kept.append(text[start : line.start()])
            start = line.end() if is_marked else len(text)
            quoted.append(text[line.start() : start])
            if not is_marked:
                break
    text = "".join([*kept, text[start:]])
    quoted += (line.lstrip("> \t") for line in _QUOTED_LINE.findall(text))
    text = re.sub(r"\n{3,}", "\n\n", _QUOTED_LINE.sub("\n", text)).strip()
    end = signature.start() if (signature := _SIGNATURE.search(text)) else len(text)
    return Parts(text[:end].strip(), "\n".join(quoted), text[end:])


def with_quotes_marked(html: str) -> str:
    """Each quotation as one line that opens with ">", as in plain mail."""
    if "<blockquote" not in html or (page := whole_tree(html)) is None:
        return html
    for quote in _HTML_QUOTES(page):
        words = " ".join(" ".join(quote.itertext()).split())
        quote.clear(keep_tail=True)
        quote.text = "> " + "".join(filter(str.isprintable, words))
    return etree.tostring(page, method="html", encoding="unicode")

"""WhatsApp's exported chats, from Android and iOS: a document for each message."""

import re
from itertools import pairwise
from typing import NamedTuple

from rtm.document import Turn
from rtm.reading.content import SourceFile, Text
from rtm.reading.dates import read_dates
from rtm.reading.limits import check_rows

_MARKS = "\u200e\u200f\u202a\u202b\u202c\ufeff"
_SEPARATOR = r"\u200f?[./-] ?"
_DATE = rf"(?P<date>\d{{1,4}}{_SEPARATOR}\d\d?{_SEPARATOR}\d{{1,4}})"
# Between the figures stand such things as ", ", " klo ", ". 오전 " and " p. m.".
_FILLER = r"[^\d\n\]]{0,12}?"
_MINUTES = r"\d\d?(?:[:.]| h )\d\d"
_SECONDS = rf"{_MINUTES}(?:[:.]\d\d)?"
_STAMPS = [
    re.compile(rf"(?m)^[{_MARKS}]*+{stamp}")
    for stamp in (
        rf"{_DATE}(?!\d)(?P<time>{_FILLER}{_MINUTES}{_FILLER})\s[-–]\s",
        rf"\[{_DATE}(?!\d)(?P<time>{_FILLER}{_SECONDS}{_FILLER})\] ",
        rf"\[(?P<time>{_FILLER}{_SECONDS}{_FILLER}), {_DATE}\] ",
        rf"{_DATE}(?!\d)(?P<time>{_FILLER}{_MINUTES}[:.]\d\d{_FILLER}): ",
    )
]
_OPENING = re.compile(
    rf"(?:[^\n]{{0,200}}+\n){{0,3}}?[{_MARKS}]*+\[?\D{{0,3}}\d{{1,4}}[./:\u200f-]"
)
_SENDER = re.compile(r"([^:：\n\"“”«„]{1,80})(?::[ \xa0]|：|:$)", re.MULTILINE)
# What the app writes in a message's place, or adds to it. Most are in angle brackets.
_NOT_TYPED = re.compile(
    r"(?m)^<[^<>\n]{4,200}>$|\u200e<[^<>\n]{4,200}>| <This message was edited>$"
    r"|^\S[^\n]{0,200}\.\w{3,4} \([^()\n]{4,30}\)$|^(?:[Ll]ocation|Standort|[Uu]bicación): http\S+$"
    r"|\u200e?\b(?:image|video|audio|sticker|GIF|document|Contact card) omitted$"
    r"|\A(?:null|live location shared|Missed (?:voice|video) call|Waiting for this message"
    r"|This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht"
    r"|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje"
    r"|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada"
    r"|Questo messaggio è stato eliminato|Dit bericht is verwijderd)\.?\Z"
)
# An invisible mark opens whatever the app itself wrote, in any language. It never asks or exclaims.
_IOS_NOTICE = re.compile(r"\u200e(?s:.*+)(?<![?!])")
_BUDDHIST_ERA = 543


class _Message(NamedTuple):
    line: int
    date: tuple[int, ...]
    time: str
    sender: str
    text: str


def apply(source: SourceFile, content: Text) -> Text | list[Text]:
    text = content.text
    if not _OPENING.match(text):
        return content
    stamp = next((stamp for stamp in _STAMPS if stamp.search(text, 0, 900)), None)
    if stamp is None:
        return content
    stamps = list(stamp.finditer(text))
    check_rows(len(stamps))
    messages = _messages(text, stamps)
    senders = [message.sender for message in messages if message.sender]
    if not senders or (len(set(senders)) == len(senders) > 3) or 5 * len(senders) < len(messages):
        return content
    source.leave_out_text("Before the first message.", "start", [text[: stamps[0].start()]])
    is_ios = "]" in stamps[0][0]
    records, notices, trimmed = [], [], []
    for message, date in zip(messages, _dates(source, messages), strict=True):
        is_notice = not message.sender or (is_ios and _IOS_NOTICE.match(message.text))
        typed, n_removed = _NOT_TYPED.subn("", message.text.lstrip(_MARKS))
        if is_notice or not (typed := typed.strip(f"{_MARKS} \n")):
            notices.append(message.line)
            continue
        trimmed += [message.line] * bool(n_removed)
        metadata = {"sender": message.sender, "time": message.time}
        turns = (Turn(0, len(typed), message.sender),) if source.settings.speakers else ()
        records.append(Text(typed, metadata, turns, date=date))
    source.leave_out(
        "A notice, a deleted message or a picture's place: nobody typed it.", "line", notices
    )
    source.leave_out("WhatsApp's own note in a message; the rest of it is kept.", "line", trimmed)
    return records or [Text("")]


def _messages(text: str, stamps: list[re.Match[str]]) -> list[_Message]:
    messages, line = [], 1 + text.count("\n", 0, stamps[0].start())
    for stamp, end in zip(stamps, [*(each.start() for each in stamps[1:]), len(text)], strict=True):
        sender = _SENDER.match(text, stamp.end(), end)
        name = " ".join(sender[1].split()).strip(f"{_MARKS} ~") if sender else ""
        date = tuple(map(int, re.findall(r"\d+", stamp["date"])))
        time = " ".join(stamp["time"].split()).strip(f"{_MARKS},،. ")
        messages.append(
            _Message(line, date, time, name, text[(sender or stamp).end() : end].strip())
        )
        line += text.count("\n", stamp.start(), end)
    return messages


def _dates(source: SourceFile, messages: list[_Message]) -> list[str]:
    """In ISO 8601 where the chat settles the order of day and month, and else to be asked about."""
    days = list(dict.fromkeys(message.date for message in messages))
    orders = {"ymd": (0, 1, 2), "dmy": (2, 1, 0), "mdy": (2, 0, 1)}
    fitting = [
        name
        for name, order in orders.items()
        if all([a[at] for at in order] < [b[at] for at in order] for a, b in pairwise(days))
    ]
    year_first = days[0][0] > 31 or fitting == ["ymd"]
    written: dict[tuple[int, ...], str] = {
        (a, b, c): f"{_year(a)}-{b:02}-{c:02}" if year_first else f"{a:02}/{b:02}/{_year(c)}"
        for a, b, c in days
    }
    # Notices are dated too, and theirs may be the only date that shows the order.
    dates, _ = read_dates(list(written.values()), source.settings, source.name)
    if (days[0][0] if year_first else days[0][2]) in range(1380, 1500):
        source.note("Undated: its dates are not in the Gregorian calendar.")
        return [""] * len(messages)
    return [dates.get(written[each.date]) or written[each.date] for each in messages]


def _year(year: int) -> int:
    """WhatsApp dates from 2009, so two digits need no question. Thai phones count from 543 BC."""
    year += 0 if year > 99 else 2000 if year < 52 else 2500
    return year - _BUDDHIST_ERA if year > 2500 else year

"""E-mail: one message (.eml), or a mailbox of many (mbox)."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from email.message import Message
from email.utils import parsedate_to_datetime

from rtm._core.wording import plural, shortened
from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.decoding import decode
from rtm.reading.formats.prose.web import html_text
from rtm.reading.formats.records import MAIL_ENDINGS, replies
from rtm.reading.limits import check_rows
from rtm.reading.sources import suffix

_SEPARATOR = re.compile(rb"(?m)^From (?:[^\r\n]{0,300}\d:\d\d[^\r\n]{0,60}|-? ?)\r?\n(?=[\w-]++:)")
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*+From )")
_HEADER = re.compile(rb"From |[\w-]++:")
_SENDER = re.compile(rb"(?i)(?:[^\r\n]++\r?\n)*?From:[^@]{0,200}@")
_KEPT_HEADERS = ("from", "to", "cc", "subject", "newsgroups", "x-gmail-labels")
_FORWARD = re.compile(r"(?i)\s*(?:fwd?|wg|tr|rv):")


@dataclass
class _LeftOut:
    """What the messages of a file hold besides their own words."""

    headers: list[str] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    signatures: list[str] = field(default_factory=list)
    attachments: list[str] = field(default_factory=list)
    with_attachments: list[int] = field(default_factory=list)
    damaged: list[int] = field(default_factory=list)

    def report(self, source: SourceFile) -> None:
        source.leave_out("The message is damaged.", "message", self.damaged)
        names = shortened(", ".join(self.attachments), 200)
        reason = f"{plural(len(self.attachments), 'attachment')}, not read: {names}"
        source.leave_out(reason, "message", self.with_attachments)
        source.leave_out_text("Quoted from earlier messages.", "quotations", self.quoted)
        source.leave_out_text("Not part of the message.", "signatures", self.signatures)
        source.leave_out_text("For mail programs, not readers.", "other headers", self.headers)


def read(source: SourceFile) -> list[Text] | None:
    # An editor that saved it may have added a byte order mark.
    data = source.data if _HEADER.match(source.data) else source.text().lstrip().encode()
    if _SEPARATOR.match(data):
        parts = [_ESCAPED_FROM.sub(rb"\1", part) for part in _SEPARATOR.split(data)[1:]]
    elif suffix(source.name) not in MAIL_ENDINGS and not _SENDER.match(data):
        return None
    elif _HEADER.match(data):
        parts = [data]
    else:
        raise InputError("The file does not start with the headers of an e-mail.")
    check_rows(len(parts))
    left_out, messages = _LeftOut(), []
    for number, part in enumerate(parts, 1):
        n_attachments = len(left_out.attachments)
        try:
            message = _message(source, message_from_bytes(part), left_out)
        except (InputError, MessageError, ValueError, LookupError, RecursionError):
            left_out.damaged.append(number)
            continue
        message.name = f"{source.name}, {number}" if parts[1:] else source.name
        messages.append(message)
        left_out.with_attachments += [number] * (len(left_out.attachments) > n_attachments)
    if not messages:
        raise InputError("No message in the file can be read.")
    left_out.report(source)
    return messages


def _message(source: SourceFile, message: Message, left_out: _LeftOut) -> Text:
    metadata = {name: _header(source, message[name]) for name in _KEPT_HEADERS if message[name]}
    left_out.headers += [
        f"{name}: {value}"
        for name, value in message.raw_items()
        if not name.lower().startswith((*_KEPT_HEADERS, "date", "content-", "mime-"))
    ]
    date = _header(source, message["date"] or "")
    with suppress(ValueError, OverflowError):
        sent = parsedate_to_datetime(date)
        date, metadata["time"] = sent.date().isoformat(), f"{sent:%H:%M}"
    is_forward = bool(_FORWARD.match(metadata.get("subject", "")))
    bodies = []
    for part in _shown_parts(source, message, left_out):
        text = _decoded(source, part.get_payload(decode=True), part.get_content_charset())
        if part.get_content_subtype() == "html":
            text = html_text(source, text if is_forward else replies.with_quotes_marked(text)).text
        elif str(part.get_param("delsp")).lower() == "yes":
            text = re.sub(r"(?<!^--) \n", "", text, flags=re.MULTILINE)
        own = replies.divided(text, is_forward)
        bodies.append(own.words)
        left_out.quoted.append(own.quoted)
        left_out.signatures.append(own.signature)
    return Text("\n\n".join(filter(None, bodies)), metadata, date=date)


def _shown_parts(source: SourceFile, part: Message, left_out: _LeftOut) -> Iterator[Message]:
    """The texts that a mail program shows. Of alternatives, the plain one unless it is empty."""
    kind = part.get_content_type()
    children = (
        [each for each in part.get_payload() if isinstance(each, Message)]
        if part.is_multipart()
        else []
    )
    if kind == "multipart/alternative" and children:
        plain = [each for each in children if each.get_content_type() == "text/plain"]
        filled = [each for each in plain if str(each.get_payload()).strip()]
        for child in children:
            for shown in _shown_parts(source, child, left_out):
                if not filled or shown is filled[0]:
                    yield shown
    elif kind.startswith("multipart/") and children:
        for child in children:
            yield from _shown_parts(source, child, left_out)
    elif kind.startswith("multipart/"):
        raise InputError("The parts of the message cannot be told apart.")
    elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        yield part
    else:
        left_out.attachments.append(_header(source, part.get_filename() or kind))


def _header(source: SourceFile, value: str) -> str:
    try:
        pieces = decode_header(value)
    except MessageError:
        pieces = [(str(value), None)]
    words = (p if isinstance(p, str) else _decoded(source, p, charset) for p, charset in pieces)
    return " ".join("".join(words).encode(errors="replace").decode().split())


def _decoded(source: SourceFile, data: object, charset: str | None) -> str:
    """As the message declares, or else, where that is missing or wrong, as any other file."""
    if not isinstance(data, bytes) or not data:
        return ""
    try:
        # Mail that claims to be Latin-1 has Windows' quotation marks.
        text = data.decode("cp1252" if charset == "iso-8859-1" else charset or "utf-8")
        text.encode()  # UTF-7 can hold half a character.
    except (LookupError, ValueError):
        return decode(data, source.settings.encoding)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n")

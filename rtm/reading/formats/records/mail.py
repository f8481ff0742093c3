"""E-mail: one message (.eml), or a mailbox of many (mbox)."""

import re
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

_SEPARATOR = re.compile(rb"(?m)^From (?:.{0,300}\d:\d\d.{0,60}|-? *)\n(?=[\w-]++:)")
_ESCAPED_FROM = re.compile(rb"(?m)^>(>*+From )")
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++\n")
_HEADER = re.compile(rb"From |[\w-]++:")
_SENDER = re.compile(rb"(?i)(?:.++\n)*?From:[^@]{0,200}@")
_KEPT_HEADERS = ("from", "to", "cc", "subject", "newsgroups", "x-gmail-labels")
_FORWARD = re.compile(r"(?i)\s*(?:fwd?|wg|tr|rv):")


@dataclass
class _LeftOut:
    """What the messages of a file hold besides their own words."""

    headers: list[str] = field(default_factory=list)
    quoted: list[str] = field(default_factory=list)
    stand_ins: list[str] = field(default_factory=list)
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
        source.leave_out_text("The fuller HTML was read.", "plain versions", self.stand_ins)
        source.leave_out_text("Not part of the message.", "signatures", self.signatures)
        source.leave_out_text("For mail programs, not readers.", "other headers", self.headers)


def read(source: SourceFile) -> list[Text] | None:
    # An editor that saved it may have added a byte order mark.
    data = source.data if _HEADER.match(source.data) else source.text().lstrip().encode()
    data = _PADDED_SOFT_BREAK.sub(b"=\n", data.replace(b"\r\n", b"\n").replace(b"\r", b"\n"))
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
    for text in _shown_texts(source, message, is_forward, left_out):
        own = replies.divided(text, is_forward)
        bodies.append(own.words)
        left_out.quoted.append(own.quoted)
        left_out.signatures.append(own.signature)
    return Text("\n\n".join(filter(None, bodies)), metadata, date=date)


def _shown_texts(
    source: SourceFile, part: Message, is_forward: bool, left_out: _LeftOut
) -> list[str]:
    """The texts that a mail program shows in a message."""
    kind = part.get_content_type()
    if kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
        return [_body(source, part, is_forward)]
    if not kind.startswith("multipart/"):
        left_out.attachments.append(_header(source, part.get_filename() or kind))
        return []
    children = [each for each in part.get_payload() if isinstance(each, Message)]
    if not children:
        raise InputError("The parts of the message cannot be told apart.")
    shown = [_shown_texts(source, child, is_forward, left_out) for child in children]
    if kind != "multipart/alternative":
        return [text for texts in shown for text in texts]
    # The first is the plainest, but it may only say that the message needs HTML.
    lengths = [sum(len("".join(text.split())) for text in texts) for texts in shown]
    chosen = next(at for at, length in enumerate(lengths) if 2 * length >= max(lengths))
    left_out.stand_ins += [text for texts in shown[:chosen] for text in texts]
    return shown[chosen]


def _body(source: SourceFile, part: Message, is_forward: bool) -> str:
    if coding := part["content-transfer-encoding"]:
        # Servers may pad lines with spaces, which the library then fails to decode.
        part.replace_header("content-transfer-encoding", str(coding).strip())
    text = _decoded(source, part.get_payload(decode=True), part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html_text(source, text if is_forward else replies.with_quotes_marked(text)).text
    if str(part.get_param("delsp")).lower() == "yes":
        return re.sub(r"(?m)(?<!^--) \n", "", text)
    return text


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

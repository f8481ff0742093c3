"""A web page saved as one file (MHTML), which is also how programs embed HTML in Word."""

import email

from rtm.errors import InputError
from rtm.reading.content import SourceFile, Text
from rtm.reading.decoding import decode
from rtm.reading.formats.prose.flow import Aside, Flow
from rtm.reading.formats.prose.web import add_page

_OTHER_PAGES = Aside("frames and attached pages")


def read(source: SourceFile) -> Text:
    pages = [
        decode(data, part.get_content_charset())[0]
        for part in email.message_from_bytes(source.data).walk()
        if part.get_content_type() == "text/html"
        and isinstance(data := part.get_payload(decode=True), bytes)
        and data
    ]
    if not pages:
        raise InputError("The file holds no web page.")
    flow = Flow()
    title = add_page(flow, pages[0])
    flow.divert(_OTHER_PAGES)
    for page in pages[1:]:
        add_page(flow, page)
    return flow.finish(source, {"title": title} if title else {})

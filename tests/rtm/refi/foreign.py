"""Small REFI-QDA projects, written as other programs write them."""

import io
import zipfile

CODES = '<CodeBook><Codes><Code guid="pay" name="Pay" isCodable="true"/></Codes></CodeBook>'


def selection(start, end, inside='<Coding><CodeRef targetGUID="pay"/></Coding>', more=""):
    place = f'startPosition="{start}" endPosition="{end}"'
    return f"<PlainTextSelection {place} {more}>{inside}</PlainTextSelection>"


def source(inside="", name="a"):
    attributes = f'guid="{name}" name="{name}" plainTextPath="internal://{name}.txt"'
    return f"<TextSource {attributes}>{inside}</TextSource>"


def project_xml(body, origin="Another", prolog=""):
    namespace = 'xmlns="urn:QDA-XML:project:1.0"'
    return f'{prolog}<Project {namespace} name="Study" origin="{origin}">{body}</Project>'


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def project(inside="", text="Wages were paid late.", origin="Another", before=CODES, after=""):
    xml = project_xml(f"{before}<Sources>{source(inside)}</Sources>{after}", origin)
    return zipped({"My study.qde": xml, "Sources/A.TXT": text})

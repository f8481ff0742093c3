"""From files as people have them to documents, with a report of everything left out."""

from rtm.reading.content import File
from rtm.reading.decoding import read_word_list
from rtm.reading.reader import read_documents
from rtm.reading.report import Reading, Report
from rtm.reading.settings import ReadSettings

__all__ = [
    "File",
    "ReadSettings",
    "Reading",
    "Report",
    "read_documents",
    "read_word_list",
]

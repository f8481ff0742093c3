"""Transcripts: running text in which speakers take turns."""

from rtm.reading.content import Format

FORMATS = (Format("captions", "subtitles", (".vtt", ".srt")),)
PASSES = ("labels",)

"""Transcripts: running text in which speakers take turns."""

from rtm.reading.content import Format

FORMATS = (
    Format("captions", "subtitles", (".vtt", ".srt", ".sbv")),
    Format("Whisper", "timed_json", within=(".json",), opening=r"\s*[\[{]"),
    Format(
        "Whisper", "timed_rows", within=(".tsv", ".txt"), opening=r"start\tend\ttext\n\d+\t\d+\t"
    ),
)
PASSES = ("subtitles", "labels")

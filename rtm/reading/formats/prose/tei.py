"""TEI (P4 and P5): the edited reading of each text, with its header as metadata."""

import re
from dataclasses import replace
from functools import partial

from rtm.reading.content import SourceFile, Text
from rtm.reading.formats.prose.flow import DESCRIPTIONS, MARGINS, READINGS, Aside, Flow, joined
from rtm.reading.formats.prose.markup import AtEnd, Attributes, Walker, attribute, local

_BLOCKS = frozenset(
    """p ab lg item label cell row list table front body back opener closer dateline salute signed
    byline epigraph argument trailer postscript titlePart docAuthor docImprint castItem entry
    listBibl""".split()
)
_VARIANTS = Aside("variant readings", "The edited reading is used.")
_ASIDES = {
    "del": Aside("deleted text", "It is struck out in the source."),
    "rdg": _VARIANTS,
    "fw": MARGINS,
    "rt": READINGS,
    "figDesc": DESCRIPTIONS,
    **dict.fromkeys(("desc", "standOff", "facsimile", "sourceDoc"), Aside("editors' annotations")),
}
_UNEDITED = frozenset({"sic", "orig", "abbr"})
# Each part of the header is one field. Elements that have their own are listed below.
_SECTIONS = {
    "teiHeader": "header",
    "titleStmt": "credits",
    "publicationStmt": "publication",
    "sourceDesc": "source",
    "notesStmt": "notes",
    "encodingDesc": "encoding",
    "profileDesc": "profile",
    "revisionDesc": "revisions",
}
_FIELDS = {
    ("titleStmt", "title"): "title",
    ("titleStmt", "author"): "author",
    ("profileDesc", "language"): "language",
    ("profileDesc", "term"): "keywords",
}
# When it was written, or else its earliest source. Other dates are those of the edition.
_DATING = ("profileDesc", "sourceDesc")
_YEAR = re.compile(r"\d{4}")


def read(source: SourceFile) -> Text | list[Text]:
    """A corpus of several texts gives a record for each."""
    edition = _Edition(source.settings.speakers)
    edition.parse_xml(source, source.data)
    outside = edition.flow.finish(source)
    texts = [*edition.texts, outside] if outside.text else edition.texts
    return texts if len(texts) > 1 else next(iter(texts), outside)


class _Edition(Walker):
    def __init__(self, with_speakers: bool) -> None:
        super().__init__(Flow())
        self.texts: list[Text] = []
        self._with_speakers = with_speakers
        self._fields: dict[str, list[str]] = {}
        self._dates: list[tuple[int, str, str]] = []
        self._open: list[str] = [""]
        self._sections: list[str] = []
        self._word_goes_on = False

    def start(self, tag: str, attributes: Attributes) -> None:
        super().start(tag, attributes)
        self._open.append(local(tag))

    def end(self, tag: str) -> None:
        self._open.pop()
        super().end(tag)

    def data(self, text: str) -> None:
        if self._word_goes_on:
            text = text.lstrip()
            self._word_goes_on = not text
        if self._open[-1] not in ("choice", "subst", "app"):
            self.flow.add_loose(text)

    def enter(self, name: str, attributes: Attributes) -> AtEnd:
        if name == "teiHeader" or self._sections:
            return self._enter_header(name, attributes)
        if name in _ASIDES:
            return self.diverted(_ASIDES[name])
        match name:
            case "TEI" | "TEI.2" | "teiCorpus":
                self.flow.divert()
                before, self._fields, self._dates = self._fields, {}, []
                return partial(self._end_text, attribute(attributes, "id"), before)
            case _ if name in _UNEDITED and self._open[-1] == "choice":
                return self.diverted(_VARIANTS)
            case "note":
                return self.diverted()
            case "head" if self._open[-1].startswith("div"):
                return self.heading(sum(each.startswith("div") for each in self._open))
            case "sp" | "u" if self._with_speakers:
                self.flow.end_paragraph()
                self.flow.speaker = attribute(attributes, "who").replace("#", "")
                return self._end_speech
            case "speaker" if self._with_speakers:
                return self.captured(self._name_speaker)
            case "lb" | "pb" | "cb" if attribute(attributes, "break") == "no":
                self.flow.join_word()
                self._word_goes_on = True
            case "lb" | "l":
                self.flow.add("\n")
            case "pb" | "cb" | "gap" | "space" | "s" | "stage" | "bibl":
                self.flow.add_loose(" ")
                return partial(self.flow.add_loose, " ")
            case "graphic":
                self.flow.add_picture()
            case _ if name in _BLOCKS or name.startswith(("div", "head")):
                return self.block()
            case "sp" | "u" | "speaker":
                return self.block()
        return None

    def _name_speaker(self, label: str) -> None:
        self.flow.speaker = label.rstrip(".:") or self.flow.speaker

    def _end_speech(self) -> None:
        self.flow.end_paragraph()
        self.flow.speaker = ""

    def _enter_header(self, name: str, attributes: Attributes) -> AtEnd:
        if name in _SECTIONS and "sourceDesc" not in self._sections:
            self._sections.append(name)
            return self.captured(self._end_section)
        section = self._sections[-1]
        if name == "idno":
            return self.captured(partial(self._add_field, "identifiers"))
        if (section, name) in _FIELDS:
            return self.captured(partial(self._add_field, _FIELDS[section, name]))
        if name in ("date", "origDate") and section in _DATING:
            stated = next(filter(None, map(attributes.get, ("when", "from", "notBefore"))), "")
            return self.captured(partial(self._add_date, section, stated))
        return self.block()

    def _end_section(self, value: str) -> None:
        self._add_field(_SECTIONS[self._sections.pop()], value)

    def _add_field(self, name: str, value: str) -> None:
        if value:
            self._fields.setdefault(name, []).append(value)

    def _add_date(self, section: str, stated: str, written: str) -> None:
        self.flow.add_loose(f" {written} ")
        if year := _YEAR.search(date := stated or written):
            self._dates.append((_DATING.index(section), year[0], date))

    def _end_text(self, name: str, corpus_fields: dict[str, list[str]]) -> None:
        paragraphs = self.flow.take()
        fields = corpus_fields | self._fields
        if paragraphs or not self.texts:
            metadata = {field: "; ".join(values) for field, values in fields.items()}
            date = min(self._dates)[-1] if self._dates else ""
            self.texts.append(replace(joined(paragraphs, metadata), date=date, name=name))
        self._fields = corpus_fields

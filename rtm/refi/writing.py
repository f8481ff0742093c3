"""A study as a REFI-QDA project (.qdpx).

Every coding has a selection of its own, since QualCoder takes the coder from the selection. Codes
and notes get distinct names, since it drops the codings of a code whose name is taken.
"""

import io
import re
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from datetime import UTC, date, datetime

from lxml import etree

from rtm._core.wording import shortened
from rtm._core.xml_text import legible
from rtm.document import Document
from rtm.refi import positions, supplement
from rtm.refi.codebooks import add, add_codes, as_bytes
from rtm.refi.elements import Element
from rtm.refi.study import Coding, DistinctNames, Note, Study, derived_guid, qualified
from rtm.refi.supplement import DocumentFacts, Supplement

_NAMESPACE = "urn:QDA-XML:project:1.0"
_LONGEST_TITLE = 60
# Only spellings that come back unchanged from a program that stores the number.
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,8}")
_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,8})(?:\.[0-9]{1,6})?")


def write_project(study: Study, origin: str, as_nvivo: bool = False) -> bytes:
    """`as_nvivo` writes texts and positions as NVivo for Windows does, not as the standard says."""
    return _Writer(study, as_nvivo).archive(origin)


class _Writer:
    def __init__(self, study: Study, as_nvivo: bool) -> None:
        self.study, self.as_nvivo = study, as_nvivo
        self.supplement = Supplement(is_as_nvivo=as_nvivo, private=study.private)
        self.texts: dict[str, str] = {}
        self.notes: list[Note] = []
        """Those that are elements of their own."""

    def archive(self, origin: str) -> bytes:
        xml, buffer = as_bytes(self._project(origin)), io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file:
            file.writestr("project.qde", xml)
            encoding = "utf-8-sig" if self.as_nvivo else "utf-8"
            for name, text in self.texts.items():
                file.writestr(f"sources/{name}", text.encode(encoding, "replace"))
            file.writestr(f"sources/{supplement.FILE_NAME}", self.supplement.as_json())
        return buffer.getvalue()

    def _project(self, origin: str) -> Element:
        study = self.study
        root = etree.Element(f"{{{_NAMESPACE}}}Project", nsmap={None: _NAMESPACE})
        root.attrib.update(
            {"name": self._spelt(study.name), "origin": origin, **_stamp("", time.time())}
        )
        if study.users:
            users = add(root, "Users")
            for guid, name in study.users.items():
                add(users, "User", guid=guid, name=self._spelt(name))
        if study.codes:
            self._codes(add(root, "CodeBook"))
        self._sources(root, self._variables(root))
        on_project = [note for note in study.notes if note.document is None]
        self.notes += on_project
        self._notes(root)
        for note in on_project:
            add(root, "NoteRef", targetGUID=note.guid)
        return root

    def _codes(self, codebook: Element) -> None:
        names = {code.guid: code.name for code in self.study.codes}
        uses, taken = Counter(names.values()), DistinctNames()
        codes = []
        for code in self.study.codes:
            wanted = code.name
            if uses[wanted] > 1 and code.parent:
                wanted = qualified(wanted, names[code.parent])
            codes.append(replace(code, name=self._distinct(code.guid, code.name, wanted, taken)))
        for code, element in add_codes(codebook, codes, self._spelt):
            self._describe(element, code.definition)
            if code.memo:
                self.notes.append(Note(derived_guid(code.guid, "memo"), code.name, code.memo))
                add(element, "NoteRef", targetGUID=self.notes[-1].guid)

    def _variables(self, root: Element) -> dict[str, str]:
        """Each one's type, by its GUID."""
        values: defaultdict[str, set[str]] = defaultdict(set)
        for document in self.study.documents:
            for name, value in document.metadata.items():
                values[name].add(value)
        columns = [(derived_guid("variable", name), name, own) for name, own in values.items()]
        if any(d.date and d.date != d.metadata.get("date") for d in self.study.documents):
            name = "date as read" if "date" in values else "date"
            dates = {document.date or "" for document in self.study.documents}
            columns.append((supplement.DATE_VARIABLE, name, dates))
        types = {guid: _type_of(own - {""}) for guid, _, own in columns}
        variables = add(root, "Variables") if columns else None
        for guid, name, _ in columns:
            spelt = self._spelt(name)
            add(variables, "Variable", guid=guid, typeOfVariable=types[guid]).set("name", spelt)
        return types

    def _sources(self, root: Element, types: dict[str, str]) -> None:
        codings: defaultdict[int, list[Coding]] = defaultdict(list)
        notes: defaultdict[int | None, list[Note]] = defaultdict(list)
        for coding in self.study.codings:
            codings[coding.document].append(coding)
        for note in self.study.notes:
            notes[note.document].append(note)
        sources = add(root, "Sources") if self.study.documents else None
        names = {name for document in self.study.documents for name in document.metadata}
        guids = {name: derived_guid("variable", name) for name in names}
        for index, document in enumerate(self.study.documents):
            source = self._source(sources, document, codings[index], notes[index])
            values = {guids[name]: value for name, value in document.metadata.items()}
            if document.date and supplement.DATE_VARIABLE in types:
                values[supplement.DATE_VARIABLE] = document.date
            for guid, value in values.items():
                element = add(source, "VariableValue")
                add(element, "VariableRef", targetGUID=guid)
                if value:
                    add(element, f"{types[guid]}Value").text = self._spelt(value)

    def _source(
        self, sources: Element, document: Document, codings: list[Coding], notes: list[Note]
    ) -> Element:
        digest = supplement.digest_of(document.text)
        guid = derived_guid("source", document.id, digest)
        self.supplement.documents[guid] = DocumentFacts.model_construct(
            digest=digest, date=document.date, turns=document.turns, joins=document.joins
        )
        on_whole = [note for note in notes if note.start == note.stop]
        # Programs show a source's description as its memo, where some would drop a note.
        description = next((note for note in on_whole if note.text and not note.title), None)
        stamp = _stamp(description.user, description.time) if description else {}
        path = self._file(guid, document.text)
        name = self._spelt(document.id)
        source = add(sources, "TextSource", guid=guid, name=name, plainTextPath=path, **stamp)
        self._describe(source, description.text if description else "")
        position = self._positions(document.text) if codings or notes else str
        for coding in codings:
            opening = " ".join(document.text[coding.start : coding.stop][:200].split())
            title = coding.title or legible(shortened(opening, _LONGEST_TITLE))
            selection_guid = derived_guid(coding.guid, "selection")
            selection = self._selection(source, selection_guid, title, coding, position)
            self._describe(selection, coding.memo)
            element = add(selection, "Coding", guid=coding.guid, **_stamp(coding.user, coding.time))
            add(element, "CodeRef", targetGUID=coding.code)
        for note in notes:
            if note.start < note.stop:
                selection = self._selection(source, note.guid, note.title, note, position)
                self._describe(selection, note.text)
        for note in on_whole:
            if note is not description:
                self.notes.append(note)
                add(source, "NoteRef", targetGUID=note.guid)
        return source

    def _selection(
        self,
        source: Element,
        guid: str,
        title: str,
        of: Coding | Note,
        position: Callable[[int], str],
    ) -> Element:
        return add(
            source,
            "PlainTextSelection",
            guid=guid,
            name=self._spelt(title),
            startPosition=position(of.start),
            endPosition=position(of.stop),
            **_stamp(of.user, of.time),
        )

    def _positions(self, text: str) -> Callable[[int], str]:
        if not self.as_nvivo:
            return str
        counted = positions.as_nvivo_counts(text)
        return lambda offset: str(counted[offset])

    def _notes(self, root: Element) -> None:
        """QualCoder needs a time on each."""
        notes, taken = add(root, "Notes") if self.notes else None, DistinctNames()
        for note in self.notes:
            name = self._distinct(note.guid, note.title, note.title or "Memo", taken)
            add(
                notes,
                "Note",
                guid=note.guid,
                name=self._spelt(name),
                plainTextPath=self._file(note.guid, note.text),
                **_stamp(note.user, note.time or time.time()),
            )

    def _file(self, guid: str, text: str) -> str:
        self.texts[f"{guid}.txt"] = text.replace("\n", "\r\n") if self.as_nvivo else text
        return f"internal://{guid}.txt"

    def _describe(self, element: Element, description: str) -> None:
        if description:
            add(element, "Description").text = self._spelt(description)

    def _distinct(self, guid: str, true_name: str, wanted: str, taken: DistinctNames) -> str:
        if (name := taken(wanted)) != true_name:
            self.supplement.names[guid] = true_name
        return name

    def _spelt(self, text: str) -> str:
        if (spelt := legible(text)) != text:
            self.supplement.spellings[spelt] = text
        return spelt


def _stamp(user: str, seconds: float) -> dict[str, str]:
    when = f"{datetime.fromtimestamp(int(seconds), UTC):%Y-%m-%dT%H:%M:%SZ}" if seconds else ""
    stamp = {"creatingUser": user, "creationDateTime": when}
    return {name: value for name, value in stamp.items() if value}


def _type_of(values: Collection[str]) -> str:
    tests: dict[str, Callable[[str], object]] = {
        "Integer": _INTEGER.fullmatch,
        "Float": _DECIMAL.fullmatch,
        "Date": _is_day,
    }
    return next((name for name, fits in tests.items() if values and all(map(fits, values))), "Text")


def _is_day(value: str) -> bool:
    try:
        return date.fromisoformat(value).isoformat() == value
    except ValueError:
        return False

"""A REFI-QDA project (.qdpx) as a study. A damaged one is refused whole."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable

from rtm.document import Document
from rtm.errors import InputError
from rtm.refi import elements, positions, supplement
from rtm.refi.codebooks import codes_in
from rtm.refi.elements import (
    Element,
    children,
    damaged,
    guid_of,
    targets,
    text_of,
    time_of,
    user_of,
)
from rtm.refi.sources import (
    Load,
    Source,
    as_kept,
    content_of,
    count_codings,
    place,
    plain_selections,
    sources_in,
)
from rtm.refi.study import Code, Coding, DistinctNames, Note, Study, derived_guid
from rtm.refi.supplement import Supplement
from rtm.refi.variables import Columns

_OWN_ORIGIN = "RTM Explorer"


def read_project(xml: bytes, load: Load, spend: Callable[[int], None]) -> Study:
    """`spend` is told the length of each text that is kept, and raises once they are too many.

    A small file can name one long text any number of times.
    """
    root = elements.parse(xml)
    if elements.kind_of(root) != "Project":
        raise InputError("This is not a REFI-QDA project.")
    return _Reader(root, load, spend).read()


class _Reader:
    def __init__(self, root: Element, load: Load, spend: Callable[[int], None]) -> None:
        self.root, self.load, self.spend = root, load, spend
        self.own = _supplement(root, load)
        self.study = Study(private=self.own.private if self.own else {})
        self.notes: dict[str, tuple[Note, Element]] = {}
        self.linked: defaultdict[str, list[str]] = defaultdict(list)
        """By an item's GUID, the notes that links tie to it."""
        self.used_notes: set[str] = set()
        self.code_guids: set[str] = set()
        self.guid_uses: Counter[str] = Counter()

    def read(self) -> Study:
        root, study = self.root, self.study
        study.name = self._name(root)
        study.users = {guid_of(each): self._name(each) for each in children(root, "Users", "User")}
        self._read_notes()
        self._read_codes()
        sources = sources_in(root, self.load, study.left_out)
        quoted = [self._take_quoting_notes(source) for source in sources]
        place(sources, root.get("origin", ""), self.own)
        cases = self._cases_of_selections()
        for index, source in enumerate(sources):
            self._read_source(index, source, quoted[index], cases)
        self._read_documents(sources)
        self._read_descriptions()
        study.notes += [
            note for guid, (note, _) in self.notes.items() if guid not in self.used_notes
        ]
        study.left_out["Diagrams"] += len([*children(root, "Graphs", "Graph")])
        study.left_out["Records of who last changed an item, and when"] += int(
            root.xpath("count(//*[@modifyingUser or @modifiedDateTime])")
        )
        return study

    def _read_notes(self) -> None:
        for element in children(self.root, "Notes", "Note"):
            content = as_kept(content_of(element, self.load) or "", self.own)
            text = _joined([self._description(element), content])
            guid = self._new_guid(element)
            note = Note(guid, self._name(element), text, user_of(element), time_of(element))
            self.notes[guid] = note, element
            self.study.left_out["Codings of memos"] += count_codings(element)
        for link in children(self.root, "Links", "Link"):
            ends = guid_of(link, "originGUID"), guid_of(link, "targetGUID")
            note_guid, item = ends if ends[0] in self.notes else ends[::-1]
            if note_guid in self.notes and item not in self.notes:
                self.linked[item].append(note_guid)
            else:
                self.study.left_out["Links between items"] += 1

    def _read_codes(self) -> None:
        for codebook in children(self.root, "CodeBook"):
            for code, element in codes_in(codebook):
                code.name = self._name(element).strip() or code.name
                code.definition = self._spelt(code.definition)
                code.memo = self._memo(element, titles_but=code.name)
                self.study.codes.append(code)
        self.code_guids = {code.guid for code in self.study.codes}

    def _take_quoting_notes(self, source: Source) -> dict[Element, Note]:
        """QualCoder gives the place of an annotation as a selection within its note."""
        quoted = {}
        for guid in targets(source.element, "NoteRef"):
            if guid in self.notes and guid not in self.used_notes:
                note, element = self.notes[guid]
                if not (element.get("name") or count_codings(element)):
                    for each, selection in [*plain_selections(element)][:1]:
                        source.selections[each], quoted[each] = selection, note
                        self.used_notes.add(guid)
        return quoted

    def _cases_of_selections(self) -> dict[str, list[str]]:
        """A case that is made of passages, as a speaker is, becomes a code under "Cases"."""
        parent, codes, cases = Code(derived_guid("cases"), "Cases"), [], defaultdict(list)
        for case in children(self.root, "Cases", "Case"):
            if selections := targets(case, "SelectionRef"):
                codes.append(Code(self._new_guid(case), self._name(case) or "Unnamed", parent.guid))
                for selection in selections:
                    cases[selection].append(codes[-1].guid)
        if codes:
            self.study.codes += codes if parent.guid in self.code_guids else [parent, *codes]
            self.study.remarks.append("Cases that are made of passages are codes under “Cases”.")
        return cases

    def _read_source(
        self, index: int, source: Source, quoted: dict[Element, Note], cases: dict[str, list[str]]
    ) -> None:
        notes = self.study.notes
        for part in source.parts:
            if text := self._description(part):
                guid = derived_guid(guid_of(part), "description", index)
                notes.append(Note(guid, "", text, user_of(part), time_of(part), index))
            for note in self._notes_on(part):
                if note.guid not in self.used_notes:
                    self.used_notes.add(note.guid)
                    note.document = index
                    notes.append(note)
            for coding in children(part, "Coding"):
                self._add_coding(coding, part, index, (0, len(source.text)))
        for element, (start, stop) in source.spans.items():
            if element in quoted:
                note = quoted[element]
                note.document, note.start, note.stop = index, start, stop
                notes.append(note)
            else:
                self._read_selection(index, source, element, cases.get(guid_of(element), []))

    def _read_selection(
        self, index: int, source: Source, element: Element, cases: list[str]
    ) -> None:
        start, stop = span = source.spans[element]
        title, memo = (
            self._name(element),
            _joined([self._description(element), self._memo(element)]),
        )
        codings = list(children(element, "Coding"))
        if (memo and start == stop) or not (codings or (cases and not memo)):
            made = user_of(element), time_of(element)
            title = title or ("" if memo else "Marked passage")
            self.study.notes.append(Note(self._new_guid(element), title, memo, *made, index, *span))
        if positions.is_opening(title, source.text[start : min(stop, start + 1000)]):
            title = ""
        for coding in codings:
            self._add_coding(coding, element, index, span, memo, title)
        for code in cases if start < stop else []:
            guid = derived_guid(code, index, *span)
            self.study.codings.append(Coding(guid, index, *span, code, user_of(element)))

    def _add_coding(
        self,
        element: Element,
        within: Element,
        document: int,
        span: tuple[int, int],
        memo: str = "",
        title: str = "",
    ) -> None:
        code = next(iter(targets(element, "CodeRef")), "")
        if code not in self.code_guids:
            raise damaged(f"the coding on line {element.sourceline} has a code that the file lacks")
        if span[0] == span[1]:
            self.study.left_out["Codings of no text"] += 1
            return
        made = user_of(element) or user_of(within), time_of(element) or time_of(within)
        memo = _joined([memo, self._memo(element)])
        self.spend(len(memo) + len(title))
        guid = self._new_guid(element)
        self.study.codings.append(Coding(guid, document, *span, code, *made, memo, title))

    def _read_documents(self, sources: list[Source]) -> None:
        wholly_coded = defaultdict(list)
        for coding in self.study.codings:
            if coding.stop - coding.start >= len(sources[coding.document].text) - 1:
                wholly_coded[coding.code].append(coding.document)
        columns = Columns(self.root, sources, self.study, self._spelt)
        columns.add_cases(self.root, wholly_coded)
        columns.add_sets(self.root)
        self.study.date_column = columns.date_column()
        names = list(map(DistinctNames(), (self._spelt(source.name) for source in sources)))
        if len({source.name for source in sources}) < len(sources):
            self.study.remarks.append("Sources of one name are numbered (2), (3) and so on.")
        for index, (name, source) in enumerate(zip(names, sources, strict=True)):
            text, metadata = source.text, columns.metadata(index)
            facts = self.own.documents.get(guid_of(source.element)) if self.own else None
            if facts and facts.fit(text):
                document = Document(name, text, metadata, facts.date, facts.turns, facts.joins)
                self.study.finished.add(index)
            else:
                document = Document(name, text, metadata)
            self.study.documents.append(document)

    def _read_descriptions(self) -> None:
        """Of the project, and of whatever has no record of its own here."""
        described = [("Project", self.root)] + [
            (kind, element)
            for kind in ("Case", "Set")
            for element in children(self.root, f"{kind}s", kind)
        ]
        for kind, element in described:
            if (text := self._description(element)).strip():
                title = f"{kind} {self._name(element)}".strip()
                self.study.notes.append(Note(derived_guid(title, text), title, text))

    def _notes_on(self, element: Element) -> list[Note]:
        guids = targets(element, "NoteRef")
        if self.linked:
            guids += self.linked.get(guid_of(element), [])
        return [self.notes[guid][0] for guid in dict.fromkeys(guids) if guid in self.notes]

    def _memo(self, element: Element, titles_but: str = "") -> str:
        """All its notes as one text. The titles of our own say nothing."""
        texts = []
        for note in self._notes_on(element):
            self.used_notes.add(note.guid)
            says_more = not self.own and note.title != titles_but and note.title not in note.text
            texts.append(f"{note.title}\n{note.text}" if says_more else note.text)
            self.spend(len(texts[-1]))
        return _joined(texts)

    def _new_guid(self, element: Element) -> str:
        """Its own, unless it has none or another element had it first."""
        guid = guid_of(element)
        self.guid_uses[guid] += 1
        if guid and self.guid_uses[guid] == 1:
            return guid
        return derived_guid(self.study.name, guid, self.guid_uses[guid])

    def _name(self, element: Element) -> str:
        written = self._spelt(element.get("name", ""))
        return self.own.names.get(element.get("guid"), written) if self.own else written

    def _description(self, element: Element) -> str:
        return self._spelt(text_of(element, "Description"))

    def _spelt(self, written: str) -> str:
        self.spend(len(written) + 1)
        return self.own.spellings.get(written, written) if self.own else written


def _supplement(root: Element, load: Load) -> Supplement | None:
    data = load(supplement.FILE_NAME) if root.get("origin", "").startswith(_OWN_ORIGIN) else None
    try:
        return None if data is None else Supplement.model_validate(json.loads(data))
    except (ValueError, RecursionError):
        raise damaged("what RTM Explorer added to it cannot be read") from None


def _joined(texts: Iterable[str]) -> str:
    return "\n\n".join(filter(None, texts))

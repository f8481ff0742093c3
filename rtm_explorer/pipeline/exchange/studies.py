"""A project's coded work as a REFI-QDA study, and back.

What the standard has no place for travels in the study's private part: `fields` completes the
records that the file has, and `records` has the others whole.
"""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from pydantic import TypeAdapter

from rtm._core.wording import shortened
from rtm.refi import study as refi
from rtm.refi.elements import damaged
from rtm.refi.study import Study, as_guid, derived_guid
from rtm_explorer import __version__
from rtm_explorer.annotations.anchors import Finder, Stretch, finder_of
from rtm_explorer.annotations.codebook import Codebook
from rtm_explorer.annotations.codes import MAKERS, Code, Coder, Coding, Memo, Rejection
from rtm_explorer.annotations.store import Annotation, Values
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.work import KINDS, Work

ORIGIN = f"RTM Explorer {__version__}"

_FIELDS, _RECORDS = "fields", "records"
_TITLE, _IS_CODABLE = "title", "isCodable"
"""Keys of a record's `extra`."""
_OPENING_LENGTH = 40


def study_of(text: CodedText, name: str) -> Study:
    annotations, book = text.annotations, text.codebook
    study = Study(name, text.corpus.documents, codes=codes_of(book))
    study.users = {as_guid(id): shown for id, shown in text.coders.items()}
    fields: dict[str, Values] = {
        as_guid(id): {"name": coder.name, "time": coder.time}
        for id, coder in annotations.of(Coder).items()
    }
    study.private[_FIELDS] = fields
    fields |= {
        as_guid(id): {"keywords": code.keywords, "order": code.order}
        for id, code in zip(book.ids, book.codes, strict=True)
    }
    rows, pieces = text.codings, Counter[str]()
    places = zip(rows.document.tolist(), rows.start.tolist(), rows.stop.tolist(), strict=True)
    for id, place, record in zip(rows.ids, places, text.records(rows), strict=True):
        guid = derived_guid(id, pieces[id]) if pieces[id] else as_guid(id)
        pieces[id] += 1
        add_coding(study, guid, Stretch(*place), record)
    used = {coding.code for coding in study.codings}
    for code in study.codes:
        code.is_codable |= code.guid in used
    records = {
        Rejection.kind: annotations.values(Rejection),
        Coding.kind: annotations.values(Coding, text.unplaced),
        Memo.kind: {},
    }
    for id, memo in annotations.of(Memo).items():
        if note := _note(finder_of(text.corpus), id, memo, _user(study, memo.coder)):
            study.notes.append(note)
            fields[note.guid] = {"time": memo.time}
        else:
            records[Memo.kind][id] = memo.model_dump(mode="json")
    study.private[_RECORDS] = records
    return study


def add_coding(study: Study, guid: str, place: Stretch, record: Coding) -> None:
    """Its passage's title tells other programs what made it, unless a person did."""
    title = record.extra.get(_TITLE, "")
    if not title and record.made_by not in ("person", "import"):
        passage = study.documents[place.document].text[place.start : place.stop]
        opening = shortened(" ".join(passage[: 5 * _OPENING_LENGTH].split()), _OPENING_LENGTH)
        title = f"{opening} [{MAKERS[record.made_by]}]"
    made = as_guid(record.code), _user(study, record.coder), record.time
    study.codings.append(refi.Coding(guid, *place, *made, record.memo, title))
    study.private[_FIELDS][guid] = record.model_dump(include={"made_by", "detail", "time", "extra"})


def codes_of(book: Codebook) -> list[refi.Code]:
    return [
        refi.Code(
            as_guid(id),
            code.name,
            "" if parent is None else as_guid(book.ids[parent]),
            colour,
            code.definition,
            code.memo,
            _IS_CODABLE not in code.extra,
        )
        for id, code, parent, colour in zip(
            book.ids, book.codes, book.parents, book.colours, strict=True
        )
    ]


def work_in(study: Study, file: str) -> Work:
    work = Work(file, left_out=+study.left_out)
    try:
        fields = TypeAdapter(dict[str, Values]).validate_python(study.private.get(_FIELDS, {}))
        for id, kind, values in _records(study, file):
            work.add(id, kind(**values | fields.get(id, {})))
        whole = TypeAdapter(dict[str, dict[str, Values]])
        for name, records in whole.validate_python(study.private.get(_RECORDS, {})).items():
            for id, values in records.items():
                work.add(id, KINDS[name](**values))
    except (ValueError, KeyError):
        raise damaged("what RTM Explorer added to it cannot be read") from None
    return work


def _user(study: Study, coder: str) -> str:
    """A file may name only the users that it lists."""
    return as_guid(coder) if as_guid(coder) in study.users else ""


def _note(finder: Finder, id: str, memo: Memo, user: str) -> refi.Note | None:
    """None if its text is no longer in the project."""
    note = refi.Note(as_guid(id), memo.title, memo.text, user, memo.time)
    if memo.span is None:
        return note
    if not memo.span.length and (position := finder.locate(memo.span.anchor)):
        note.document = position.document
    elif stretches := finder.stretches(memo.span):
        note.document, note.start, note.stop = stretches[0]
    return None if note.document is None else note


def _records(study: Study, file: str) -> Iterator[tuple[str, type[Annotation], dict[str, Any]]]:
    finder, users = Finder(study.documents, range(len(study.documents))), dict(study.users)
    unnamed = "" if study.private else derived_guid("coder of", file)
    for coding in study.codings:
        if user := coding.user or unnamed:
            users.setdefault(user, "" if coding.user else PurePath(file).stem)
    now = time.time()
    for number, (id, name) in enumerate(users.items()):
        yield id, Coder, {"name": name, "time": now + number / 1000}
    for order, code in enumerate(study.codes, 1):
        yield (
            code.guid,
            Code,
            {
                "name": code.name,
                "parent": code.parent,
                "colour": code.colour,
                "definition": code.definition,
                "memo": code.memo,
                "order": order,
                "extra": {} if code.is_codable else {_IS_CODABLE: "false"},
            },
        )
    for coding in study.codings:
        yield (
            coding.guid,
            Coding,
            {
                "span": finder.span(coding.document, coding.start, coding.stop),
                "code": coding.code,
                "coder": coding.user or unnamed,
                "made_by": "import",
                "detail": file,
                "memo": coding.memo,
                "time": coding.time,
                "extra": {_TITLE: coding.title} if coding.title else {},
            },
        )
    for note in study.notes:
        span = None if note.document is None else finder.span(note.document, note.start, note.stop)
        written = {"title": note.title, "text": note.text, "coder": note.user, "time": note.time}
        yield note.guid, Memo, {"span": span, **written}

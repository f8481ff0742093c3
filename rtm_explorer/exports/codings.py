"""A project's codings, as a table and as a REFI-QDA project."""

import re
from collections.abc import Iterator

import pandas as pd

from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.executors import connect
from rtm.explore.documents import describe_documents
from rtm.explore.quoting import speakers_within
from rtm.refi import study as refi
from rtm.refi.study import Study, derived_guid
from rtm.refi.writing import write_project
from rtm_explorer.annotations.anchors import Stretch
from rtm_explorer.annotations.boundaries import Boundary
from rtm_explorer.annotations.codes import MAKERS, Coding, own_coder
from rtm_explorer.features.changes.collection import collection
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.corrections import corrections_of
from rtm_explorer.pipeline.exchange.studies import ORIGIN, add_coding, study_of
from rtm_explorer.pipeline.items import trimmed

_WIDE = re.compile("[\U00010000-\U0010ffff]")
_SEGMENT_LABELS = refi.Code(
    derived_guid("segment labels"),
    "Segment labels",
    definition="The labels that segments were given on RTM Explorer's Changes page.",
)


def codings_table(analysis: Analysis) -> pd.DataFrame:
    """`text` is the document's `text[start:end]`."""
    text = CodedText.of(analysis)
    rows, book, records = text.codings, text.codebook, text.records(text.codings)
    documents = [text.corpus.documents[index] for index in rows.document.tolist()]
    spans = list(zip(documents, rows.start.tolist(), rows.stop.tolist(), strict=True))
    seconds = pd.Series([int(record.time) or None for record in records], dtype="Int64")
    columns = {
        "code": [book.names[code] for code in rows.code],
        "path": [book.paths[code] for code in rows.code],
        "start": rows.start,
        "end": rows.stop,
        "speakers": [speakers_within(*span) for span in spans],
        "text": [document.text[start:stop] for document, start, stop in spans],
        "memo": [record.memo for record in records],
        "coder": [text.coders.get(record.coder, "") for record in records],
        "made_by": [MAKERS[record.made_by] for record in records],
        "detail": [record.detail for record in records],
        "time": pd.to_datetime(seconds, unit="s").dt.strftime("%Y-%m-%dT%H:%M:%SZ"),
    }
    if not any(document.turns for document in text.corpus.documents):
        del columns["speakers"]
    return describe_documents(text.corpus, rows.document, pd.DataFrame(columns))


def refi_project(analysis: Analysis, as_nvivo: bool = False) -> bytes:
    text = CodedText.of(analysis)
    study = study_of(text, analysis.project.name)
    coder = own_coder(text.annotations)
    _add_segments(study, list(_written_segments(analysis)), coder if coder in study.users else "")
    return write_project(study, ORIGIN, as_nvivo)


@remembered
def has_wide_characters(corpus: Corpus) -> bool:
    """Whether the text has any that NVivo counts as two, as most emoji are."""
    texts = (document.text for document in corpus.documents)
    return any(not text.isascii() and _WIDE.search(text) for text in texts)


def _written_segments(analysis: Analysis) -> Iterator[tuple[Stretch, Boundary]]:
    """Those with a label or a note."""
    corrected = corrections_of(analysis).documents.values()
    if not any(each.boundary.is_written_on for one in corrected for each in one.own.values()):
        return
    compute(analysis, [steps.SEGMENTS], connect(), lambda doing, done: None)
    found, corpus = collection(analysis), analysis.corpus
    starts = [*found.starts(), 0]
    for number, cut in sorted(found.cuts.items()):
        if cut.record and cut.record.boundary.is_written_on:
            index = int(found.documents[number])
            stop = starts[number + 1] or len(corpus.documents[index].text)
            whole = Stretch(index, starts[number], stop)
            yield trimmed(corpus, whole), cut.record.boundary


def _add_segments(study: Study, segments: list[tuple[Stretch, Boundary]], coder: str) -> None:
    """A label becomes a code, and a note with no label a memo on the passage."""
    known = {code.guid for code in study.codes} | {note.guid for note in study.notes}
    known |= {coding.guid for coding in study.codings}
    for stretch, boundary in segments:
        label = " ".join(boundary.label.split())
        guid = derived_guid("segment", study.documents[stretch.document].id, *stretch[1:], label)
        if guid in known:
            continue
        if not label:
            study.notes.append(refi.Note(guid, "", boundary.note, coder, 0, *stretch))
            continue
        own = refi.Code(derived_guid("segment label", label), label, _SEGMENT_LABELS.guid)
        study.codes += [code for code in (_SEGMENT_LABELS, own) if code.guid not in known]
        known |= {_SEGMENT_LABELS.guid, own.guid}
        record = Coding(code=own.guid, coder=coder, made_by="segment", memo=boundary.note)
        add_coding(study, guid, stretch, record)

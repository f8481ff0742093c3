"""What a view of the text needs for coding in it. `browser/coding.js` is the other end."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import islice, pairwise
from typing import Any

import numpy as np

from rtm.corpus import Corpus
from rtm.explore import marking
from rtm.explore.covers import Cover, positions
from rtm.explore.quoting import speaker_labels
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Stretch, finder_of
from rtm_explorer.annotations.codes import MAKERS, Coding
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText

Json = dict[str, Any]

_SPARE_COLOURS = 4
_LAST_TIME = 253_000_000_000
"""In the year 9987. Another program's file may give any."""


def payload(text: CodedText, shown: Iterable[Stretch]) -> Json:
    """The codebook, and the codings that reach into the text on show."""
    book, every = text.codebook, text.codings
    cover = Cover.of(*np.array(list(shown), np.int64).reshape(-1, 3).T)
    ends = (positions(every.document, offsets) for offsets in (every.start, every.stop))
    rows = every[cover.overlaps(*ends) > 0]
    own = codes.own_coder(text.annotations)
    places = np.column_stack([rows.document, rows.start, rows.stop]).tolist()
    return {
        "project": text.annotations.project.id,
        "codes": [
            {
                "id": book.ids[code],
                "name": book.names[code],
                "label": book.labels[code],
                "path": book.paths[code],
                "depth": book.depths[code],
                "colour": book.colours[code],
                "definition": book.codes[code].definition,
                "count": count,
            }
            for code, count in enumerate(text.counts.tolist())
        ],
        "spareColours": list(islice(book.unused_colours(), _SPARE_COLOURS)),
        "codings": [
            Stretch(*where)._asdict()
            | {
                "id": id,
                "code": record.code,
                "memo": record.memo,
                "about": about(text, record),
                "other": "" if record.coder == own else _other_coder(text, record),
            }
            for id, where, record in zip(rows.ids, places, text.records(rows), strict=True)
        ],
        "lastStep": codes.last_step(text.annotations),
    }


def of_stretch(analysis: Analysis, shown: Stretch) -> Json:
    """For a view of one stretch of the project's text, which is its `place`."""
    return payload(CodedText.on_show(analysis), [shown]) | {"place": place(analysis.corpus, shown)}


def of_tokens(analysis: Analysis, shown: marking.Stretch) -> Json:
    return of_stretch(analysis, Stretch(shown.document, shown.start, shown.end))


def of_segments(analysis: Analysis, shown: marking.Stretch, starts: Sequence[int]) -> Json | None:
    """With the `offsets` between a document's segments. None for text that is not the project's."""
    if shown.corpus is not analysis.corpus:
        return None
    length = len(shown.corpus.documents[shown.document].text)
    return of_tokens(analysis, shown) | {"offsets": [*starts, length]}


def place(corpus: Corpus, stretch: Stretch) -> Json:
    """An edit names its document as an anchor does, since it may arrive after the text changed."""
    name, digest = corpus.documents[stretch.document].id, finder_of(corpus).digest(stretch.document)
    return stretch._asdict() | {"name": name, "digest": digest}


def about(text: CodedText, coding: Coding) -> str:
    """Who or what made it, and when."""
    made = MAKERS[coding.made_by] + f" ({coding.detail})" * bool(coding.detail)
    day = date.fromtimestamp(coding.time).isoformat() if 0 < coding.time < _LAST_TIME else ""
    return " · ".join(filter(None, [text.coders.get(coding.coder), made, day]))


def blocks(corpus: Corpus, shown: Sequence[tuple[Stretch, Stretch]]) -> list[list[Json]]:
    """For each (whole, focus), the whole's text in parts, with the speakers that it omits."""
    speakers = {
        document: {
            int(corpus.token_start[token]): label
            for token, label in speaker_labels(corpus, document).items()
        }
        for document in {whole.document for whole, _ in shown}
    }
    found = []
    for (document, start, stop), focus in shown:
        text, labels = corpus.documents[document].text, speakers[document]
        cuts = {start, stop, focus.start, focus.stop, *(at for at in labels if start < at < stop)}
        found.append(
            [
                {
                    "text": text[begin:end],
                    "speaker": labels.get(begin, ""),
                    "isContext": not focus.start <= begin < focus.stop,
                }
                for begin, end in pairwise(sorted(cuts))
            ]
        )
    return found


def _other_coder(text: CodedText, coding: Coding) -> str:
    """A name on every coding would be noise while there is only one."""
    return text.coders.get(coding.coder, "") if len(text.coders) > 1 else ""

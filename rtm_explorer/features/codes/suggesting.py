"""The uncoded items that are likeliest to deserve a code, and how such suggestions have done."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Ints, distinct
from rtm._core.wording import listed, percent, plural, shortened
from rtm.explore.covers import Cover
from rtm.explore.suggesting import Evidence, Suggester, Suggestion
from rtm.meaning.catalogue import EncoderId
from rtm.topics.keywords import look_up, quoted
from rtm_explorer.pipeline.coding import CodedText, Codings
from rtm_explorer.pipeline.items import Items

METHODS = {"words": "by words", "meaning": "by meaning"}

_BY_ENCODER = "meaning: "
_QUOTED_LENGTH = 110
_FEW_JUDGED = 20


class Offer(NamedTuple):
    item: int
    reason: str


class Record(NamedTuple):
    """Of the suggestions that people have judged."""

    accepted: int
    rejected: int

    @classmethod
    def of(cls, text: CodedText, code: int | None = None, method: str | None = None) -> Record:
        counts, wanted = [], (method,) if method else tuple(METHODS)
        for rows in _judged(text):
            rows = rows if code is None else rows.with_code([code])
            counts.append(sum(detail.startswith(wanted) for detail in rows.details))
        return cls(*counts)

    @property
    def judged(self) -> int:
        return self.accepted + self.rejected

    def __str__(self) -> str:
        share = percent(self.accepted / self.judged) if self.judged >= _FEW_JUDGED else ""
        return f"{self.accepted:,} of {self.judged:,} accepted" + f" ({share})" * bool(share)


def detail_of(encoder: EncoderId | None) -> str:
    """How a suggestion was made, as its coding or rejection records it."""
    return f"{_BY_ENCODER}{encoder}" if encoder else "words"


def encoders_used(text: CodedText) -> list[str]:
    """Behind the suggestions that have been judged, each with its revision."""
    details = {detail for rows in _judged(text) for detail in rows.details}
    return sorted(d.removeprefix(_BY_ENCODER) for d in details if d.startswith(_BY_ENCODER))


def evidence(text: CodedText, items: Items, code: int) -> Evidence:
    """A code with no example and no topic starts from the words of its name and definition."""
    own = text.codebook.codes[code]
    accepted = _touched(items, text.cover([code]))
    rejected = np.setdiff1d(_touched(items, text.rejections.with_code([code]).cover()), accepted)
    typed = own.keywords or [own.name, own.definition] * (not len(accepted))
    words = look_up(text.corpus, [each for each in typed if each.strip()]).ids
    return Evidence(accepted, rejected, [text.corpus.vocabulary[word] for word in words])


def offers(
    text: CodedText, items: Items, suggester: Suggester, code: int, n: int, among: Bools | None
) -> list[Offer]:
    book, own = text.codebook, evidence(text, items, code)
    unrelated = [
        other
        for other in distinct(text.codings.code).tolist()
        if other not in book.family(code) and code not in book.family(other)
    ]
    others = [Evidence(_touched(items, text.codings.with_code([c]).cover())) for c in unrelated]
    return [
        Offer(each.unit, _reason(items, each, own))
        for each in suggester.suggest(own, others, n, among)
    ]


def basis(own: Evidence, unit: str) -> str:
    """What the suggestions rest on, in words."""
    parts = [plural(len(own.accepted), f"coded {unit}")] * bool(len(own.accepted))
    parts += [f"{len(own.rejected):,} rejected"] * bool(len(own.rejected))
    parts += [f"the words {quoted(own.keywords)}"] * bool(own.keywords)
    return f"From {listed(parts)}."


def record_sentences(text: CodedText, code: int) -> list[str]:
    whole = Record.of(text)
    if not whole.judged:
        return ["No suggestion has been judged yet, so how good they are on this text is unknown."]
    own = Record.of(text, code)
    by_method = {label: Record.of(text, method=method) for method, label in METHODS.items()}
    used = [f"{label}, {record}" for label, record in by_method.items() if record.judged]
    return [
        f"This code: {own if own.judged else 'none judged yet'}.",
        f"All codes: {'; '.join(used) or whole}.",
        "The likeliest come first, so later ones do worse. This does not say how many are missed.",
    ]


def _judged(text: CodedText) -> tuple[Codings, Codings]:
    return text.codings.made_by("suggestion").distinct(), text.rejections.distinct()


def _touched(items: Items, cover: Cover) -> Ints:
    return distinct(items.cover.pairs(cover.starts, cover.stops)[1])


def _reason(items: Items, suggestion: Suggestion, own: Evidence) -> str:
    parts = []
    if suggestion.words:
        source = "what you coded" if len(own.accepted) else "the code's words"
        parts.append(f"Shares {quoted(suggestion.words)} with {source}.")
    if suggestion.nearest is not None:
        document, start, stop = items.stretch(suggestion.nearest)
        example = " ".join(items.corpus.documents[document].text[start:stop].split())
        parts.append(f"Most like: “{shortened(example, _QUOTED_LENGTH)}”")
    return " ".join(parts) or f"It is like other {items.unit}s that are like this code."

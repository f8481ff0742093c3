"""Documents and passages as the rows of a table."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints, largest
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.estimates import span_shares
from rtm.explore.groups import columns
from rtm.explore.quoting import cut_before
from rtm.explore.styles import Names, TopicStyle, require_model, styles_of
from rtm.topics import TopicModel


def describe_documents(corpus: Corpus, documents: Ints, table: pd.DataFrame) -> pd.DataFrame:
    """`table`, led by the id, date and metadata of the document that each row is about."""
    lead = _descriptions(corpus).take(documents).reset_index(drop=True)
    taken, names = set(table.columns), []
    for name in lead.columns:
        while name in taken:
            name += " (metadata)"
        taken.add(name)
        names.append(name)
    return pd.concat([lead.set_axis(names, axis=1), table], axis=1)


def document_shares(model: TopicModel, names: Names = None) -> pd.DataFrame:
    """A row for each document: the share of its modelled words in each topic, if it has any.

    A topic's column is its number, or its name if `names` are given.
    """
    headings = _headings(model, names)
    corpus = model.corpus_
    counts = {"words": np.diff(corpus.document_starts)}
    table = _with_shares(counts, *span_shares(model, corpus.document_starts), headings)
    return describe_documents(corpus, np.arange(len(corpus)), table)


def passage_shares(model: TopicModel, names: Names = None) -> pd.DataFrame:
    """As `document_shares`, for each passage, with its text and offsets."""
    headings = _headings(model, names)
    corpus = model.corpus_
    documents, starts = corpus.passage_document, corpus.passage_starts
    begins = np.array(
        [
            cut_before(corpus, d, t)
            for d, t in zip(documents.tolist(), starts.tolist(), strict=False)
        ]
    )
    ends = np.append(begins[1:], 0)
    ends[corpus.document_passages[1:] - 1] = [len(d.text) for d in corpus.documents]
    spans = zip(documents.tolist(), begins.tolist(), ends.tolist(), strict=True)
    own = {
        "passage": np.arange(len(documents)) - corpus.document_passages[documents] + 1,
        "start": begins,
        "end": ends,
        "text": [corpus.documents[index].text[begin:end] for index, begin, end in spans],
        "words": np.diff(starts),
    }
    table = _with_shares(own, *span_shares(model, starts), headings)
    return describe_documents(corpus, documents, table)


@remembered
def date_order(corpus: Corpus) -> Ints:
    """Each document's rank by date, with the undated last."""
    dates = np.array([document.date or "~" for document in corpus.documents])
    return np.argsort(np.argsort(dates, kind="stable"))


def similar_documents(model: TopicModel, document: int, n: int = 5) -> pd.DataFrame:
    """The documents whose topic shares overlap most with this one's, indexed by their place."""
    require_model(model)
    shares, _ = span_shares(model, model.corpus_.document_starts)
    if document not in range(len(shares)):
        raise InputError(
            f"There is no document {document!r}: they count from 0 to {len(shares) - 1}."
        )
    overlap = np.minimum(shares, shares[document]).sum(axis=1)
    overlap[document] = 0
    best = largest(overlap, n)
    best = best[overlap[best] > 0]
    names = [model.corpus_.documents[other].id for other in best]
    return pd.DataFrame({"document": names, "overlap": overlap[best].astype(float)}, index=best)


@remembered
def _descriptions(corpus: Corpus) -> pd.DataFrame:
    documents = corpus.documents
    named: list[tuple[str, list[str | None]]] = [("document", [d.id for d in documents])]
    if any(d.date for d in documents):
        named.append(("date", [d.date for d in documents]))
    for name in columns(corpus):
        values = [d.metadata.get(name) for d in documents]
        if (name, values) not in named:
            named.append((name, values))
    return pd.concat([pd.Series(v, name=name, dtype="str") for name, v in named], axis=1)


def _headings(model: TopicModel, names: Names) -> list[str] | list[int]:
    styles = styles_of(model, names)
    if names is None:
        return list(styles)
    is_styled = any(isinstance(name, TopicStyle) for name in names)
    return [style.label if is_styled else style.name for style in styles.values()]


def _with_shares(
    own: Mapping[str, object], shares: np.ndarray, words: Ints, headings: list[str] | list[int]
) -> pd.DataFrame:
    known = words > 0
    main = pd.array(headings, "str" if isinstance(headings[0], str) else "Int64").take(
        np.where(known, shares.argmax(axis=1), -1), allow_fill=True
    )
    lead = pd.DataFrame({**own, "modelled words": words, "main topic": main})
    values = np.where(known[:, None], shares, np.nan).astype(np.float32)
    return pd.concat([lead, pd.DataFrame(values, columns=headings)], axis=1)

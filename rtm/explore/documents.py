"""Documents and passages as the rows of a table."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.explore.estimates import document_words, passage_words
from rtm.explore.groups import columns
from rtm.explore.quoting import cut_before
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


def share_table(model: TopicModel, labels: Sequence[str]) -> pd.DataFrame:
    """Each document's topic shares. A document with no modelled word has none."""
    corpus = model.corpus_
    counts = {"words": np.diff(corpus.document_starts)}
    table = _with_shares(counts, model.doc_topic_, document_words(model), labels)
    return describe_documents(corpus, np.arange(len(corpus)), table)


def passage_table(model: TopicModel, labels: Sequence[str]) -> pd.DataFrame:
    """Each passage's text, offsets and topic shares."""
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
    table = _with_shares(own, model.passage_topic_, passage_words(model), labels)
    return describe_documents(corpus, documents, table)


@remembered
def date_order(corpus: Corpus) -> Ints:
    """Each document's rank by date, with the undated last."""
    dates = np.array([document.date or "~" for document in corpus.documents])
    return np.argsort(np.argsort(dates, kind="stable"))


def similar_documents(model: TopicModel, document: int, n: int = 5) -> pd.DataFrame:
    """The documents whose topic shares overlap most with this one's, indexed by their place."""
    shares = model.doc_topic_
    overlap = np.minimum(shares, shares[document]).sum(axis=1) * (document_words(model) > 0)
    overlap[document] = 0
    best = np.argsort(-overlap, kind="stable")[:n]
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


def _with_shares(
    own: Mapping[str, object], shares: np.ndarray, words: Ints, labels: Sequence[str]
) -> pd.DataFrame:
    known = words > 0
    main = pd.array(labels, "str").take(np.where(known, shares.argmax(axis=1), -1), allow_fill=True)
    lead = pd.DataFrame({**own, "modelled words": words, "main topic": main})
    values = np.where(known[:, None], shares, np.nan).astype(np.float32)
    return pd.concat([lead, pd.DataFrame(values, columns=list(labels))], axis=1)

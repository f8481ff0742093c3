"""Search by meaning: the passages about a question, or like a passage, whatever their wording.

Unlike exact search, it counts nothing. It puts every passage in order, so the first few are the
closest that the text has, even where the text never comes near the subject.
"""

import warnings
from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np
import pandas as pd

from rtm._core.arrays import Ints
from rtm.corpus import Corpus, require_corpus
from rtm.errors import InputError
from rtm.explore.citing import checked_columns, details
from rtm.explore.documents import describe_documents
from rtm.explore.excerpts import NO_TOPIC, Excerpt
from rtm.explore.marking import Piece, Stretch
from rtm.explore.meaning_ranking import Ranking, by_likeness, by_question, by_words, cuts_of
from rtm.explore.quoting import changes_of_speaker, sentence_edges, speaker_label, turn_at
from rtm.explore.rates import corpus_of
from rtm.explore.search_tables import Text, require_counts
from rtm.meaning import DownloadError, Meaning
from rtm.progress import Progress, silent

CLOSEST = 0
"""The mark of the part of a passage that is closest to what was asked."""

Documents = int | str | Sequence[int | str] | None


def search_by_meaning(
    text: Text,
    question: str,
    n: int = 10,
    *,
    meaning: Meaning = True,
    within: Documents = None,
    cite: str | Sequence[str] | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The `n` passages most about a question, best first, each with its offsets and quotation.

    `within` keeps to some documents, by index or id. `cite` names the columns that are cited.
    With `meaning=False`, or if the model cannot be downloaded, the question's words alone decide.
    """
    corpus = _checked(text, n)
    columns = checked_columns(corpus, cite)
    if not isinstance(question, str) or not question.strip():
        raise InputError("The question is empty. Give a question, a sentence or a few words.")
    documents = _indices(corpus, within)
    if meaning is not False:
        try:
            ranking = by_question(corpus, question.strip(), meaning, documents, progress)
            return ranked_table(corpus, ranking, n, columns)
        except DownloadError as error:
            warnings.warn(f"{error} Words alone were used.", stacklevel=2)
    return ranked_table(corpus, by_words(corpus, question, documents), n, columns)


def more_like_this(
    text: Text,
    document: int | str,
    start: int = 0,
    end: int | None = None,
    n: int = 10,
    *,
    meaning: Meaning = True,
    within: Documents = None,
    cite: str | Sequence[str] | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """The `n` other passages most like a document, or like its characters `start:end`."""
    corpus = _checked(text, n)
    columns, index = checked_columns(corpus, cite), _index(corpus, document)
    own = corpus.tokens_of(index)
    first = own.start + int(np.searchsorted(corpus.token_end[own], start, "right"))
    stop = own.start + int(np.searchsorted(corpus.token_start[own], np.inf if end is None else end))
    if first >= stop:
        raise InputError(f"That part of “{corpus.documents[index].id}” has no words.")
    ranking = by_likeness(corpus, first, stop, meaning, _indices(corpus, within), progress)
    return ranked_table(corpus, ranking, n, columns)


def ranked_table(corpus: Corpus, ranking: Ranking, n: int, columns: Sequence[str]) -> pd.DataFrame:
    found = ranked_excerpts(corpus, ranking, n, columns)
    stretches = [Stretch(corpus, each.document, each.first, each.stop) for each in found]
    table = pd.DataFrame(
        {
            "rank": np.arange(1, len(found) + 1),
            "out of": len(ranking.passages),
            "score": ranking.scores[:n].astype(float),
            "start": np.array([stretch.start for stretch in stretches], np.int64),
            "end": np.array([stretch.end for stretch in stretches], np.int64),
            "text": pd.Series([each.text for each in found], dtype="str"),
            "quotation": pd.Series([each.quotation for each in found], dtype="str"),
        }
    )
    return describe_documents(corpus, np.array([each.document for each in found], np.int64), table)


def ranked_excerpts(
    corpus: Corpus, ranking: Ranking, n: int, columns: Sequence[str]
) -> list[Excerpt]:
    """The best `n`. In a passage of several windows, the closest is marked."""
    cuts, found = cuts_of(corpus), []
    for passage in ranking.passages[:n].tolist():
        low, high = cuts.passage_windows[passage : passage + 2]
        best = low + int(ranking.window_scores[low:high].argmax())
        closest = range(*cuts.windows[best : best + 2]) if high - low > 1 else range(0)
        first, stop = cuts.passages[passage : passage + 2].tolist()
        found.append(excerpt_of(corpus, first, stop, columns, closest))
    return found


def excerpt_of(
    corpus: Corpus, first: int, stop: int, columns: Sequence[str], closest: range = range(0)
) -> Excerpt:
    """One speaker is cited. Several are each named where they begin to speak."""
    index = corpus.document_of(first)
    document, whole = corpus.documents[index], Stretch(corpus, index, first, stop)
    offset = int(corpus.token_start[first])
    has_several = bool((changes_of_speaker(corpus, first, stop) > first).any())
    speakers = dict(whole.speakers) if has_several else {}
    if has_several and (turn := turn_at(document, offset)) and turn.start <= whole.start:
        speakers[first] = speaker_label(turn)
    pieces = []
    marked = (closest.start, closest.stop) if closest else ()
    for start, end in pairwise(sorted({first, stop, *speakers, *marked})):
        part = Stretch(corpus, index, start, end)
        if speakers.get(start):
            pieces.append(Piece(f"{speakers[start]}: ", NO_TOPIC))
        mark = CLOSEST if start in closest else NO_TOPIC
        pieces.append(Piece(document.text[part.start : part.end], mark))
    edges = sentence_edges(corpus, index, first, stop)
    cited = details(document, columns, None if has_several else offset)
    return Excerpt(
        index, first, stop, document.id, cited, 1.0, pieces, first not in edges, stop not in edges
    )


def _checked(text: Text, n: int) -> Corpus:
    corpus = corpus_of(text)
    require_corpus(corpus, "A search")
    require_counts(n=n)
    return corpus


def _indices(corpus: Corpus, documents: Documents) -> Ints | None:
    if documents is None:
        return None
    listed = [documents] if isinstance(documents, str | Integral | int) else documents
    return np.array([_index(corpus, document) for document in listed], np.int64)


def _index(corpus: Corpus, document: int | str) -> int:
    if isinstance(document, Integral) and 0 <= int(document) < len(corpus):
        return int(document)
    for index, each in enumerate(corpus.documents):
        if each.id == document:
            return index
    raise InputError(f"There is no document {document!r}.")

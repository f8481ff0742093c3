"""Which of a project's vectors stay when one of its files goes.

A vector gives away much of its text, and its key does not say where that came from. So only those
of a part of the remaining text stay. A cut that is missing here costs a second encoding, no more.
"""

from collections.abc import Iterator
from contextlib import suppress

from filters.segmentation.places import find_places, has_words
from filters.segmentation.vectors import spoken_spans
from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.explore.meaning_ranking import cuts_of
from rtm.meaning import EncoderId, identify
from rtm.meaning.catalogue import OFFERS
from rtm.meaning.encoding import vector_keys
from rtm.meaning.spans import passage_texts, span_texts
from rtm.topics.meanings import Sentences
from rtm_explorer.pipeline import meaning
from rtm_explorer.pipeline.items import items_of, units_for
from rtm_explorer.storage.project import VECTORS, Project
from rtm_explorer.storage.vectors import ProjectVectors


def forget_other_text(project: Project, corpus: Corpus) -> None:
    if VECTORS not in project.holdings().values():
        return
    texts = set(passage_texts(corpus))
    for starts, stops in _cuts(corpus):
        texts.update(span_texts(corpus, starts, stops))
    keys = {key for model in _models(project, corpus) for key in vector_keys(model, texts)}
    ProjectVectors(project).keep_only(keys)


def _cuts(corpus: Corpus) -> Iterator[tuple[Ints, Ints]]:
    """The runs of tokens that search, topics, segments and suggestions encode."""
    windows = cuts_of(corpus).windows
    yield windows[:-1], windows[1:]
    yield Sentences.of(corpus)[:2]
    if has_words(corpus):
        yield spoken_spans(corpus, find_places(corpus, 0, corpus.n_tokens))
    for unit in units_for(corpus):
        items = items_of(corpus, unit)
        yield items.firsts, items.stops


def _models(project: Project, corpus: Corpus) -> set[EncoderId]:
    models = {offer.model for offer in OFFERS.values()}
    if choice := meaning.chosen(project):
        with suppress(InputError), meaning.viewing(project):  # Its folder may have gone.
            models.add(identify(choice, corpus))
    return models

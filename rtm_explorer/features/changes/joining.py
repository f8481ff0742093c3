"""Two texts made into one, so that a change of subject has a known place."""

from rtm._core.memo import remembered
from rtm.corpus import Corpus
from rtm.document import Document
from rtm_explorer.storage.project import Project

TEXTS = "changes_texts"
"""The name of the place that holds the two."""


def joined(first: str, second: str) -> Document:
    """The join looks like the texts' other breaks, so that no method can find it by its layout."""
    first, second = first.strip(), second.strip()
    glue = next((end for end in ("\n\n", "\n") if end in first or end in second), " ")
    return Document("joined", first + glue + second, joins=(len(first + glue),))


@remembered
def joined_corpus(corpus: Corpus, first: str, second: str) -> Corpus:
    """The joined texts, prepared like `corpus`."""
    return corpus.encode([joined(first, second)])


def stored_join(project: Project, corpus: Corpus) -> Corpus | None:
    match project.get(f"place/{TEXTS}"):
        case [str(first), str(second)]:
            return joined_corpus(corpus, first, second)
    return None

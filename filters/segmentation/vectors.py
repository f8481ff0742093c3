"""What each sentence means, as an encoder's vector."""

import numpy as np

from filters.gaussian import Gaussian
from filters.segmentation.speaker_labels import after_labels
from filters.segmentation.stems import Stems
from rtm import meaning as encoders
from rtm._core.arrays import Floats, Ints
from rtm.corpus import Corpus
from rtm.meaning import Meaning
from rtm.progress import Progress, silent


def sentence_vectors(
    corpus: Corpus, starts: Ints, meaning: Meaning, progress: Progress = silent
) -> Floats:
    """For all the sentences of some documents, by their first tokens. Labels are not read."""
    return encoders.encode_spans(corpus, *spoken_spans(corpus, starts), meaning, progress=progress)


def spoken_spans(corpus: Corpus, starts: Ints) -> tuple[Ints, Ints]:
    """The tokens of each of these sentences, without the speaker's name or time before it."""
    stops = np.append(starts[1:], corpus.tokens_of(int(corpus.document_of(starts[-1]))).stop)
    return np.minimum(after_labels(corpus, starts), stops - 1), stops


def gaussian_of(stems: Stems, starts: Ints, stop: int, vectors: Floats) -> Gaussian:
    """The context over the vectors of these sentences of one document, which end at `stop`."""
    words = stems.telling(starts[0], stop).searchsorted(np.append(starts, stop))
    return Gaussian.of(vectors, np.diff(words))

"""Do topics that three keywords define match people's labels?"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

import rtm
from benchmarks.data import records
from benchmarks.harness import Options, print_table
from rtm.errors import InputError

_CLASSES, _KEYWORDS, _FREE_TOPICS = 4, 3, 2


def report(options: Options) -> None:
    header = ("Data", "Texts", "LDA", "RTM", f"LDA with {_FREE_TOPICS} free topics")
    title = f"Main topics that match the label, in each set's {_CLASSES} largest classes"
    print_table(title, header, _rows(options))


def _rows(options: Options) -> Iterator[tuple[str | int, ...]]:
    """Keywords come from every fifth text, and the others are modelled and scored."""
    if options.data is None:
        raise InputError("This needs --data, with labelled-NAME.jsonl.gz files.")
    for path in sorted(options.data.glob("labelled-*.jsonl.gz")):
        name = path.name.removesuffix(".jsonl.gz")
        found = records(options.data, name)
        labels = [label for label, _ in Counter(r["label"] for r in found).most_common(_CLASSES)]
        found = [record for record in found if record["label"] in labels]
        corpus = rtm.prepare([record["text"] for record in found])
        classes = np.array([labels.index(record["label"]) for record in found])
        is_read = np.arange(len(found)) % 5 == 0
        keywords = dict(
            zip(labels, _keywords(corpus.select(is_read), classes[is_read]), strict=True)
        )
        rest = corpus.select(~is_read)
        models = (
            rtm.LDA(_CLASSES, keywords=keywords).fit(rest),
            rtm.RTM(_CLASSES, keywords=keywords).fit(rtm.repair(rest)),
            rtm.LDA(_CLASSES + _FREE_TOPICS, keywords=keywords).fit(rest),
        )
        matches = (model.doc_topic_.argmax(axis=1) == classes[~is_read] for model in models)
        yield name, len(rest), *(f"{match.mean():.0%}" for match in matches)


def _keywords(corpus: rtm.Corpus, classes: np.ndarray) -> list[list[str]]:
    """For each class, the words that it uses most beyond all the other classes together."""
    words, _, _, starts = corpus.content
    counts = np.zeros((_CLASSES, len(corpus.vocabulary)))
    np.add.at(counts, (np.repeat(classes, np.diff(starts)), words), 1)
    best = np.argsort(counts.sum(axis=0) - 2 * counts, axis=1, kind="stable")[:, :_KEYWORDS]
    return [[corpus.vocabulary[word] for word in row] for row in best]

import numpy as np

import rtm


def fitted(model, corpus, **options):
    return model.fit(rtm.repair(corpus) if isinstance(model, rtm.RTM) else corpus, **options)


def cosines(one, other):
    """(one's topics, other's), over all the words of both."""
    words = sorted({*one.corpus_.vocabulary, *other.corpus_.vocabulary})
    tables = []
    for model in one, other:
        table = np.zeros((model.n_topics_, len(words)))
        table[:, np.searchsorted(words, model.corpus_.vocabulary)] = model.topic_word_
        tables.append(table / np.linalg.norm(table, axis=1, keepdims=True))
    return tables[0] @ tables[1].T

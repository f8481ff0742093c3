"""Re-Pair as it is defined: recount every pair at every step."""

from itertools import pairwise


def replace(text, pair, symbol):
    """Left to right, so `a a a` becomes `X a`."""
    result, at = [], 0
    while at < len(text):
        found = tuple(text[at : at + 2]) == pair
        result.append(symbol if found else text[at])
        at += 2 if found else 1
    return result


def count(texts, pair):
    return sum(len(text) - len(replace(text, pair, None)) for text in texts)


def repair(texts, n_words, min_count):
    """The compressed texts and, for each step, all frequent (left, right, count), best first.

    No pair crosses from one text to the next.
    """
    births, rankings = {}, []
    while True:
        present = [pair for text in texts for pair in pairwise(text)]
        for pair in present:
            births.setdefault(pair, len(births))
        counts = {pair: count(texts, pair) for pair in set(present)}
        frequent = [pair for pair in counts if counts[pair] >= min_count]
        if not frequent:
            return texts, rankings
        frequent.sort(key=lambda pair: (-counts[pair], births[pair]))
        texts = [replace(text, frequent[0], n_words + len(rankings)) for text in texts]
        rankings.append([[*pair, counts[pair]] for pair in frequent])


def apply(texts, n_words, rules):
    for rule, pair in enumerate(rules):
        texts = [replace(text, tuple(pair), n_words + rule) for text in texts]
    return texts

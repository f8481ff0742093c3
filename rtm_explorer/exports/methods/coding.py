"""The sentences on coding."""

from collections.abc import Iterator

import numpy as np

from rtm._core.wording import listed, plural
from rtm_explorer.annotations.codes import MAKERS, Maker
from rtm_explorer.exports.methods.agreement import agreement_sentences
from rtm_explorer.exports.methods.wording import quoted
from rtm_explorer.features.codes.suggesting import METHODS, Record, encoders_used
from rtm_explorer.pipeline.agreement import active_coders, is_agreed
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText, Codings

_WAYS: dict[Maker, str] = {
    "person": "by hand",
    "suggestion": "by accepting a suggestion",
    "search": "from the uses of a search",
    "import": "in another program",
}
_MOST_SEARCHES = 8


def coding_sentences(analysis: Analysis) -> Iterator[str]:
    text = CodedText.of(analysis)
    book, codings = text.codebook, text.codings[~is_agreed(text)]
    if len(codings):
        coders = len(active_coders(text))
        who = f"{coders:,} coders" if coders > 1 else "One coder" if coders else "We"
        levels = f" on {max(book.depths) + 1} levels" * any(book.depths)
        used = np.count_nonzero(text.counts)
        yield (
            f"{who} made {plural(_count(codings), 'coding')} in "
            f"{plural(len(np.unique(codings.document)), 'document')}, with "
            f"{f'{used:,} of ' * int(used < len(book))}{plural(len(book), 'code')}{levels}."
        )
        yield from _origins(text, codings)
        yield from agreement_sentences(text)
    if lost := text.count_unplaced():
        yield f"Not counted, as their text is no longer in the corpus: {plural(lost, 'coding')}."


def _origins(text: CodedText, codings: Codings) -> Iterator[str]:
    counts = {maker: n for maker in MAKERS if (n := _count(codings.made_by(maker)))}
    ways = {maker: _WAYS.get(maker, f"from a {MAKERS[maker]}") for maker in counts}
    if len(counts) > 1:
        yield f"Codings were made {listed([f'{ways[m]} ({n:,})' for m, n in counts.items()])}."
    else:
        yield f"Coding was done {''.join(ways.values())}."
    if searches := sorted(set(codings.made_by("search").details)):
        more = len(searches) - _MOST_SEARCHES
        yield (
            f"The {'searches were' if searches[1:] else 'search was'} for "
            f"{quoted(searches[:_MOST_SEARCHES])}{f', and {more:,} more' * (more > 0)}."
        )
    if from_topics := sum(bool(code.keywords) for code in text.codebook.codes):
        origin = "topics" if from_topics > 1 else "a topic"
        yield f"{plural(from_topics, 'code')} began as {origin}."
    if (whole := Record.of(text)).judged:
        used = [method for method in METHODS if Record.of(text, method=method).judged]
        vectors = f"in the vectors of the sentence encoder {listed(encoders_used(text), 'or')}"
        by = {"words": "in words", "meaning": vectors}
        likeness = f" {listed([by[method] for method in used], 'or')}" * bool(used)
        yield (
            f"Passages were suggested by their likeness{likeness} to those already coded, and each "
            f"was judged by a person, who accepted {whole.accepted:,} of {whole.judged:,}."
        )


def _count(codings: Codings) -> int:
    return len(codings.distinct())

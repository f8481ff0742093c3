"""Passages in their context, as `browser/card.js` draws them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore.quoting import cut_before, sentence_edges
from rtm_explorer.annotations.anchors import Stretch, tokens_at
from rtm_explorer.kit import coding
from rtm_explorer.pipeline.citations import cite, quotation
from rtm_explorer.pipeline.items import trimmed

_LONGEST_CHARACTERS = 6000


def cards(
    corpus: Corpus, passages: Sequence[Stretch], reach: int, cited: Sequence[str]
) -> tuple[list[dict[str, Any]], list[Stretch]]:
    """With up to `reach` words on either side. Also gives the text that each shows."""
    heads = [
        each._replace(stop=min(each.stop, each.start + _LONGEST_CHARACTERS)) for each in passages
    ]
    shown = [
        _widened(corpus, head, reach) if head == whole else head
        for head, whole in zip(heads, passages, strict=True)
    ]
    blocks, found = coding.blocks(corpus, list(zip(shown, heads, strict=True))), []
    for passage, head, wide, own in zip(passages, heads, shown, blocks, strict=True):
        document, missing = corpus.documents[passage.document], passage.stop - head.stop
        found.append(
            {
                "place": coding.place(corpus, passage),
                "shown": coding.place(corpus, wide),
                "blocks": own,
                "isCut": [
                    bool(rest.strip())
                    for rest in (document.text[: wide.start], document.text[wide.stop :])
                ],
                "missing": f"It goes on for {plural(missing, 'more character')}." * bool(missing),
                "source": cite(document, passage.start, passage.stop, cited),
                "quotation": quotation(document, passage.start, passage.stop, cited),
            }
        )
    return found, shown


def _widened(corpus: Corpus, passage: Stretch, reach: int) -> Stretch:
    """As far as the furthest end of a sentence within reach, if there is one."""
    if not reach:
        return passage
    document, tokens = passage.document, corpus.tokens_of(passage.document)
    first, stop = tokens_at(corpus, document, passage[1:]).tolist()
    low, high = max(first - reach, tokens.start), min(stop + reach, tokens.stop)
    edges = sentence_edges(corpus, document, low, high)
    before, after = edges[edges <= first], edges[edges >= stop]
    start = cut_before(corpus, document, int(before[0]) if len(before) else low)
    end = cut_before(corpus, document, int(after[-1]) if len(after) else high)
    _, start, end = trimmed(corpus, Stretch(document, start, end))
    return Stretch(document, min(start, passage.start), max(end, passage.stop))

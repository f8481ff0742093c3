"""A stretch of a document in its original wording, with each token marked by what became of it."""

from html import escape

import rtm
from rtm.text import Fate
from rtm_explorer.quoting import cut_before, speaker_labels
from rtm_explorer.tables.text import FATE_NAMES, fates

_CLASSES = {Fate.MODELLED: "rtm-modelled", Fate.STOP_WORD: "rtm-stop"}
_NEW_PASSAGE = '</p><p dir="auto">'
_SPEAKER = '<span class="rtm-speaker">{}</span>'
_LEGEND = (
    '<div class="rtm-legend"><span class="rtm-modelled">modelled</span>'
    '<span class="rtm-stop">stop word: only inside phrases</span>'
    '<span class="rtm-removed">left out</span></div>'
)


def marked_text(
    corpus: rtm.Corpus, document: int, first: int, stop: int, height: str, show_stems: bool = False
) -> str:
    """HTML for tokens `first:stop`, with a paragraph to each passage."""
    text, starts = corpus.documents[document].text, corpus.passage_edges(document)
    at = cut_before(corpus, document, first)
    end = cut_before(corpus, document, stop) if first < stop else len(text)
    # (start, end, order, HTML): passage ends and speakers take no room, and precede a token.
    marks = [
        (cut := cut_before(corpus, document, token), cut, 0, _NEW_PASSAGE)
        for token in starts[(starts > first) & (starts < stop)].tolist()
    ]
    marks += [
        (cut := cut_before(corpus, document, token), cut, 1, _SPEAKER.format(escape(label)))
        for token, label in speaker_labels(corpus, document).items()
        if first <= token < stop
    ]
    for token in range(first, stop):
        start, finish = int(corpus.token_start[token]), int(corpus.token_end[token])
        marks.append((start, finish, 2, _token(corpus, token, text[start:finish], show_stems)))
    pieces: list[str] = []
    for start, finish, _, html in sorted(marks):
        between = text[at:start]
        pieces += escape(between.rstrip() if html == _NEW_PASSAGE else between), html
        at = max(at, finish)
    return (
        f'<div class="rtm-marked" tabindex="0" style="--height: {height}"><p dir="auto">'
        f"{''.join(pieces)}{escape(text[at:end].rstrip())}</p></div>{_LEGEND}"
    )


def _token(corpus: rtm.Corpus, token: int, wording: str, show_stems: bool) -> str:
    fate = Fate(fates(corpus)[token])
    hint, html = FATE_NAMES[fate], escape(wording)
    if fate == Fate.MODELLED:
        word = corpus.vocabulary[corpus.token_word[token]]
        hint = f"Modelled as “{word}”"
        if show_stems and word != corpus.forms[corpus.token_form[token]]:
            html = f"<ruby>{html}<rt>{escape(word)}</rt></ruby>"
    return f'<span class="{_CLASSES.get(fate, "rtm-removed")}" title="{escape(hint)}">{html}</span>'

"""A stretch of a document in its original wording, with each token marked by what became of it."""

from bisect import bisect_right
from html import escape

import rtm
from rtm.text import Fate
from rtm_explorer.tables.text import FATE_NAMES, fates

_CLASSES = {Fate.MODELLED: "rtm-modelled", Fate.STOP_WORD: "rtm-stop"}
_LEGEND = (
    '<div class="rtm-legend"><span class="rtm-modelled">modelled</span>'
    '<span class="rtm-stop">stop word: only inside phrases</span>'
    '<span class="rtm-removed">left out</span></div>'
)


def marked_text(
    corpus: rtm.Corpus, document: int, first: int, stop: int, height: str, show_stems: bool = False
) -> str:
    """HTML for tokens `first:stop`, a paragraph to each passage."""
    text, tokens = corpus.documents[document].text, corpus.tokens_of(document)
    labels = _speaker_labels(corpus, document)
    label_places = sorted(labels)
    show_stems = show_stems and bool(corpus.preparation and corpus.preparation.stemming)
    passage_starts = set(corpus.passage_starts[corpus.document_passages[document] :][:].tolist())
    at = 0 if first == tokens.start else _cut_before(corpus, text, first)
    pieces = []
    for token, fate in enumerate(fates(corpus)[first:stop].tolist(), first):
        start, end = int(corpus.token_start[token]), int(corpus.token_end[token])
        if token > first and token in passage_starts:
            cut = _cut_before(corpus, text, token)
            pieces.append(f'{escape(text[at:cut].rstrip())}</p><p dir="auto">')
            at = cut
        passed = bisect_right(label_places, start)
        if passed and (place := label_places[passed - 1]) in labels and place >= at:
            pieces.append(escape(text[at:place]) + labels.pop(place))
            at = place
        hint, wording = FATE_NAMES[Fate(fate)], escape(text[start:end])
        if fate == Fate.MODELLED:
            word = corpus.vocabulary[corpus.token_word[token]]
            hint = f"Modelled as “{word}”"
            if show_stems and word != corpus.forms[corpus.token_form[token]]:
                wording = f"<ruby>{wording}<rt>{escape(word)}</rt></ruby>"
        kind = _CLASSES.get(Fate(fate), "rtm-removed")
        pieces.append(
            f'{escape(text[at:start])}<span class="{kind}" title="{escape(hint)}">{wording}</span>'
        )
        at = end
    pieces.append(
        escape(
            text[
                at : len(text) if stop == tokens.stop else _cut_before(corpus, text, stop)
            ].rstrip()
        )
    )
    return (
        f'<div class="rtm-marked" tabindex="0" style="--height: {height}">'
        f'<p dir="auto">{"".join(pieces)}</p></div>{_LEGEND}'
    )


def _cut_before(corpus: rtm.Corpus, text: str, token: int) -> int:
    """After the last space before a token, so that an opening quotation mark stays with it."""
    low, start = int(corpus.token_end[token - 1]), int(corpus.token_start[token])
    return max(text.rfind(" ", low, start), text.rfind("\n", low, start)) + 1 or start


def _speaker_labels(corpus: rtm.Corpus, document: int) -> dict[int, str]:
    """By offset, a label for each change of speaker that the text itself does not name."""
    source, labels = corpus.documents[document], {}
    end, speaker = 0, ""
    for turn in source.turns:
        if turn.speaker != speaker and not source.text[end : turn.start].strip():
            minutes, seconds = divmod(int(turn.start_time or 0), 60)
            time = "" if turn.start_time is None else f" {minutes}:{seconds:02}"
            labels[turn.start] = f'<span class="rtm-speaker">{escape(turn.speaker)}{time}</span>'
        end, speaker = turn.end, turn.speaker
    return labels

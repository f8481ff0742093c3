"""Keeping a topic's phrase, or the phrase of a search, as one word."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from rtm.corpus import Corpus
from rtm.explore.searching import Search
from rtm.text.phrasing import phrase_text
from rtm_explorer.features.topics import lists, place, steering
from rtm_explorer.kit import terms
from rtm_explorer.pipeline.analysis import Analysis


def with_buttons(rows: Sequence[lists.Row]) -> list[lists.Row]:
    def button(phrase: str) -> dict[str, Any]:
        click = {"kind": "keep", "word": phrase}
        return {"text": "Join", "label": f"Join {phrase} into one word", "click": click}

    return [replace(row, buttons=[button(row.label)]) for row in rows]


def on_phrase_event(analysis: Analysis, event: dict[str, Any]) -> None:
    if "clicks" not in event:
        place.go(event)
        return
    for click in steering.new_clicks(event):
        terms.change(analysis, click["word"])


def button(analysis: Analysis, corpus: Corpus, search: Search) -> None:
    """For a search that is one phrase, or one that is kept already."""
    if len(search.terms) != 1 or "*" in search.query:
        return
    first, stop = int(search.matches.firsts[0]), int(search.matches.stops[0])
    if stop - first > 1:
        terms.button(analysis, phrase_text(corpus, first, stop - 1), keep=True)
    elif stop > first:
        form, rules = corpus.forms[corpus.token_form[first]], corpus.rules
        kept = [text for text in rules.preparation.terms if rules.terms[text].name == form]
        if kept and len(rules.terms[kept[0]].entry.forms) > 1:
            terms.button(analysis, kept[0], keep=False)

"""Changing one topic: merging, splitting, setting aside, and pinning or taking out its words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st

from rtm._core.wording import listed
from rtm.errors import InputError
from rtm.reading import read_word_list
from rtm.topics.steering import Merge, Pin, Release, Restore, SetAside, Split, Step, TakeOut
from rtm_explorer.features.topics import lists, place
from rtm_explorer.kit import callbacks, forms, literal, session
from rtm_explorer.kit.component import browser_view
from rtm_explorer.pipeline import requests
from rtm_explorer.pipeline.named_model import NamedModel

AS_IN_PAPER = "A model trained as in the paper cannot be steered. Change that on the Train page."

_ON_WORDS: dict[str, type[Pin | TakeOut | Release]] = {
    "pin": Pin,
    "take_out": TakeOut,
    "release": Release,
}
_CLICKS_SEEN = "_topics_word_clicks"


def controls(named: NamedModel, topic: int) -> None:
    """Put it in a horizontal container."""
    if named.model.settings.as_in_paper:
        literal.caption(AS_IN_PAPER)
        return
    if topic in named.set_aside:
        _button(named, "Bring back", Restore(topic=topic), "Count it in the shares again.")
        return
    with st.popover("Merge", key="topic-merge"):
        _merge_form(named, topic)
    _button(named, "Split", Split(topic=topic), "Make two topics of this one.")
    with st.popover("Pin or take out", key="topic-words-form"):
        _words_form(named, topic)
    why = "For a topic of filler. Every share is then of the other topics alone."
    _button(named, "Set aside", SetAside(topic=topic), why)


def with_buttons(named: NamedModel, topic: int, rows: Sequence[lists.Row]) -> list[lists.Row]:
    """A topic's list of words, where one click pins a word or takes it out."""
    if named.model.settings.as_in_paper:
        return list(rows)
    pinned = named.model.pinned_[topic]

    def buttons(word: str) -> list[dict[str, Any]]:
        pin = (
            ("release", f"Pinned. Unpin {word}") if word in pinned else ("pin", f"Pin {word} here")
        )
        return [
            _word_button(topic, word, *pin) | {"text": "Pinned" if word in pinned else "Pin"},
            _word_button(topic, word, "take_out", f"Take {word} out") | {"text": "×"},
        ]

    return [replace(row, buttons=buttons(row.label)) for row in rows]


def on_word_event(named: NamedModel, event: dict[str, Any]) -> None:
    if "clicks" not in event:
        place.go(event)
        return
    for (kind, topic), alike in groupby(
        new_clicks(event), lambda click: (click["kind"], click["topic"])
    ):
        _steer(named, _ON_WORDS[kind](topic=topic, words=tuple(click["word"] for click in alike)))


def new_clicks(event: dict[str, Any]) -> list[dict[str, Any]]:
    """A view sends its recent clicks each time, as one event may replace another on the way."""
    seen = st.session_state.setdefault(_CLICKS_SEEN, set())
    new = [click for click in event["clicks"] if click["id"] not in seen]
    seen.update(click["id"] for click in new)
    return new


def set_aside_note(named: NamedModel) -> None:
    if named.set_aside:
        labels = listed([named.labels[topic] for topic in named.set_aside])
        literal.caption(f"Set aside: {labels}. All shares are of the remainder.")


def _steer(named: NamedModel, step: Step) -> None:
    analysis, name = named.analysis, named.model_name
    session.submit(analysis, partial(requests.steer, analysis.project, name, named.stage, step))


def _button(named: NamedModel, label: str, step: Step, why: str) -> None:
    action = callbacks.lasting(partial(_steer, named, step))
    st.button(label, key=f"steer-{step.model_dump()['kind']}", help=why, on_click=action)


def _merge_form(named: NamedModel, topic: int) -> None:
    others = {named.labels[other]: other for other in sorted(named.used) if other != topic}

    def merge(entered: dict[str, Any]) -> None:
        if not (chosen := [others[label] for label in entered["with"] if label in others]):
            raise InputError("Choose a topic to merge with this one.")
        form.fill("with", [])
        place.go({"topic": min(topic, *chosen)})
        _steer(named, Merge(topics=(topic, *chosen)))

    # Side by side, as the open list of topics would cover a button below it.
    with (
        forms.Form(f"merge-{named.stage.key}-{topic}") as form,
        st.container(horizontal=True, vertical_alignment="bottom", width=540),
    ):
        form.several("with", "Merge this topic with", list(others), (), width=340)
        form.button("Merge these topics", merge)


def _words_form(named: NamedModel, topic: int) -> None:
    def mark(kind: type[Pin | TakeOut], entered: dict[str, Any]) -> None:
        if not entered["words"]:
            raise InputError("Type a word first.")
        _steer(named, kind(topic=topic, words=entered["words"]))

    with forms.Form("mark-words") as form:
        form.text("words", "Words, between commas", parse=read_word_list, width=380)
        with st.container(horizontal=True):
            form.button("Pin to this topic", partial(mark, Pin), "pin")
            form.button("Take out of it", partial(mark, TakeOut), "out", type="secondary")
        literal.caption("A pinned word is in no other topic. One taken out goes to the others.")


def marked_words(named: NamedModel, topic: int) -> None:
    """The words that the user has tied to a topic or kept from it."""
    model = named.model
    marked = {"Pinned": model.pinned_[topic], "Taken out": model.taken_out_[topic]}
    groups = [
        {
            "title": title,
            "buttons": [
                _word_button(topic, word, "release", f"Free {word}") | {"text": f"{word} ↩"}
                for word in words
            ],
        }
        for title, words in marked.items()
        if words
    ]
    if groups:
        browser_view("topics/marked-words", groups, "topic-marks", partial(on_word_event, named))
    if topic < len(model.settings.keywords):
        literal.caption(f"Keywords: {', '.join(model.settings.keywords[topic][1])}")


def _word_button(topic: int, word: str, kind: str, label: str) -> dict[str, Any]:
    return {"label": label, "click": {"kind": kind, "topic": topic, "word": word}}

"""Naming, annotating and hiding a topic, and the names that a retraining has moved or unplaced."""

from typing import Any

import streamlit as st

from rtm._core.wording import percent, plural
from rtm.explore.styles import automatic_names
from rtm_explorer import models
from rtm_explorer.annotations import topics
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.kit import fields, literal
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.pipeline.named_model import NamedModel


def edit(named: NamedModel, topic: int) -> None:
    """Put it in a horizontal container."""
    edits, target = named.edits, Editable(named.analysis.project, "topics")
    note, about = edits.note_of(topic), {"training": edits.training, "topic": edits.topic(topic)}
    fields.saved_field(
        "Topic name",
        note.name,
        target,
        about | {"action": "name"},
        "topic-name",
        series=edits.model_key,
        item=edits.identities[topic],
        placeholder="Name this topic",
        width=260,
    )
    fields.saved_field(
        "Topic note",
        note.note,
        target,
        about | {"action": "note"},
        "topic-note",
        series=edits.model_key,
        item=edits.identities[topic],
        placeholder="Add a note",
        is_long=True,
    )
    why = "Only keeps it out of sight. It still counts in every share, unlike a topic set aside."
    fields.saved_button("Hide", target, about | {"action": "hide"}, "topic-hide", why, note.hidden)


def offer_names(named: NamedModel) -> None:
    """What became of the names when the model changed, if that needs a look."""
    edits, target = named.edits, Editable(named.analysis.project, "topics")
    if not edits.notes:
        _offer_other_models_names(named, target)
        return
    carried = [
        _row(placed.id, placed.note, topic, f"{percent(placed.similarity)} alike")
        for topic, placed in sorted(edits.placed.items())
        if placed.similarity is not None
    ]
    unplaced = [_row(id, note) for id, note in edits.unplaced.items()]
    if not carried and not unplaced:
        return
    automatic = automatic_names(named.model)
    data = {
        "summary": _summary(len(carried), len(unplaced)),
        "carried": carried,
        "unplaced": unplaced,
        "training": edits.training,
        "topics": [
            {
                "topic": edits.topic(k),
                "label": f"{k + 1} · {automatic[k]}",
                "takenBy": _title(edits.note_of(k)) if k in edits.placed else None,
            }
            for k in sorted(named.used)
        ],
    }
    browser_view("topics/names", data, "topics-names", edits=target)


def _summary(carried: int, unplaced: int) -> str:
    moved = f"Your names and notes followed {plural(carried, 'topic')} into this model."
    left = f"{plural(unplaced, 'topic')} that you wrote on found no place here."
    return " ".join([moved] * bool(carried) + [left] * bool(unplaced))


def _row(
    id: str, note: topics.TopicNote, topic: int | None = None, match: str = ""
) -> dict[str, Any]:
    return {
        "id": id,
        "title": _title(note),
        "note": note.note,
        "was": f"Was topic {note.number}: {note.top_words}",
        "topic": topic,
        "match": match,
    }


def _title(note: topics.TopicNote) -> str:
    return (note.name or "No name") + " (hidden)" * note.hidden


def _offer_other_models_names(named: NamedModel, target: Editable) -> None:
    for other, title in models.TOPIC_MODEL_TITLES.items():
        notes = topics.written(Annotations(target.project), other)
        matches = topics.matched(notes, named.model, named.edits.identities)
        if ids := [id for id, place in matches.items() if place.topic is not None]:
            copy = {"action": "copy", "training": named.edits.training}
            with st.container(horizontal=True, vertical_alignment="center"):
                literal.caption(
                    f"{plural(len(ids), 'topic')} that you wrote on in {title} would fit."
                )
                fields.saved_button(
                    f"Use the names from {title}", target, copy | {"ids": ids}, f"copy-{other}"
                )

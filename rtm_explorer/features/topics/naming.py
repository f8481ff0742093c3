"""Naming, annotating and hiding a topic, and taking names over from an earlier model."""

import streamlit as st

from rtm._core.wording import plural
from rtm.explore.styles import automatic_names
from rtm_explorer.annotations.topics import Offer
from rtm_explorer.kit import literal
from rtm_explorer.pipeline.named_model import NamedModel

_LONGEST_NAME = 80
_NAMES_QUOTED = 4


def edit(named: NamedModel, topic: int) -> None:
    """Put it in a horizontal container. Each field is saved when it is left."""
    style, edits = named.styles[topic], named.edits
    name = "" if style.name == automatic_names(named.model)[topic] else style.name

    def field(which: str, value: str | bool) -> dict:
        # With the saved value in the key, an edit made in another tab shows here too.
        key = f"topic-{which}-{edits.model_key}-{topic}-{hash(value)}"

        def save() -> None:
            new = st.session_state[key]
            edits.save(topic, **{which: new.strip() if isinstance(new, str) else new})

        return {"value": value, "key": key, "on_change": save}

    st.text_input(
        "Topic name",
        placeholder="Name this topic",
        max_chars=_LONGEST_NAME,
        label_visibility="collapsed",
        width=260,
        **field("name", name),
    )
    st.text_input(
        "Topic note",
        placeholder="Add a note",
        label_visibility="collapsed",
        **field("note", style.note),
    )
    st.toggle(
        "Hide",
        help="Leaves it out of the other views and the report. No number changes.",
        **field("hidden", style.hidden),
    )


def offer_names(named: NamedModel) -> None:
    offers = named.edits.offers()
    if not offers:
        return
    names = [offer.edits["name"] for offer in offers if "name" in offer.edits]
    quoted = ", ".join(names[:_NAMES_QUOTED]) + "…" * (len(names) > _NAMES_QUOTED)
    with st.container(horizontal=True, vertical_alignment="center"):
        literal.notice(
            f"This model has a match for {plural(len(offers), 'topic')} that you edited in another"
            + (f": {quoted}" if names else ".")
        )
        with st.popover("Review"):
            accepted = [offer for offer in offers if _review(named, offer)]
        st.button("Use these names", type="primary", on_click=named.edits.answer, args=[accepted])
        st.button("No thanks", on_click=named.edits.answer, args=[[]])


def _review(named: NamedModel, offer: Offer) -> bool:
    edits, style = offer.edits, named.styles[offer.topic]
    extras = [word for word in ("note", "hidden") if word in edits]
    with st.container(horizontal=True, vertical_alignment="center", width=480):
        accepted = st.checkbox(
            f"Topic {style.number}", True, key=f"offer-{named.edits.model_key}-{offer.topic}"
        )
        literal.caption(
            f"{style.name} → {', '.join([edits.get('name', 'no name'), *extras])} "
            f"({offer.similarity:.0%} alike)"
        )
    return accepted

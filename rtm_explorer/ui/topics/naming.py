"""Naming, annotating and hiding a topic, and taking names over from an earlier model."""

import streamlit as st

from rtm_explorer.tables.topics.bench import Bench
from rtm_explorer.topic_edits import Offer
from rtm_explorer.topic_styles import automatic_names
from rtm_explorer.ui import literal
from rtm_explorer.wording import plural

_LONGEST_NAME = 80
_NAMES_QUOTED = 4


def edit(bench: Bench, topic: int) -> None:
    """Put it in a horizontal container. Each field is saved when it is left."""
    style, edits = bench.styles[topic], bench.edits
    name = "" if style.name == automatic_names(bench.model)[topic] else style.name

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


def offer_names(bench: Bench) -> None:
    offers = bench.edits.offers()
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
            accepted = [offer for offer in offers if _review(bench, offer)]
        st.button("Use these names", type="primary", on_click=bench.edits.answer, args=[accepted])
        st.button("No thanks", on_click=bench.edits.answer, args=[[]])


def _review(bench: Bench, offer: Offer) -> bool:
    edits, style = offer.edits, bench.styles[offer.topic]
    extras = [word for word in ("note", "hidden") if word in edits]
    with st.container(horizontal=True, vertical_alignment="center", width=480):
        accepted = st.checkbox(
            f"Topic {style.number}", True, key=f"offer-{bench.edits.model_key}-{offer.topic}"
        )
        literal.caption(
            f"{style.name} → {', '.join([edits.get('name', 'no name'), *extras])} "
            f"({offer.similarity:.0%} alike)"
        )
    return accepted

"""The bar above the Codes page's views, and the view that it selects."""

from collections.abc import Callable

import streamlit as st

from rtm._core.wording import plural
from rtm_explorer.annotations import codes
from rtm_explorer.features.codes import (
    book,
    coders,
    comparing,
    gathered,
    place,
    reading,
    suggestions,
)
from rtm_explorer.kit import fields, literal
from rtm_explorer.kit.place import segmented
from rtm_explorer.pipeline.agreement import AGREED
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText

_VIEWS = {
    "code": ("Code", reading.show),
    "suggest": ("Suggestions", suggestions.show),
    "gather": ("Gather", gathered.show),
    "compare": ("Compare", comparing.show),
    "codebook": ("Codebook", book.show),
    "coders": ("Two coders", coders.show),
}


def show(analysis: Analysis, exports: Callable[[Analysis], None]) -> None:
    """`exports` draws the files for other programs, which hold other pages' work too."""
    views = _VIEWS | {"export": ("Export", lambda page: exports(page.analysis))}
    text = CodedText.on_show(analysis)
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        view = segmented("View", {view: title for view, (title, _) in views.items()}, place.VIEW)
        _coder(text)
    with st.container():  # Always there, so that the view keeps its place and its memory.
        if view != "codebook" and (lost := text.count_unplaced()):
            literal.caption(
                f"Kept, but with no place in this text: {plural(lost, 'coding')}. See Codebook."
            )
    with st.container(key=f"codes-{view}-view"):
        views[view][1](place.Page(analysis, text, bar))


def _coder(text: CodedText) -> None:
    annotations, target = text.annotations, place.edits(text)
    own = codes.own_coder(annotations)
    name = annotations.get(codes.Coder, own).name
    others = [known for id, known in text.coders.items() if id not in (own, AGREED)]
    with st.popover("Coder", icon=":material/person:", type="tertiary", key="coder"):
        edit = {"action": "coder"}
        fields.saved_field(
            "Your name", name, target, edit, "coder-name", placeholder="Your name", width=300
        )
        who = text.coders.get(own, f"Coder {len(text.coders) + 1}")
        literal.caption(f"What you code here is recorded as by {who}.")
        if others:
            literal.caption(f"Also here: {', '.join(others)}. Type a name to go on as that coder.")
            fields.saved_button(
                "Hide the others' codings",
                target,
                {"action": "alone"},
                "code-alone",
                "So that you code independently. Exports still hold everyone's.",
                codes.works_alone(annotations),
            )
        if own:
            fields.saved_button(
                "Start as a new coder", target, {"action": "new-coder"}, "new-coder"
            )
    if others:
        literal.caption(f"Coding as {who}" + ", others hidden" * codes.works_alone(annotations))

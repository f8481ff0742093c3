"""Learning the subjects, what follows what, and one subject across all documents."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st
from pydantic import NonNegativeInt

from rtm._core.wording import first_of, listed, plural
from rtm.explore.citing import details
from rtm.explore.plots.subjects import what_follows
from rtm_explorer.annotations.anchors import tokens_at
from rtm_explorer.features.changes import events, subjects
from rtm_explorer.features.changes.collection import Segments
from rtm_explorer.features.changes.subject_edits import edit_of
from rtm_explorer.kit import callbacks, charts, downloads, forms, literal, place, session
from rtm_explorer.kit.component import Editable, browser_view
from rtm_explorer.kit.fields import saved_button, saved_field
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.citations import cited_columns
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.named_subjects import NamedSubjects

SUBJECT, _SHOWN = "at_changes_subject", "at_changes_subject_shown"
READER = "subject-reader"

_AT_A_TIME = 20
_LONGEST_QUOTE = 3000
_WORDS = {"dm": "An urn of words: HM-DM", "lda": "A mix of topics: HM-LDA"}
_HELP = (
    "Finds the subjects that come up in several documents, such as the questions of an interview "
    "guide, and cuts every document by them."
)


def controls(analysis: Analysis) -> None:
    """One button at first, and then the settings."""
    stored = analysis.settings(steps.SUBJECTS)
    if not subjects.are_in_use(analysis):
        if len(analysis.corpus) > 1:
            learn = callbacks.lasting(partial(_learn, analysis, stored))
            st.button("Learn the subjects", "press-subjects", _HELP, learn, type="primary")
        return
    title = plural(analysis[steps.SUBJECTS].n_states_, "subject")
    with (
        st.popover(title, icon=":material/route:", key="subject-settings"),
        forms.SettingsForm("subjects", stored) as form,
    ):
        form.field("n_states")
        with st.expander("Expert settings", key="subjects-expert"):
            form.field("subject_words", _WORDS, width=240)
            form.field("max_iter")
            form.field("seed")
        st.caption("Your names stay with their subjects, and your boundaries are taken as given.")
        form.button("Learn again", partial(_learn, analysis))


def _learn(analysis: Analysis, settings: Any) -> str | None:
    st.session_state[events.METHOD] = None  # One document then follows the project.
    return session.apply_if_new(analysis, [steps.SEGMENTS], subjects.learning(analysis, settings))


def remarks(named: NamedSubjects) -> None:
    if not named.model.recurs_:
        literal.notice(subjects.NOTHING_RECURS)
    if lost := [f"“{each.name}”" for each in named.unplaced()]:
        literal.notice(
            f"No subject is now like your {listed(lost)}. A name comes back when its subject does."
        )


def chosen(found: Segments) -> int:
    return place.current(SUBJECT, range(len(found.subject_styles)))


def choose(subject: int) -> None:
    st.session_state.update({SUBJECT: subject, _SHOWN: _AT_A_TIME})


def show(named: NamedSubjects, found: Segments) -> None:
    graph, reader = st.columns((2, 3), gap="medium")
    with reader, st.container(key=READER):
        _read(named, found)
    with graph:
        literal.heading("What follows what")
        styles = found.subject_styles
        sizes = np.bincount(found.subjects() + 1, minlength=len(styles) + 1)[1:]
        charts.chart(
            what_follows(subjects.moves(found), sizes, styles, chosen(found)),
            "what-follows",
            partial(subjects.transition_table, named.analysis),
            on_click=lambda picked: choose(picked[0]),
            hint="Click a subject to read it.",
        )


def _read(named: NamedSubjects, found: Segments) -> None:
    analysis, styles = named.analysis, found.subject_styles
    target = Editable(analysis.project, "changes")
    with st.container(horizontal=True, vertical_alignment="center"):
        subject = place.select(
            "Subject", range(len(styles)), SUBJECT, lambda k: styles[k].label, "stretch"
        )
        table = partial(subjects.subject_text, analysis, subject)
        downloads.table("subject-segments", table, "Its text")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        saved_field(
            "Name of the subject",
            named.given_name(subject),
            target,
            edit_of(named, subject, "name-subject"),
            "subject-name",
            series=named.key,
            item=subject,
            placeholder=f"Name it: {named.automatic_name(subject)}",
        )
        saved_button(
            "Make it a code",
            target,
            edit_of(named, subject, "code-subject"),
            "subject-code",
            help="Codes each of its segments with its name. The Codes page can undo that.",
        )
    spans = subjects.spans(found, subject)
    n_documents = len({document for document, _, _ in spans})
    literal.caption(
        f"{plural(len(spans), 'segment')} in {n_documents:,} of "
        f"{plural(len(found.corpus), 'document')}. {_coded(analysis, styles[subject].name)}"
        f"Words: {', '.join(list(named.words[subject])[:10])}."
    )
    shown = place.get(_SHOWN, NonNegativeInt, _AT_A_TIME)
    cited = cited_columns(analysis.project, found.corpus)
    data = {
        "cards": [_card(found, cited, *span) for span in spans[:shown]],
        "note": first_of(shown, len(spans), "segment"),
        "more": shown + _AT_A_TIME if shown < len(spans) else None,
    }
    browser_view("changes/subject", data, "subject-cards", partial(_receive, found))


def _coded(analysis: Analysis, name: str) -> str:
    text = CodedText.of(analysis)
    code = text.codebook.child_named(None, name)
    if code is None:
        return ""
    return f"The code of this name has {plural(len(text.codings.with_code([code])), 'coding')}. "


def _card(found: Segments, cited: list[str], index: int, start: int, end: int) -> dict[str, Any]:
    document = found.corpus.documents[index]
    text = subjects.quoted(document, start, end)
    missing = len(text) - _LONGEST_QUOTE
    return {
        "source": document.id,
        "details": details(document, cited),
        "text": text[:_LONGEST_QUOTE],
        "rest": f"… ({plural(missing, 'more character')} in the document)" if missing > 0 else "",
        "token": int(tokens_at(found.corpus, index, [start])[0]),
    }


def _receive(found: Segments, event: dict[str, int]) -> None:
    if "token" in event:
        events.open_at(found.corpus, event["token"])
    else:
        st.session_state[_SHOWN] = event["shown"]

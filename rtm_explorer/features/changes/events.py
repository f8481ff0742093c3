"""What the user does in the browser's view of one document."""

from typing import Any

import streamlit as st

from rtm._core.arrays import Ints
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm_explorer.annotations.boundaries import Edits, Entries, text_key
from rtm_explorer.kit import document_picker
from rtm_explorer.pipeline.analysis import Analysis

VIEW, METHOD, FOCUS, TRUTH = (f"at_changes_{x}" for x in ("view", "method", "focus", "truth"))
DONE, PROBLEM = "_changes_done", "_changes_problem"


def open_at(corpus: Corpus, token: int) -> None:
    """Make the page show this token, in the project's own segments."""
    index = corpus.document_of(token)
    focus = [text_key(corpus.documents[index].text), int(corpus.token_start[token])]
    st.session_state.update({document_picker.KEY: index, VIEW: "one", METHOD: None, FOCUS: focus})


def undo_stack(analysis: Analysis, edits: Edits) -> list[Entries]:
    return st.session_state.setdefault(f"_changes_undo/{analysis.project.id}/{edits.key}", [])


def receive(analysis: Analysis, shown: Edits, edges: Ints, events: list[dict[str, Any]]) -> None:
    """The browser repeats an event until it is told that it is done, so a quick one is not lost."""
    document = shown.corpus.document_of(shown.tokens.start)
    for event in events:
        if event["serial"] <= st.session_state.get(DONE, 0):
            continue
        st.session_state[DONE] = event["serial"]
        if event["key"] == shown.key:
            try:
                _act(analysis, Edits.of(analysis.project, shown.corpus, document), edges, event)
            except InputError as error:
                st.session_state[PROBLEM] = str(error)


def _act(analysis: Analysis, edits: Edits, edges: Ints, event: dict[str, Any]) -> None:
    project, stack = analysis.project, undo_stack(analysis, edits)
    match event["action"]:
        case "go":
            token = min(edits.tokens.start + max(event["token"], 0), edits.tokens.stop - 1)
            st.session_state[FOCUS] = [edits.key, int(edits.corpus.token_start[token])]
        case "score":
            st.session_state[TRUTH] = event["against"]
        case "method":
            st.session_state[METHOD] = event["name"]
        case "undo":
            if stack:
                project.update(stack[-1])
                stack.pop()
        case _:
            entries = _entries(edits, edges, event)
            before = {key: project.get(key) for key in entries}
            project.update(entries)
            stack.append(before)


def _entries(edits: Edits, edges: Ints, event: dict[str, Any]) -> Entries:
    token = edits.token_at(event.get("offset", 0))
    match event["action"]:
        case "accept":
            return edits.accept(token)
        case "accept-all":
            return {k: v for cut in edges[1:-1].tolist() for k, v in edits.accept(cut).items()}
        case "delete":
            return edits.delete(token)
        case "move":
            return edits.move(token, edits.token_at(event["to"]))
        case "label" | "note":
            return edits.write(token, event["action"], event["text"])
        case "count":
            return edits.resize(event["count"] and max(int(event["count"]), 1))
    return edits.clear()

"""Choosing the columns that quotations cite."""

import streamlit as st

from rtm.explore.citing import citable_columns
from rtm_explorer.kit import forms, literal
from rtm_explorer.pipeline.citations import cite_columns, cited_columns
from rtm_explorer.pipeline.named_model import NamedModel


def pick_columns(named: NamedModel) -> list[str]:
    """The columns to cite. Put it in a horizontal container; a text with none shows nothing."""
    project, corpus = named.analysis.project, named.corpus
    stored = cited_columns(project, corpus)
    if not (offered := citable_columns(corpus)):
        return stored
    with st.popover("Cite", type="tertiary", key="cite"), forms.Form("cited-columns") as form:
        form.several("columns", "Columns to cite", offered, stored, placeholder="None", width=340)
        literal.caption(
            "Every quotation of this project, in the report too, cites these beside its "
            "document, date and speaker."
        )
        if (entered := form.take()) and list(entered["columns"]) != stored:
            cite_columns(project, entered["columns"])
    return cited_columns(project, corpus)

"""All that the user wrote and that has no place in the current text or models."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rtm_explorer import models
from rtm_explorer.annotations.store import Unplaced
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.corrections import listed_unplaced
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.named_subjects import NamedSubjects

if TYPE_CHECKING:
    import pandas as pd


def unplaced(analysis: Analysis) -> list[Unplaced]:
    rows = [
        row
        for name, title in models.TOPIC_MODEL_TITLES.items()
        if analysis.has(steps.TRAINING[name])
        for row in NamedModel(analysis, name).edits.listed_unplaced(title)
    ]
    if analysis.has(steps.SUBJECTS):
        rows += NamedSubjects(analysis).unplaced()
    return rows + listed_unplaced(analysis) + unplaced_codings(CodedText.of(analysis))


def unplaced_codings(text: CodedText) -> list[Unplaced]:
    """Those with a memo come first."""
    paths = dict(zip(text.codebook.ids, text.codebook.paths, strict=True))
    return [
        Unplaced(
            "Coding",
            paths.get(old.code, "(a deleted code)"),
            old.memo,
            old.span.anchor.document,
            old.span.opening,
        )
        for old in sorted(
            text.unplaced.values(),
            key=lambda old: (not old.memo, old.span.anchor.document, old.span.anchor.offset),
        )
    ]


def unplaced_table(analysis: Analysis) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(unplaced(analysis), columns=list(Unplaced._fields), dtype="str")

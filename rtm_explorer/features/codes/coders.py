"""Two coders: taking in a colleague's copy, how far the two agree, and where they differ."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from rtm._core.wording import first_of, percent
from rtm.errors import InputError
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.codes import differences
from rtm_explorer.features.codes.place import Page, edits
from rtm_explorer.kit import downloads, fields, forms, literal, place
from rtm_explorer.pipeline import agreement
from rtm_explorer.pipeline.agreement import Comparison, coefficient
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.files import take_in_file
from rtm_explorer.pipeline.items import units_for
from rtm_explorer.pipeline.project_file import REFI_PROJECT, SUFFIX

_CODES_SHOWN = 200


@dataclass
class _Intake:
    """What became of the last file, so that a run that is cut short does not take it in twice."""

    files_tried: int = 0
    lines: list[str] = field(default_factory=list)
    kind: literal.Kind = "success"
    step: str = ""
    """The lines are shown until this is no longer the latest step, as after an undo."""


def show(page: Page) -> None:
    analysis = page.analysis
    _uploader(analysis)
    text = CodedText.of(analysis)
    if done := codes.last_step(text.annotations):
        with page.bar:
            fields.saved_button("Undo", edits(text), {"action": "undo"}, "coders-undo", done)
    active = agreement.active_coders(text)
    if len(active) < 2:
        literal.caption(
            "Send your colleague this project, from the Project page, and drop their copy here "
            "once they have coded it. Both sets of codings are kept, each under its coder's name."
        )
        return
    literal.heading("Agreement")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        pair = _pair(text, active)
        comparison = Comparison(text, *pair)
        units = {unit: f"{unit.capitalize()}s" for unit in units_for(text.corpus)}
        _choice(analysis, "Unit", agreement.UNIT_KEY, units, comparison.unit)
        _choice(analysis, "Compared on", agreement.SCOPE_KEY, agreement.SCOPES, comparison.scope)
    if not comparison.n_units:
        literal.notice(
            "These two have coded no document in common, so there is nothing to compare."
        )
        return
    _table(comparison)
    differences.show(comparison)


def _uploader(analysis: Analysis) -> None:
    intake = st.session_state.setdefault(f"_intake-{analysis.project.id}", _Intake())
    annotations = Annotations(analysis.project)
    key = f"intake-{analysis.project.id}-{intake.files_tried}"  # A new key empties the uploader.
    label = f"Take in a colleague's copy ({SUFFIX} or {REFI_PROJECT})"
    if upload := st.file_uploader(label, key=key):
        with st.spinner("Taking in the copy…", show_time=True):
            intake.files_tried += 1
            try:
                lines = take_in_file(analysis, File(upload.name, upload.getvalue()))
                intake.lines, intake.kind = lines, "success"
            except InputError as error:
                intake.lines, intake.kind = [f"{error} Nothing was changed."], "error"
            intake.step = codes.last_step(annotations)
        st.rerun()
    if intake.lines and intake.step == codes.last_step(annotations):
        with st.container(horizontal=True):
            literal.notice("\n".join(intake.lines), intake.kind)
            st.button("Dismiss", "dismiss-intake", type="tertiary", on_click=intake.lines.clear)


def _pair(text: CodedText, active: list[int]) -> tuple[int, int]:
    if len(active) == 2:
        return active[0], active[1]
    ids = list(text.coders)
    offered = [ids[coder] for coder in active]
    first = place.select("First coder", offered, "at_first_coder", text.coders.__getitem__)
    offered.remove(first)
    second = place.select("Second coder", offered, "at_second_coder", text.coders.__getitem__)
    return ids.index(first), ids.index(second)


def _choice(analysis: Analysis, label: str, key: str, labels: Mapping[Any, str], now: str) -> None:
    """Stored with the project, since the tables and the methods paragraph follow it."""
    with st.container(width=260), forms.Form(key) as form:
        if (chosen := form.choice(key, label, labels, now)) != now:
            analysis.project.set(key, chosen)
            st.rerun()


def _table(comparison: Comparison) -> None:
    table, (first, second) = comparison.table, comparison.names
    shown = table.iloc[[-1, *range(min(len(table) - 1, _CODES_SHOWN))]]
    literal.table(
        ("Code", "Kappa", "Alpha", "Agree", "Both", f"Only {first}", f"Only {second}"),
        (
            (
                *(row.code, coefficient(row.kappa), coefficient(row.alpha), percent(row.agreement)),
                *(int(row.both), int(row.only_first), int(row.only_second)),
            )
            for row in shown.itertuples()
        ),
    )
    literal.caption(
        f"Cohen's kappa and Krippendorff's alpha over {comparison.basis}. "
        f"A {comparison.unit} has a code if any part of it has. "
        "1 is full agreement, and 0 is what chance would give. A rare code's figures are unsteady, "
        f"so read them with its counts. {first_of(_CODES_SHOWN, len(table) - 1, 'code')}"
    )
    downloads.table("agreement", lambda: table)

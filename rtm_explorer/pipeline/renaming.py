"""Renaming values and speakers in a project, and saying what was renamed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from rtm._core.memo import remembered
from rtm._core.wording import listed
from rtm.reading.renaming import Column, Names, Renaming, checked_name, names_in, require_name
from rtm_explorer.annotations import names
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

if TYPE_CHECKING:
    from rtm.reading import Reading


def names_as_read(analysis: Analysis) -> Names:
    return _names(_reading(analysis))


def rename(analysis: Analysis, wanted: Mapping[tuple[Column, str], str]) -> None:
    """Give new names, all or none, by (column, name as read). That name itself takes one back."""
    annotations, known = Annotations(analysis.project), names_as_read(analysis)
    left_out = analysis.task(steps.CORPUS).settings.excluded_speakers  # type: ignore[attr-defined]
    with analysis.project.transaction():
        for (column, old), new in wanted.items():
            if new != old:
                require_name(known, column, old)
            names.write(annotations, column, old, old if new == old else checked_name(old, new))
        if any(column is None for column, _ in wanted):
            names.renaming(annotations).require_same_speech(_reading(analysis).documents, left_out)


def rename_as_in(analysis: Analysis, renaming: Renaming) -> None:
    entries = renaming.checked(_reading(analysis).documents).entries
    rename(analysis, {(column, old): new for column, old, new in entries})


def sentences(analysis: Analysis) -> Iterator[str]:
    """For the methods paragraph. Names that the text no longer has are not mentioned."""
    for column, renamed in analysis.renaming.maps.items():
        known = names_as_read(analysis).get(column, ())
        groups: dict[str, list[str]] = {new: [] for old, new in renamed.items() if old in known}
        for old in sorted(known):
            if (new := renamed.get(old, old)) in groups:
                groups[new].append(old)
        single = [f"“{olds[0]}” to “{new}”" for new, olds in groups.items() if not olds[1:]]
        merged = [
            f"merged {listed([f'“{old}”' for old in olds])} as “{new}”"
            for new, olds in groups.items()
            if olds[1:]
        ]
        clauses = [f"renamed {listed(single)}"] * bool(single) + merged
        if clauses:
            where = "Among the speakers" if column is None else f"In the column “{column}”"
            yield f"{where}, we {'; we '.join(clauses)}."


def _reading(analysis: Analysis) -> Reading:
    return analysis.result(analysis.task(steps.READING))


@remembered
def _names(reading: Reading) -> Names:
    return names_in(reading.documents)

"""Coding the uses of a search: the words themselves, or the text around each."""

from __future__ import annotations

from rtm._core.wording import plural
from rtm.corpus import Corpus
from rtm.explore.matches import Matches
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.anchors import Stretch
from rtm_explorer.annotations.codebook_edits import chosen_code
from rtm_explorer.pipeline.coding import CodedText, NewCoding
from rtm_explorer.pipeline.items import items_of, units_for

_USE = "use"


def extents(corpus: Corpus) -> dict[str, str]:
    """The labels of what can be coded for a use, the likeliest wanted first."""
    units = units_for(corpus)
    if units[0] != "document":
        units = sorted(units, key=lambda unit: unit != "sentence")
    return {unit: f"Code the whole {unit}" for unit in units} | {_USE: "Code only the words found"}


def around(corpus: Corpus, matches: Matches, extent: str) -> list[Stretch]:
    """For each use. One that lies in no item, as a speaker's name does, stands for itself."""
    uses = [Stretch(*span) for span in matches.spans()]
    unit = next((unit for unit in units_for(corpus) if unit == extent), None)
    if unit is None:
        return uses
    items, anchors = items_of(corpus, unit), matches.anchors(corpus)
    firsts, lasts = items.holding(anchors), items.holding((matches.stops - 1).clip(anchors))
    is_held = (items.firsts[firsts] <= anchors) & (matches.stops <= items.stops[lasts])
    is_held &= corpus.document_of(items.firsts[lasts]) == matches.documents
    return [
        items.stretch_over(first, last) if held else use
        for use, first, last, held in zip(uses, firsts, lasts, is_held, strict=True)
    ]


def code_all(
    text: CodedText, matches: Matches, search: str, code: dict[str, str], extent: str
) -> None:
    """As one step to undo. Text that has the code already does not get it twice."""
    stretches = dict.fromkeys(around(text.corpus, matches, extent))
    made = {"made_by": "search", "detail": search}
    with codes.step(text.annotations, f"code {plural(len(stretches), extent)} as “{code['path']}”"):
        id = chosen_code(text.annotations, **code)
        text.add(NewCoding(*stretch, id, made) for stretch in stretches)
        text.annotations.project.store.require_room()

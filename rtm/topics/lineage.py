"""Which earlier topic became which, as data and in words."""

from collections.abc import Iterator
from dataclasses import replace

from rtm.topics.draft import Draft
from rtm.topics.history import History
from rtm.topics.steering import Step, numbered
from rtm.topics.summary import as_anchor


def continued(draft: Draft, step: Step | None) -> History:
    """The history of the model that is trained from a draft."""
    earlier, topics = draft.start.history, draft.topics
    runs, lineage = earlier.runs, [topic.parents for topic in topics]
    heirs: list[int | None] = [None] * len(earlier.marks)
    # A part that was split off is an heir only where nothing else is.
    for place in sorted(range(len(topics)), key=lambda place: topics[place].number is not None):
        for parent in lineage[place]:
            heirs[parent] = place
    return History(
        [topic.marks for topic in topics],
        runs and replace(runs, topics=runs.topics.found_in(draft.text.corpus)),
        as_anchor(draft.counts().T, draft.text.spellings),
        earlier.steps + ((step,) if step else ()),
        earlier.n_continued + 1,
        lineage,
        heirs,
        tuple(f"{sentence[0].upper()}{sentence[1:]}." for sentence in _changes(lineage, heirs)),
        earlier.origin,
    )


def _changes(lineage: list[tuple[int, ...]], heirs: list[int | None]) -> Iterator[str]:
    """Subjects have their earlier numbers."""
    for place, parents in enumerate(lineage):
        if len(parents) > 1:
            yield f"{numbered(sorted(parents))} were merged into {numbered([place])}"
    for earlier, heir in enumerate(heirs):
        children = [place for place, parents in enumerate(lineage) if earlier in parents]
        if heir is None:
            yield f"{numbered([earlier])} held no words, and is gone"
        elif len(children) > 1:
            yield f"{numbered([earlier])} was split into {numbered(children)}"
        elif heir != earlier and len(lineage[heir]) == 1:
            yield f"{numbered([earlier])} is now {numbered([heir])}"
    if new := [place for place, parents in enumerate(lineage) if not parents]:
        yield f"{numbered(new)} {'are' if new[1:] else 'is'} new"

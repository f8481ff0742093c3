"""The teaching views of a document, each as one file, and a set of them as a lesson."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.exports.zips import zipped
from rtm_explorer.features.changes import saved as changes
from rtm_explorer.features.grammar import saved as grammar
from rtm_explorer.features.particles import saved as particles
from rtm_explorer.features.train import watch_payload as training
from rtm_explorer.features.trees import saved as trees
from rtm_explorer.kit.view_file import SavedView, as_html, page
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.step import Step

_INTRO = "Each view plays in this browser, with nothing to install and no connection."


class View(NamedTuple):
    title: str
    needs: Sequence[Step[Any]]
    of_document: Callable[[Analysis, int], SavedView]


VIEWS = {
    "grammar": View("Re-Pair", [steps.GRAMMAR], grammar.of_document),
    "training": View("Training", [], training.forming_in),
    "pass": View("One pass", [], training.one_pass_in),
    "trees": View("Trees", [steps.RTM], trees.of_document),
    "particles": View("Particles", [steps.TRAINING[models.MIXTURE.id]], particles.of_document),
    "changes": View("Changes", [steps.SEGMENTS], changes.of_document),
}


def needs(names: Sequence[str] = tuple(VIEWS)) -> list[Step[Any]]:
    return [step for name in names for step in VIEWS[name].needs]


def lesson(
    analysis: Analysis, documents: Sequence[int], names: Sequence[str] = tuple(VIEWS)
) -> bytes:
    """A zip of these views of each document, with `index.html`, which says if one is left out."""
    views: dict[str, SavedView] = {}
    notes = []
    for document in documents:
        for name in names:
            try:
                saved = VIEWS[name].of_document(analysis, document)
            except InputError as error:
                source = analysis.corpus.documents[document].id
                notes.append(f"“{source}” has no {VIEWS[name].title} view. {error}")
            else:
                views[f"{len(views) + 1}-{name}.html"] = saved
    if not views:
        raise InputError(" ".join(notes))
    title = f"Lesson: {analysis.project.name}"
    index = page(
        "exports/lesson.html",
        title=title,
        intro=_INTRO,
        notes=notes,
        views=views,
        allowed_scripts="'none'",
    )
    return zipped({"index.html": index} | {name: as_html(each) for name, each in views.items()})

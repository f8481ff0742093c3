"""A project to code in, with no model."""

from rtm.executors import connect
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.annotations.codebook_edits import code_at
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.features.codes import edits
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText, NewCoding
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.sources import UploadSource

MILL = File(
    "mill.txt",
    "The mill 🔥 burned down in the night, and nobody saw the fire begin.\n\n"
    "Wages were paid late all winter, so the weavers went hungry.\n\n"
    "In spring the owner built the mill again, with the weavers' own hands.".encode(),
)
HARBOUR = File(
    "harbour.txt",
    b"The harbour froze over, and no boat could leave the harbour for a month.\n\n"
    b"Wages stopped for the crews, and the owner of the boats paid nothing.",
)


def quietly(doing, done):
    pass


def prepared(workspace, files=(MILL, HARBOUR), changes=None):
    project = workspace.create("Coded")
    project.set("source", UploadSource.keep(project, files).identity)
    analysis = Analysis(project, changes)
    compute(analysis, [steps.CORPUS], connect(), quietly)
    analysis.save_changes()
    project.open()
    return project


def coded(project):
    return CodedText.of(Analysis(project))


def place_of(project, words):
    for index, document in enumerate(Analysis(project).corpus.documents):
        if (start := document.text.find(words)) >= 0:
            return index, start, start + len(words)
    raise LookupError(words)


def code(project, words, path, **fields):
    annotations = Annotations(project)
    with codes.step(annotations, f"Code as {path}"):
        new = NewCoding(*place_of(project, words), code_at(annotations, path), fields)
        return CodedText(annotations, Analysis(project).corpus).add([new])


def quotations(project):
    text = coded(project)
    rows = text.codings
    return sorted(
        (text.codebook.paths[code], text.corpus.documents[document].text[start:stop])
        for document, start, stop, code in zip(
            rows.document, rows.start, rows.stop, rows.code, strict=True
        )
    )


def id_of(project, path):
    book = coded(project).codebook
    return book.ids[book.find(path)]


def edit(project, action, **values):
    """As from the browser."""
    with project.transaction():
        edits.apply(project, Annotations(project), {"action": action, **values})

"""Handing an edit from the browser to `features/NAME/edits.py`."""

from importlib import import_module

from rtm.errors import InputError
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.server.edits import Edit
from rtm_explorer.storage.project import Project

_EDITABLE = ("changes", "codes", "project", "topics")


def apply(feature: str, project: Project, annotations: Annotations, edit: Edit) -> None:
    if feature not in _EDITABLE:
        raise InputError("This page is out of date. Reload it.")
    # Imported late, as a first page must not wait for numba.
    import_module(f"{__package__}.{feature}.edits").apply(project, annotations, edit)

"""Making the edit that comes from a project's name field."""

from rtm.errors import InputError
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.server.edits import Edit
from rtm_explorer.storage.project import Project

LONGEST_NAME = 200


def apply(project: Project, annotations: Annotations, edit: Edit) -> None:
    name = edit["text"].strip()
    if len(name) > LONGEST_NAME:
        raise InputError(f"A project's name can have {LONGEST_NAME} characters.")
    project.rename(name or project.name)

"""Making the edits that come from the Topics page's fields and from its list of names."""

from rtm.errors import InputError
from rtm_explorer.annotations import topics
from rtm_explorer.annotations.store import Annotations
from rtm_explorer.server.edits import Edit
from rtm_explorer.storage.project import Project

LONGEST_NAME = 200


def apply(project: Project, annotations: Annotations, edit: Edit) -> None:
    seen = topics.Training(**edit["training"])
    topic = topics.Topic(**edit["topic"]) if edit.get("topic") else None
    match edit["action"]:
        case "name" if len(edit["text"]) > LONGEST_NAME:
            raise InputError(f"A name can have {LONGEST_NAME} characters. A note can be longer.")
        case "name" | "note" as field if topic:
            topics.write(annotations, seen, topic, **{field: edit["text"].strip()})
        case "hide" if topic:
            topics.write(annotations, seen, topic, hidden=edit["isOn"])
        case "place":
            topics.place(annotations, seen, edit["id"], topic)
        case "delete":
            topics.delete(annotations, seen, edit["id"])
        case "confirm":
            topics.confirm(annotations, seen)
        case "copy":
            topics.copy(annotations, seen, edit["ids"])
        case other:
            raise ValueError(other)

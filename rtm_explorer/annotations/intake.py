"""What has been taken in from colleagues' copies, so that a later copy brings only what is new."""

from pydantic import Field

from rtm_explorer.annotations.store import Annotation

INTAKE_ID = "all"


class Intake(Annotation):
    """A project has one. It is an annotation so that undoing an intake forgets it too."""

    kind = "intake"

    digests: dict[str, str] = Field(default_factory=dict)
    """By id, of each record as it last came."""
    same: dict[str, str] = Field(default_factory=dict)
    """By its id there, the id here of each code or coder that the two copies made separately."""


KINDS = (Intake,)

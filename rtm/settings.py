"""The base of every step's settings.

One frozen object per step gives the widgets and their defaults, the command line's flags, the
validation and the key of the stored result. Declare a field as

    n_topics: int | None = Field(None, ge=1, le=500, title="Topics", description="Plain words.")

`None` means "choose from the data". `json_schema_extra=EXPERT` keeps a field one click away.
"""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rtm.errors import InputError

EXPERT: dict[str, Any] = {"expert": True}


class Settings(BaseModel):
    """Validated, immutable and hashable. A bad value raises `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise InputError(_first_problem(error)) from None

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        return type(self)(**{**dict(self), **changes})


def _first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return f"{reason}."
    name = problem["loc"][0]
    if problem["type"] == "extra_forbidden":
        return f"There is no setting named {name}."
    return f"The setting {name} cannot be {problem['input']!r}: {reason[0].lower()}{reason[1:]}."

"""The base of every step's settings.

One frozen object per step gives the widgets and their defaults, the command line's flags, the
validation and the key of the stored result. Declare a field as

    n_topics: int | None = Field(None, ge=1, le=500, title="Topics", description="Plain words.")

`None` means "choose from the data". `json_schema_extra=EXPERT` keeps a field one click away.
A setting added after a release says what earlier results were made with:

    pooled: Annotated[bool, Formerly(False)] = Field(True, ...)
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from rtm.errors import InputError

EXPERT: dict[str, Any] = {"expert": True}

_REASONS = {
    "greater_than": "it must be more than {gt:,.15g}",
    "greater_than_equal": "it must be at least {ge:,.15g}",
    "less_than": "it must be less than {lt:,.15g}",
    "less_than_equal": "it must be at most {le:,.15g}",
    "literal_error": "it must be {expected}",
    "finite_number": "it must be a finite number",
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "it must be a whole number"),
    **dict.fromkeys(("float_type", "float_parsing"), "it must be a number"),
}


class SettingError(InputError):
    """A refused setting. The message has the name that Python uses, and `reason` the cause alone.

    A form or a command words it with its own label or flag for `name`, which is None where no one
    setting is to blame.
    """

    def __init__(self, message: str, name: str | None = None, reason: str = "") -> None:
        super().__init__(message)
        self.name, self.reason = name, reason


@dataclass(frozen=True)
class Formerly:
    """Marks a setting that was added later, with the value that gives the earlier behaviour."""

    value: Any


class Settings(BaseModel):
    """Validated, immutable and hashable. A bad value raises `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise _first_problem(error) from None

    @classmethod
    def restored(cls, values: Mapping[str, Any]) -> Self:
        """Settings that were saved. One that has been added since takes its `Formerly` value."""
        former = {
            name: mark.value
            for name, field in cls.model_fields.items()
            for mark in field.metadata
            if isinstance(mark, Formerly)
        }
        return cls(**{**former, **values})

    def replace(self, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        return type(self)(**{**dict(self), **changes})


def _first_problem(error: ValidationError) -> SettingError:
    problem = error.errors()[0]
    reason = problem["msg"].removeprefix("Value error, ").rstrip(".")
    if not problem["loc"]:
        return SettingError(f"{reason}.")
    name = str(problem["loc"][0])
    if problem["type"] == "extra_forbidden":
        return SettingError(f"There is no setting named {name}.")
    if problem["type"] in _REASONS:
        reason = _REASONS[problem["type"]].format(**problem.get("ctx", {}))
    reason = reason[0].lower() + reason[1:]
    return SettingError(
        f"The setting {name} cannot be {problem['input']!r}: {reason}.", name, reason
    )

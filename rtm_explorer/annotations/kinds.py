"""Every kind of annotation, and the check that an opened file holds no other."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import TypeAdapter

from rtm_explorer.annotations import boundaries, codes, guesses, intake, names, subjects, topics
from rtm_explorer.annotations.store import PREFIX, UNDO_PREFIX, Annotation, Values

KINDS: dict[str, type[Annotation]] = {
    kind.kind: kind
    for module in (topics, boundaries, names, subjects, codes, intake, guesses)
    for kind in module.KINDS
}


def check(entries: Mapping[str, Any]) -> None:
    """Raises `ValueError` or `KeyError` if any of a project's annotations is not of its kind."""
    records = TypeAdapter(dict[Literal["values", "edited"], Values])
    times, steps = TypeAdapter(dict[str, float]), TypeAdapter(list[dict[str, Values]])
    for key, entry in entries.items():
        if key.startswith(PREFIX):
            _check_values(key, records.validate_python(entry)["values"])
            times.validate_python(entry["edited"], strict=True)
        elif key.startswith(UNDO_PREFIX):
            for step in steps.validate_python(entry):
                for changed, values in step.items():
                    _check_values(changed, {k: v for k, v in values.items() if v is not None})


def _check_values(key: str, values: Values) -> None:
    if not key.startswith(PREFIX):
        raise KeyError(key)
    KINDS[key.split("/")[1]].model_validate(values)

"""A settings class described field by field, for the forms and the command line's flags."""

from dataclasses import dataclass
from functools import cache
from typing import Any

from rtm.settings import Settings


@dataclass(frozen=True)
class SettingField:
    name: str
    title: str
    description: str
    kind: str
    """A JSON Schema type: "boolean", "integer", "number", "string" or "array"."""
    choices: tuple[Any, ...]
    minimum: float | None
    maximum: float | None
    is_optional: bool
    is_expert: bool


@cache
def fields_of(settings: type[Settings]) -> tuple[SettingField, ...]:
    properties = settings.model_json_schema()["properties"]
    return tuple(_describe(name, schema) for name, schema in properties.items())


def _describe(name: str, schema: dict[str, Any]) -> SettingField:
    options = schema.get("anyOf", [schema])
    value = next(option for option in options if option["type"] != "null")
    return SettingField(
        name,
        schema["title"],
        schema.get("description", ""),
        value["type"],
        tuple(value.get("enum", ())),
        value.get("minimum", value.get("exclusiveMinimum")),
        value.get("maximum", value.get("exclusiveMaximum")),
        is_optional={"type": "null"} in options,
        is_expert=schema.get("expert", False),
    )

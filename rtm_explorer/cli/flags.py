"""Flags made from the steps' settings."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from rtm.errors import InputError
from rtm.settings import SettingError, Settings
from rtm_explorer.pipeline.setting_fields import SettingField, fields_of
from rtm_explorer.pipeline.step import Step

_TYPES = {"integer": int, "number": float, "string": str, "array": str}
_PREFIX = "setting_"


def add_settings(parser: argparse.ArgumentParser, steps: Iterable[Step[Any]]) -> None:
    """Steps that have a setting of the same name, such as the seed, share its flag."""
    added = {"meaning"}  # Its flags may download a model, and are made in `cli.meaning`.
    for step in steps:
        group = parser.add_argument_group(step.doing.lower())
        for field in fields_of(step.settings()):
            if field.name not in added:
                added.add(field.name)
                group.add_argument(_flag(field.name), **_options(field))


def with_flags(settings: Settings, flags: argparse.Namespace) -> Settings:
    given = {name: vars(flags).get(_PREFIX + name) for name in type(settings).model_fields}
    try:
        return settings.replace(**{k: value for k, value in given.items() if value is not None})
    except SettingError as error:
        if error.name is None:
            raise
        raise InputError(
            f"{_flag(error.name)} cannot be {given[error.name]}: {error.reason}."
        ) from None


def setting_destination(name: str) -> str:
    """The attribute of the parsed flags that holds a setting."""
    return _PREFIX + name


def _flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _options(field: SettingField) -> dict[str, Any]:
    options: dict[str, Any] = {
        "dest": _PREFIX + field.name,
        "help": f"{field.title}. {field.description}".replace("%", "%%"),
    }
    if field.kind == "boolean":
        return {**options, "action": argparse.BooleanOptionalAction}
    options["type"] = _TYPES[field.kind]
    if field.choices:
        return {**options, "choices": field.choices}
    if field.kind == "array":
        options |= {"action": "append", "help": options["help"] + " Repeat it for each entry."}
    return {**options, "metavar": "TEXT" if options["type"] is str else "N"}


def bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None

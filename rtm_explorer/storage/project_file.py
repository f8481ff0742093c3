"""Moved to `rtm_explorer.exports.project_file`."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    return getattr(import_module("rtm_explorer.exports.project_file"), name)

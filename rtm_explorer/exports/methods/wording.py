"""Words and values in a sentence."""

from collections.abc import Sequence
from typing import Any


def quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)


def shown(value: Any) -> str:
    """A setting's value."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(map(str, value)) or "none"
    return "automatic" if value is None else str(value) or "none"

"""Lists in a sentence."""

from collections.abc import Sequence


def listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def quoted(texts: Sequence[str]) -> str:
    return ", ".join(f"“{text}”" for text in texts)

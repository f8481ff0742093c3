"""Format 1 kept a topic's edits under its model's key, and copied them into a retrained model."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

_USUAL_MODEL = "rtm"
"""For edits whose model is no longer held."""
_WRITTEN = ("name", "note", "hidden")
_SHARED_WORDS = 10


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    """Each model shows what it showed, and lists as unplaced what was written on others alone."""
    result = {key: value for key, value in entries.items() if not key.startswith("topic/")}
    topics: defaultdict[tuple[str, int], dict[str, Any]] = defaultdict(dict)
    for key, value in entries.items():
        if key.startswith("topic/") and not key.endswith("/answered"):
            _, model_key, index, field = key.split("/")
            topics[model_key, int(index)][field] = value

    notes: dict[str, dict[str, Any]] = {}
    places: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for (model_key, topic), old in sorted(topics.items(), key=lambda t: -t[1].get("edited", 0)):
        if not any(name in old for name in _WRITTEN):
            continue
        model = files.get(model_key, _USUAL_MODEL)
        copies = (
            id
            for id, note in notes.items()
            if id.startswith(f"{model}/") and model_key not in places[id] and _is_copy(old, note)
        )
        id = next(copies, f"{model}/{len(notes)}")
        notes.setdefault(id, old | {"number": topic + 1})
        places[id][model_key] = topic

    for id, note in notes.items():
        result[f"annotation/topic/{id}"] = {"values": note, "edited": {}}
        held = [key for key, kind in files.items() if id.startswith(f"{kind}/")]
        for key in {*held, *places[id]}:
            place = {"is_fixed": True} | ({"topic": places[id][key]} if key in places[id] else {})
            result[f"annotation/topic-place/{key}/{id}"] = {"values": place, "edited": {}}
    return result


def _is_copy(one: dict[str, Any], other: dict[str, Any]) -> bool:
    shared = len(one.get("words", {}).keys() & other.get("words", {}).keys())
    return shared >= _SHARED_WORDS and all(one.get(name) == other.get(name) for name in _WRITTEN)

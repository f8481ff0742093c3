"""Format 1 saved some places by the labels of their controls, where format 2 has ids."""

from collections.abc import Mapping
from typing import Any

_IDS = {
    "topics_order": {
        "Largest first": "size",
        "By number": "number",
        "Most coherent first": "coherence",
        "Most stable first": "stability",
        "Earliest peak first": "peak",
    },
    "train_tab": {"How many topics?": "sweep"},
    "phrase_order": {"Key phrases": "key", "Most frequent": "frequent"},
    "search_shape": {"Word tree": "tree", "Word links": "links"},
    "search_order": {"Text order": "text", "Word before": "before", "Word after": "after"},
    "topics_view": {},
    "topics_period": {},
}
"""Any other label's id is that label in lower case."""


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    result = dict(entries)
    for name, ids in _IDS.items():
        if isinstance(label := entries.get(f"place/{name}"), str):
            result[f"place/{name}"] = ids.get(label, label.lower())
    match entries.get("place/topics_group"):
        case [axis, str(period), group]:
            result["place/topics_group"] = [axis, period.lower(), group]
    return result

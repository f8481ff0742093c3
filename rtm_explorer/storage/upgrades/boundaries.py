"""Format 1 kept `boundary/DIGEST/count`, and `boundary/DIGEST/OFFSET/` state, label and note.

They name no document and quote no text, which only the corpus can supply. So their records get ids
that `pipeline/corrections.py` looks for, and are completed there.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from typing import Any


def upgraded(entries: Mapping[str, Any], files: Mapping[str, str]) -> dict[str, Any]:
    result, joined = {}, _joined_digest(entries.get("place/changes_texts"))
    records: defaultdict[str, dict[str, Any]] = defaultdict(dict)
    for key, value in entries.items():
        if not key.startswith("boundary/"):
            result[key] = value
            continue
        _, digest, *where = key.split("/")
        id = f"{'joined' if digest == joined else 'text'}/format1-{digest}"
        if where == ["count"]:
            records[f"cutting/{id}"] = {"anchor": {"digest": digest}, "count": value}
            continue
        offset, part = where
        record = records[f"boundary/{id}-{offset}"]
        record["anchor"] = {"digest": digest, "offset": int(offset)}
        if part != "state":
            record[part] = value
        elif value == "deleted":
            record["is_removed"] = True
    return result | {f"annotation/{id}": {"values": r, "edited": {}} for id, r in records.items()}


def _joined_digest(texts: object) -> str | None:
    """Of the two texts that were pasted on Changes, as format 1 joined them."""
    match texts:
        case [str(first), str(second)]:
            first, second = first.strip(), second.strip()
            glue = next((end for end in ("\n\n", "\n") if end in first or end in second), " ")
            text = first + glue + second
            return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]
    return None

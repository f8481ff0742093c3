"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rtm.errors import InputError
from rtm.reading.columns import is_known_name, is_text_name, listing
from rtm.reading.content import SourceFile, Table
from rtm.reading.limits import check_before_parsing, check_rows, check_table

# Numbers stay as written, so that an id of twenty digits keeps them all.
_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False
)
_BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1e]*")
# A Twitter archive holds JSON as scripts.
_ASSIGNMENT = re.compile(r"[\w.]+ *=")
_LAST_COMMA = re.compile(r", *}(?=,? *$)")
_SURROGATE = re.compile("[\ud800-\udfff]")


def read(source: SourceFile) -> list[Table]:
    text = source.text()
    if assignment := _ASSIGNMENT.match(text):
        text = text[assignment.end() :].rstrip("; \n")
    check_before_parsing(text, ",[{")
    try:
        values, numbers, unit = _parse(source, text)
        if len(values) == 1:
            values = _records_in(source, values[0])
            numbers, unit = list(range(1, len(values) + 1)), "record"
        check_rows(len(values))
        records = [
            _flatten(value if isinstance(value, dict) else {"text": value})
            for value in _unwrapped(values)
        ]
    except RecursionError:
        raise InputError("The JSON is nested too deeply to read.") from None
    names = list({name: None for record in records for name in record})
    check_table(len(records), len(names))
    rows = [[record.get(name, "") for name in names] for record in records]
    if re.search(r"\\u[dD][89a-fA-F]", text):
        # A text that was cut short in the middle of an emoji leaves half of it.
        names, *rows = ([_SURROGATE.sub("\ufffd", cell) for cell in row] for row in [names, *rows])
    return [Table(names, rows, numbers, unit)] if names else []


def _parse(source: SourceFile, text: str) -> tuple[list[Any], list[int], str]:
    """Values one after another, however they are laid out; or else the lines that are whole."""
    values, numbers = [], []
    try:
        for number, value in _values(text):
            values.append(value)
            numbers.append(number)
            check_rows(len(values))
        return values, numbers, "line"
    except json.JSONDecodeError as error:
        problem = f"It is not valid JSON at line {error.lineno}, column {error.colno}."
    if not values and source.name.lower().endswith(".json"):
        raise InputError(problem)
    values, numbers, broken = [], [], []
    check_rows(text.count("\n"))
    for number, line in enumerate(text.split("\n"), 1):
        try:
            found = [value for _, value in _values(_LAST_COMMA.sub("}", line))]
        except json.JSONDecodeError:
            broken.append(number)
            continue
        values += found
        numbers += [number] * len(found)
    if not any(isinstance(value, dict) for value in values):
        raise InputError(problem)
    source.leave_out("Not valid JSON.", "line", broken)
    return values, numbers, "line"


def _values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value, with the line that it starts on."""
    line, counted, end = 1, 0, 0
    while (gap := _BETWEEN_VALUES.match(text, end)) and (start := gap.end()) < len(text):
        line += text.count("\n", counted, start)
        counted = start
        value, end = _DECODER.raw_decode(text, start)
        yield line, value


def _records_in(source: SourceFile, value: Any) -> list[Any]:
    """The records of a file that is one value: a list, a wrapped list, a mapping or columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    named = [part for name, part in value.items() if is_text_name(name)]
    if named and isinstance(named[0], str):
        return [value]
    if named and all(isinstance(part, dict) for part in parts):
        return [{name: part.get(key) for name, part in value.items()} for key in named[0]]
    if _are_columns(parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row, strict=True)) for row in value["data"]]
    if parts[1:] and all(isinstance(part, dict) for part in parts) and parts[0].keys() & parts[1]:
        return [{"id": key} | part for key, part in value.items()]
    if all(isinstance(part, str) for part in parts):
        is_record = len(parts) < 2 or any(map(is_known_name, value))
        return [value] if is_record else [{"id": key, "text": text} for key, text in value.items()]
    sizes = {name: len(str(part)) for name, part in value.items()}
    main = max(sizes, key=sizes.__getitem__)
    if not isinstance(value[main], dict | list):
        return [value]
    if others := [name for name in value if name != main]:
        reason, outside = (
            f"Outside the records, which are in “{main}”.",
            (_cell(value[name]) for name in others),
        )
        source.leave_out_text(reason, listing(others), outside)
    return _records_in(source, value[main])


def _unwrapped(values: list[Any]) -> list[Any]:
    """Twitter wraps each record as {"tweet": …}, and Reddit as {"kind": …, "data": …}."""
    first = values[0] if values else None
    keys = set(first) - {"kind"} if isinstance(first, dict) else set()
    if len(keys) != 1:
        return values
    (key,) = keys
    is_wrapped = all(
        isinstance(value, dict)
        and value.keys() == values[0].keys()
        and isinstance(value[key], dict)
        for value in values
    )
    if not is_wrapped:
        return values
    return [
        {name: part for name, part in each.items() if name != key} | each[key] for each in values
    ]


def _are_columns(parts: list[Any]) -> bool:
    """Two or more equally long lists of plain values."""
    return len(parts) > 1 and all(
        isinstance(part, list)
        and len(part) == len(parts[0])
        and not any(isinstance(item, dict | list) for item in part)
        for part in parts
    )


def _flatten(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    """{"user": {"name": …}} becomes the column "user.name"."""
    flat = {}
    for name, value in record.items():
        if isinstance(value, str):
            flat[prefix + name] = value
        elif isinstance(value, dict):
            flat.update(_flatten(value, f"{prefix}{name}."))
        else:
            flat[prefix + name] = _cell(value)
    return flat


def _cell(value: Any) -> str:
    """A list of sentences becomes lines, and a list of tags or tokens one line."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        items = list(map(_cell, value))
        return ("\n" if any(" " in item for item in items) else " ").join(items)
    if isinstance(value, bool):
        return str(value).lower()
    return value or ""

"""Tables: a document in each row."""

from rtm.reading.content import Format

FORMATS = (
    Format("CSV", "delimited", (".csv", ".tsv")),
    Format("CSV", "tabbed", within=(".txt",), opening=r"[^\n\t]*\t"),
    Format("Excel", "excel", (".xlsx", ".xlsm")),
    Format("JSON", "json_records", (".json", ".jsonl", ".ndjson")),
)
PASSES: tuple[str, ...] = ()

"""Tables: a document in each row."""

from rtm.reading.content import Format

_NAMES_WITH_TEXT = r'(?i)(?="?\w++"?(?:[,;]"?\w++"?)++\n)[^\n]*\btext\b'

FORMATS = (
    Format(
        "CSV", "delimited", (".csv", ".tsv", ".tab"), within=(".txt",), opening=_NAMES_WITH_TEXT
    ),
    Format("CSV", "tabbed", within=(".txt",), opening=r"[^\n\t]{0,500}+\t"),
    Format("MALLET", "mallet", within=(".txt",), opening=r"[^\W\d][^\s\d]*\d\S* \S+ [^\n]+\n"),
    Format("Excel", "excel", (".xlsx", ".xlsm")),
    Format("Excel", "workbooks", (".xls", ".xlsb")),
    Format("OpenDocument", "workbooks", (".ods",)),
    Format("SPSS", "labelled", (".sav", ".zsav"), magic=(b"$FL2", b"$FL3")),
    Format("Stata", "labelled", (".dta",), magic=(b"<stata_dta>",)),
    Format("JSON", "json_records", (".json", ".jsonl", ".ndjson")),
    Format("JSON", "json_records", within=(".txt",), opening=r'\s*(?:\[\s*)?\{\s*"[^"\n]+"\s*:'),
    Format(
        "tweets.js",
        "json_records",
        within=(".js",),
        opening=r"(?:window\.YTD\.\w*tweets?\.part|Grailbird\.data\.tweets_)\w+ *=",
    ),
)
PASSES: tuple[str, ...] = ()

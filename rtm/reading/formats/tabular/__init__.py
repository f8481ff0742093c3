"""Tables: a document in each row."""

from rtm.reading.content import Format

_TAB_OR_NAMES = r'(?:[^\n\t]{0,200}+\n){0,5}+[^\n\t]{0,500}+\t|"?\w++"?(?:[,;]"?\w++"?)++\n'

FORMATS = (
    Format("CSV", "delimited", (".csv", ".tsv", ".tab")),
    Format("CSV", "saved_as_text", within=(".txt",), opening=_TAB_OR_NAMES),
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

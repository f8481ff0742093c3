"""Many records in one file, each a dated document."""

from rtm.reading.content import Format

MAIL_ENDINGS = (".mbox", ".mbx", ".eml")

# A database may write a few lines of its own above the first record.
_FEW_LINES = r"(?:.*+\n){0,20}?"
_MAIL_HEADER = r"(?:[\w-]++:.*+\n(?:[ \t].*+\n)*+)"

FORMATS = (
    Format("Factiva", "factiva_page", within=(".html", ".htm")),
    Format(
        "RIS, PubMed and Web of Science",
        "tagged",
        (".ris", ".nbib", ".ciw", ".enw"),
        within=(".txt",),
        opening=rf"{_FEW_LINES}(?:TY  ?- |PMID- *\d|PT [A-Z] *\n[A-Z][A-Z\d] |%0 \w)",
    ),
    Format(
        "BibTeX",
        "bibtex",
        (".bib", ".bibtex"),
        within=(".txt",),
        opening=rf"{_FEW_LINES}@\w++ ?\{{[^\n,]*+,\s*+[\w-]++\s*+=",
    ),
    Format(
        "e-mail",
        "mail",
        MAIL_ENDINGS,
        within=(".txt",),
        opening=rf"From .*+\n[\w-]++:|{_MAIL_HEADER}*?(?i:Message-ID|MIME-Version|Received): ",
    ),
    Format("REFI-QDA projects", "refi", (".qdpx", ".qdc")),
)
PASSES = ("nexis", "factiva", "whatsapp")

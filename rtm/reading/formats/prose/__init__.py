"""Running text: a document in each file."""

from rtm.reading.content import Format

_TEI_ROOT = r"<(?:\w+:)?(?:TEI(?:\.2)?|teiCorpus)[\s>]"

FORMATS = (
    Format("text", "plain", (".txt",)),
    Format("Word", "word", (".docx", ".docm", ".dotx")),
    Format("PDF", "pdf", (".pdf",), magic=(b"%PDF-",)),
    Format("OpenDocument", "opendocument", (".odt", ".ott", ".fodt")),
    Format("RTF", "rtf", (".rtf",), magic=(b"{\\rtf",)),
    Format("EPUB", "epub", (".epub",)),
    Format(
        "TEI", "tei", (".tei",), within=(".xml", ".txt"), opening=rf"(?s)(?=\s*<).*?{_TEI_ROOT}"
    ),
    Format("Markdown", "markdown", (".md", ".markdown")),
    Format("web pages", "web", (".html", ".htm", ".xhtml")),
    Format("web pages", "web_archive", (".mht", ".mhtml")),
)
PASSES = ("gutenberg", "aozora", "references", "unspaced", "chapters")

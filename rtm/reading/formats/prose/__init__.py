"""Running text: a document in each file."""

from rtm.reading.content import Format

FORMATS = (
    Format("text", "plain", (".txt",)),
    Format("Word", "word", (".docx",)),
    Format("PDF", "pdf", (".pdf",), magic=(b"%PDF-",)),
    Format("Markdown", "markdown", (".md", ".markdown")),
    Format("web pages", "web", (".html", ".htm", ".xhtml")),
)
PASSES: tuple[str, ...] = ()

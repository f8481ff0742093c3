"""Tables with tabs between their cells, which spreadsheets and databases save as .txt."""

from rtm.reading.columns import is_text_name
from rtm.reading.content import SourceFile, Table
from rtm.reading.formats.tabular import delimited


def read(source: SourceFile) -> list[Table] | None:
    header = source.text()[:10_000].partition("\n")[0].split("\t")
    if source.settings.text_column in header or any(map(is_text_name, header)):
        return delimited.read(source)
    return None

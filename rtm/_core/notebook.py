"""What corpora, grammars and models show in a notebook."""

from collections.abc import Sequence
from html import escape

from rtm._core.wording import shortened

ROWS = 10
"""Of a long list, such as documents or rules."""
_OPENING = 120


def table(
    title: str, columns: Sequence[str], rows: Sequence[Sequence[object]], note: str = ""
) -> str:
    """HTML in which whatever the cells hold shows as plain text."""

    def line(cells: Sequence[object], tag: str) -> str:
        written = (f'<{tag} style="text-align:left">{escape(str(cell))}</{tag}>' for cell in cells)
        return f"<tr>{''.join(written)}</tr>"

    # Without these classes, Jupyter sets what lies between two dollar signs as a formula.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(title)}</b></p>'
        f"<table><thead>{line(columns, 'th')}</thead>"
        f"<tbody>{''.join(line(row, 'td') for row in rows)}</tbody></table>"
        f"<p>{escape(note)}</p></div>"
    )


def opening(text: str) -> str:
    return shortened(text.strip(), _OPENING)

"""Users' text in a plotly figure, which would read tags in it."""

from html import escape

from rtm._core.wording import shortened


def literal(text: str, most: int) -> str:
    return escape(shortened(text, most), quote=False)

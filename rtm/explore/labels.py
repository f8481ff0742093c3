"""Users' text in a plotly figure, which would read tags in it."""

from rtm._core.wording import shortened

# A notebook reads $…$ as a formula, and Streamlit replaces colour codes such as #000001.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "$": "&#36;", "#": "&#35;"})


def literal(text: str, most: int) -> str:
    return shortened(text, most).translate(_ENTITIES)

"""The divisions between tokens."""

from enum import IntEnum


class Break(IntEnum):
    """The strongest division between a token and the one before it."""

    NONE = 0
    CLAUSE = 1
    SENTENCE = 2
    PARAGRAPH = 3
    DOCUMENT = 4

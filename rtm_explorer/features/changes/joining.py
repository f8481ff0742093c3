"""Two texts made into one, so that a change of subject has a known place."""

from rtm.document import Document


def joined(first: str, second: str) -> Document:
    """The join looks like the texts' other breaks, so that no method can find it by its layout."""
    first, second = first.strip(), second.strip()
    glue = next((end for end in ("\n\n", "\n") if end in first or end in second), " ")
    return Document("joined", first + glue + second, joins=(len(first + glue),))

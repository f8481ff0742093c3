"""Where a class thinks that a document changes subject. No segment or export depends on it."""

from pydantic import NonNegativeInt

from rtm_explorer.annotations.store import Annotation


class Guess(Annotation):
    """Its id is the document's, as `Corrections.document_id` gives it."""

    kind = "guess"

    offsets: tuple[NonNegativeInt, ...] = ()


KINDS = (Guess,)

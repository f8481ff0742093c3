"""From documents to a corpus: tokens, breaks, stop words, stems, cuts and passages."""

from rtm.text.languages import LANGUAGES, stop_list
from rtm.text.preparation import Preparation
from rtm.text.preparing import prepare, prepare_again, sentence_corpus
from rtm.text.removal import Fate, require_enough_words, token_fates

__all__ = [
    "LANGUAGES",
    "Fate",
    "Preparation",
    "prepare",
    "prepare_again",
    "require_enough_words",
    "sentence_corpus",
    "stop_list",
    "token_fates",
]

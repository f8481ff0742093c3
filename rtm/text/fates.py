"""Why each token of a corpus is or is not modelled, and whether enough of them are."""

import numpy as np

from rtm._core.arrays import Ints
from rtm._core.wording import plural
from rtm.errors import InputError
from rtm.text.corpus import REMOVED, Corpus
from rtm.text.removal import Fate, removals

# What took a token, in the words that a page shows, and the settings that a program would change.
_CAUSES = {
    Fate.STOP_WORD: (
        "the stop list (“Set stop words aside”, “Largest share of passages”)",
        ("use_stop_words", "max_word_share"),
    ),
    Fate.RARE: ("“Fewest uses of a word”", ("min_word_count",)),
    Fate.NUMBER: ("leaving out numbers (“Model numbers”)", ("numbers",)),
    Fate.MARKUP: ("leaving out links and tags (“Model links and tags”)", ("markup",)),
    Fate.EXCLUDED_WORD: ("“Words to leave out”", ("excluded_words",)),
    Fate.EXCLUDED_PHRASE: ("“Phrases to leave out”", ("excluded_phrases",)),
    Fate.EXCLUDED_SPEAKER: ("“Speakers to leave out”", ("excluded_speakers",)),
    Fate.SPEAKER_LABEL: ("leaving out speakers' names (“Recognise speakers”)", ("speakers",)),
    Fate.SPOKEN_NAME: ("leaving out spoken names (“Model speakers' names”)", ("spoken_names",)),
    Fate.FILLER: ("“Set filler aside”", ("filler",)),
}


def token_fates(corpus: Corpus) -> Ints:
    """A `Fate` for each token."""
    # The extra entry is the one that REMOVED indexes.
    fates = np.append(corpus.is_stop, Fate.RARE).astype(np.uint8)[corpus.token_word]
    if corpus.preparation is None:
        return fates
    removed = removals(corpus.documents, corpus.tokenisation, corpus.words, corpus.rules)
    return np.where(corpus.token_word == REMOVED, np.maximum(fates, removed), fates)


def require_enough_words(corpus: Corpus) -> None:
    """Raise an `InputError` that names the cause, unless at least two tokens are modelled."""
    left = len(corpus.content.words)
    if left >= 2:
        return
    if corpus.n_tokens == 0:
        raise InputError("The text holds no words: only spaces, punctuation or pictures.")
    if corpus.n_tokens == 1:
        raise InputError(
            "The text is only one word long, which is too short to model. "
            "Add more text, or set the units to characters to study its letters."
        )
    counts = np.bincount(token_fates(corpus), minlength=len(Fate))
    causes = sorted((fate for fate in _CAUSES if counts[fate]), key=lambda fate: -counts[fate])
    taken = " and ".join(f"{_CAUSES[fate][0]} took {counts[fate]:,}" for fate in causes)
    error = InputError(
        f"{'Only one word is' if left else 'No words are'} left to model: "
        f"of {plural(corpus.n_tokens, 'word')}, {taken}."
    )
    error.add_note(f"Settings: {', '.join(name for fate in causes for name in _CAUSES[fate][1])}.")
    raise error

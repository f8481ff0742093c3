"""Dictionary forms, from simplemma."""

from importlib.metadata import version

from rtm.text.forms import normalise

# The languages that simplemma has, with its code where that differs from ours.
_LEMMATISED = {
    code: code
    for code in """ar bg ca cs da de el en eo es et fa fi fr ga gl he hi hu hy id it la lt lv ms nl
    pl pt ro ru sk sl sv sw tl tr uk""".split()
} | {"hr": "hbs", "no": "nb"}


def can_lemmatise(language: str) -> bool:
    return language in _LEMMATISED


def lemmatiser() -> str:
    return f"simplemma {version('simplemma')}"


def lemmatise(words: list[str], language: str) -> list[str]:
    """Dictionary forms, in lower case. An unknown word, a number or a phrase stays as it is."""
    if not can_lemmatise(language):
        return words.copy()
    import simplemma

    def lemma(word: str) -> str:
        if not word or " " in word or any(map(str.isdigit, word)):
            return word
        # The packed dictionary takes a fifth of the memory, and each word is looked up only once.
        return simplemma.lemmatize(word, _LEMMATISED[language], low_memory=True)

    return normalise(list(map(lemma, words)), language)

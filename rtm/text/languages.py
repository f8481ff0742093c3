"""What differs between languages: names, stop lists and stemmers, and how one is recognised."""

import re
from collections import Counter
from functools import cache
from itertools import filterfalse

import Stemmer
import stopwordsiso

from rtm.text import english
from rtm.text.forms import normalise

OTHER = "other"

# fmt: off
LANGUAGES = {
    "af": "Afrikaans", "ar": "Arabic", "hy": "Armenian", "eu": "Basque", "bn": "Bengali",
    "br": "Breton", "bg": "Bulgarian", "ca": "Catalan", "zh": "Chinese", "hr": "Croatian",
    "cs": "Czech", "da": "Danish", "nl": "Dutch", "en": "English", "eo": "Esperanto",
    "et": "Estonian", "fi": "Finnish", "fr": "French", "gl": "Galician", "de": "German",
    "el": "Greek", "gu": "Gujarati", "ha": "Hausa", "he": "Hebrew", "hi": "Hindi",
    "hu": "Hungarian", "id": "Indonesian", "ga": "Irish", "it": "Italian", "ja": "Japanese",
    "ko": "Korean", "ku": "Kurdish", "la": "Latin", "lv": "Latvian", "lt": "Lithuanian",
    "ms": "Malay", "mr": "Marathi", "no": "Norwegian", "fa": "Persian", "pl": "Polish",
    "pt": "Portuguese", "ro": "Romanian", "ru": "Russian", "sk": "Slovak", "sl": "Slovenian",
    "so": "Somali", "st": "Sesotho", "es": "Spanish", "sw": "Swahili", "sv": "Swedish",
    "tl": "Tagalog", "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "ur": "Urdu",
    "vi": "Vietnamese", "yo": "Yoruba", "zu": "Zulu", OTHER: "Other",
}
# fmt: on

UNSPACED = frozenset({"ja", "zh", "th"})
"""Languages that are written with no spaces between words."""

# Words of the stopwordsiso lists that could name a theme, as "state", "work" or "God" do.
_THEMES = {
    "de": "gott mann mensch menschen mittel ordnung recht rechte rechten zeit",
    "es": "acuerdo empleo estado estados pais trabajar trabajo valor verdad",
    "fr": "état force gens mine parole personnes valeur",
    "it": "città consiglio forza futuro gente gruppo mondo paese persone stati uomo vita",
    "pt": "apoio conselho direita estado grupo obra pessoas povo sistema trabalho valor verdade",
}

# A script that points to one language. Kana comes first, as Japanese uses Chinese characters too.
_SCRIPTS = {
    "ja": re.compile("[ぁ-ヿｦ-ﾟ]"),
    "ko": re.compile("[가-힣]"),
    "zh": re.compile("[一-鿿]"),
    "th": re.compile("[ก-๛]"),
}
_PUNCTUATION = dict.fromkeys(map(ord, '.,;:!?"()[]“”„«»¿¡।،؟'), " ")


@cache
def stop_list(language: str) -> frozenset[str]:
    """The language's stop words, as normalised forms."""
    if language == "en":
        return english.STOP_WORDS
    listed = normalise(list(stopwordsiso.stopwords(language)), language)
    return frozenset(listed).difference(_THEMES.get(language, "").split())


def can_stem(language: str) -> bool:
    return LANGUAGES[language].lower() in Stemmer.algorithms()


def stem(words: list[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves where the language has no stemmer."""
    if not can_stem(language):
        return words.copy()
    # A stemmer is not thread-safe, and its cache only slows a list of distinct words.
    return Stemmer.Stemmer(LANGUAGES[language].lower(), 0).stemWords(words)


def guess_language(sample: str) -> str:
    """By script, or else by whose stop words the sample holds most of."""
    words = normalise(sample.translate(_PUNCTUATION).split(), OTHER)
    letters = "".join(words)
    if not letters.isascii():
        for language, script in _SCRIPTS.items():
            if len(script.findall(letters)) > 0.2 * len(letters):
                return language
    counts = Counter(filterfalse(str.isdigit, words))
    total = counts.total()

    def found(language: str) -> frozenset[str]:
        return stop_list(language).intersection(counts)

    def hits(language: str) -> float:
        # Many lists hold the whole alphabet, so a single letter says little.
        return sum(counts[word] * (1 if len(word) > 1 else 0.25) for word in found(language))

    english_hits = hits("en")
    if english_hits >= 0.3 * total:
        return "en"
    best = max(LANGUAGES, key=hits)
    # English headlines and keywords hold few stop words, and "cat" or "die" is one elsewhere.
    least_share, least_different = (0.2, 3) if letters.isascii() else (0.1, 2)
    different = sum(len(word) > 1 for word in found(best))
    if hits(best) > max(1.5 * english_hits, least_share * total) and different >= least_different:
        return best
    return "en" if english_hits or letters.isascii() else OTHER

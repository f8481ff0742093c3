"""The languages on offer, and their stemmers."""

import Stemmer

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


def can_stem(language: str) -> bool:
    return LANGUAGES[language].lower() in Stemmer.algorithms()


def stem(words: list[str], language: str) -> list[str]:
    """Snowball stems, or the words themselves where the language has no stemmer."""
    if not can_stem(language):
        return words.copy()
    # A stemmer is not thread-safe, and its cache only slows a list of distinct words.
    return Stemmer.Stemmer(LANGUAGES[language].lower(), 0).stemWords(words)

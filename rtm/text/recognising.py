"""Which language a text is in."""

import re
from collections import Counter
from itertools import filterfalse

from rtm.text.forms import normalise
from rtm.text.languages import LANGUAGES, OTHER
from rtm.text.stop_lists import stop_list

# A script that points to one language. Kana comes first, as Japanese uses Chinese characters too.
_SCRIPTS = {
    "ja": re.compile("[ぁ-ヿｦ-ﾟ]"),
    "ko": re.compile("[가-힣]"),
    "zh": re.compile("[一-鿿]"),
    "th": re.compile("[ก-๛]"),
}
_PUNCTUATION = dict.fromkeys(map(ord, '.,;:!?"()[]“”„«»¿¡।،؟۔։'), " ")
# Neighbours that share their function words, each with letters or words that only it writes.
_NEIGHBOURS = (
    {"ru": "[ыэё]", "uk": "[іїєґ]"},
    {"cs": "[ěřů]", "sk": "[äĺľôŕ]"},
    {
        "id": r"\b(?:karena|bahwa|yaitu|bisa|saja|mau|sebagian|kapan|nggak|enggak|uang)\b",
        "ms": r"\b(?:kerana|bahawa|iaitu|sahaja|mahu|selepas|tiada|awak|nak|dah|wang)\b",
    },
)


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
        return _told_apart(best, " ".join(words))
    return "en" if english_hits or letters.isascii() else OTHER


def _told_apart(likeliest: str, text: str) -> str:
    marks = next((group for group in _NEIGHBOURS if likeliest in group), None)
    if marks is None:
        return likeliest
    return max(marks, key=lambda code: (len(re.findall(marks[code], text)), code == likeliest))

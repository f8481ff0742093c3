"""Tell a hyphen that splits a word at the end of a line from one that belongs to a compound.

The document's own spelling elsewhere decides, then the way English forms compounds, and last
whether the document splits words at all.
"""

import re
from collections import Counter

from rtm.reading.formats.prose.flow import Paragraph

_HYPHEN = re.compile(r"[-‐\u00ad] ?\n(?=([^\W_]+)(-?))")
_LAST_WORD = re.compile(r"(-?)([^\W_]+) ?$")
_WORD = re.compile(r"\w+(?:-\w+)*")
_CONJUNCTIONS = frozenset("and or und oder bzw och og".split())
# Inside longer compounds, such as "state-of-the-art".
_LINKS = frozenset("of the to and a by for on".split())
_FIRST_PARTS = frozenset(
    """well ill self non long short low high full half cross large small middle first second third
    two three four five six seven eight nine twenty thirty forty fifty sixty seventy eighty ninety
    best better lower higher upper single far real open old world face hard decision
    one all""".split()
)
_LAST_PARTS = frozenset(
    """based related term known scale level income specific oriented driven making owned free wide
    friendly class year old up off risk quality effective range called century day
    funded efficient""".split()
)
# What follows a first part in one word: "low-er", "high-way", "self-ish".
_ENDING = re.compile(
    "|".join(
        r"""er est ly ing ed ish ness less teen(?:th)? ty ties tieth th fold ar ary ity it[uy]d\w*
        i[sz]\w+ ist\w* ways? lands? light\w* falls? ages? comings? en\w{0,3} sense ware ships?
        roads? most wide self ev\w+ ther thest mers? ming gest ger ities ings? ered ering ments?
        cuts? books? come""".split()
    )
)
_PREFIXES = frozenset("un re in co cor inter mid up".split())
_ONE_WORD = frozenset(
    """today monday tuesday wednesday thursday friday saturday sunday yesterday holiday birthday
    everyday someday weekday worldwide nationwide arrange setup startup backup makeup""".split()
)


def mend_hyphens(paragraphs: list[Paragraph]) -> list[Paragraph]:
    text = "\n\n".join(paragraph.text for paragraph in paragraphs)
    splits = list(_HYPHEN.finditer(text))
    if not splits:
        return paragraphs
    spelling = _Spelling(text, splits)
    return [each._replace(text=_HYPHEN.sub(spelling.joint, each.text)) for each in paragraphs]


def _before(split: re.Match[str]) -> re.Match[str] | None:
    return _LAST_WORD.search(split.string[max(split.start() - 40, 0) : split.start()])


class _Spelling:
    def __init__(self, text: str, splits: list[re.Match[str]]) -> None:
        words = Counter(_WORD.findall(text.lower().replace("‐", "-")))
        self._words = words.copy()
        for word, count in words.items():
            parts = word.split("-")
            for at in range(len(parts) - 1 if len(parts) > 2 else 0):
                self._words["-".join(parts[at : at + 2])] += count
        votes = Counter(
            self._attested(before[2].lower(), split[1].lower())
            for split in splits
            if (before := _before(split))
        )
        self._splits_words = votes[True] < 3 or 4 * votes[False] > votes[True]

    def _attested(self, first: str, last: str) -> bool | None:
        """Whether the document has the hyphen elsewhere. None if it has neither spelling."""
        whole, hyphenated = (
            sum(self._words[form] for form in (word, f"{word}s", word.removesuffix("s")))
            for word in (first + last, f"{first}-{last}")
        )
        return hyphenated > whole if whole or hyphenated else None

    def joint(self, split: re.Match[str]) -> str:
        """What takes the place of a hyphen and its line end."""
        before, last = _before(split), split[1]
        if not before:
            return split[0]
        first = before[2]
        if split[0][0] == "\u00ad":
            return ""
        if (
            not (first[-1].isalpha() and last[0].isalpha())
            or last[0].isupper() > first[-1].isupper()
        ):
            return "-"
        is_compound = self._attested(first.lower(), last.lower())
        if is_compound is None:
            if last in _CONJUNCTIONS and not (before[1] or split[2]):
                return split[0]
            is_compound = (
                not self._splits_words
                or (first[-1].isupper() and len(first) > 1 and last.islower())
                or (bool(before[1] or split[2]) and not _LINKS.isdisjoint((first, last)))
                or _is_english_compound(first.lower(), last.lower())
            )
        return "-" if is_compound else ""


def _is_english_compound(first: str, last: str) -> bool:
    if first + last in _ONE_WORD or first in _PREFIXES:
        return False
    return (first in _FIRST_PARTS and not _ENDING.fullmatch(last)) or last in _LAST_PARTS

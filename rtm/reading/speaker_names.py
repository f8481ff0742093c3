"""Tell speakers' names from the other things that stand before a colon.

A display name can be anything, so its spelling is only part of the evidence. The rest is whether
it comes back, and how regularly the text is labelled.
"""

import re
from collections import Counter
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

ROLES = "interviewer|interviewee|moderator|facilitator|researcher|respondent|participant|speaker"

_ROLE = re.compile(rf"(?i)(?:{ROLES})[ _]?\d*|q")
_FIELDS = frozenset(
    """from to cc bcc sent subject re date time title author authors source sources note notes nb ps
    location place venue example examples name age address email e-mail phone tel url link doi id
    type status category tags keywords description summary abstract background introduction aim aims
    objective objectives purpose method methods design setting result results findings discussion
    conclusion conclusions ingredients directions instructions serves tip tips hint warning caution
    important update edit pros cons advantages disadvantages strengths weaknesses problem solution
    definition theorem lemma proof remark exercise input output action actions decision present
    apologies attendees agenda topic rating price total duration posted published updated start end
    headline byline section length body text comment comments reason recommendation see photo
    monday tuesday wednesday thursday friday saturday sunday chapter part step figure fig table page
    item article day week phase rule lesson appendix volume act scene option case theme
    von an betreff datum titel quelle hinweis beispiel anmerkung kapitel objet titre auteur remarque
    exemple chapitre fecha asunto título fuente nota ejemplo capítulo 注 例 日時 場所 件名 来源
    其中 单位 减 加 合计 备注 returns usage parameters arguments
    laughter laughs applause music inaudible crosstalk pause silence noise sic illustration footnote
    sidenote""".split()
)
_SENTENCE_WORDS = frozenset(
    """i we you he she it they this that these those there here what which who why how and but or so
    if as for in on at by to with is are was were be has have had do does said says say wrote writes
    told thought like follows following je il elle nous ils est dit ich er sie es wir ist sagte sagt
    dijo dice disse zei сказал сказала""".split()
)
_PARTICLES = frozenset(
    "van von der den de del della di da dos du la le el al bin ibn of the".split()
)
_ASIDE = re.compile(r"\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]")
_NUMBERED = re.compile(r"(\w+)\.? (?:\d[\d.]*|[ivx]+|one|two|three|four|five)\b.*")
_PHONE = re.compile(r"\+?\d[\d ()*.-]{6,}")
_DATE = re.compile(r"\b\d\d?(?:[./-]\d\d?[./-]\d\d|\b\D{1,16}(?:19|20)\d\d\b)")
_OF_A_SENTENCE = re.compile(
    r"[?!;={}。，！？“”「」]|^[\"'#%\[.]|^\d+\. |^Dear |[说說道曰问問答]$|如下$"
)
_MOST_DOUBTFUL = 8


class Kind(Enum):
    NAME = auto()
    DOUBTFUL = auto()
    """Such as "guest person", "Room laptop" or "2"."""
    SENTENCE = auto()
    FIELD = auto()


def kind_of(label: str) -> Kind:
    bare = _ASIDE.sub("", label).strip() or label
    lower, words = bare.lower(), bare.split()
    numbered = _NUMBERED.fullmatch(lower)
    if (numbered[1] if numbered else lower) in _FIELDS and bare != "An":
        return Kind.FIELD
    if _PHONE.fullmatch(label):
        return Kind.NAME
    if _DATE.search(bare):
        return Kind.FIELD
    if len(words) > 8 or _OF_A_SENTENCE.search(bare):
        return Kind.SENTENCE
    small = [word for word in words if word.islower() and word not in _PARTICLES]
    if small and (words[1:] or len(bare) > 2):
        opens_sentence = words[0].lower() in _SENTENCE_WORDS
        ends_in_verb = words[0].istitle() and small[-1].endswith("ed") and len(small[-1]) > 4
        if len(small) > 3 or opens_sentence or ends_in_verb or small[-1] in _SENTENCE_WORDS:
            return Kind.SENTENCE
    is_spelled = any(map(str.isalpha, bare)) and (len(words) > 1 or len(bare) < 25)
    return Kind.NAME if is_spelled and not small and not words[-1].islower() else Kind.DOUBTFUL


def speakers_among(labels: Sequence[str], n_places: int, timed: bool = False) -> set[str]:
    """The labels that name speakers, or none if they do not take turns.

    `n_places` counts the lines or cues that might have had one. Where they are `timed` and nearly
    all have, software wrote them, and one speaker is enough.
    """
    counts = Counter(labels)
    kinds = {label: kind_of(label) for label in counts}
    is_regular = len(labels) >= 0.8 * n_places

    def is_speaker(label: str) -> bool:
        if kinds[label] is not Kind.DOUBTFUL:
            return kinds[label] is Kind.NAME
        if not any(map(str.isalpha, label)):
            return is_regular and (timed or (counts[label] > 1 and not label.isdigit()))
        return counts[label] > 1 or is_regular or label.islower()

    speakers = set(filter(is_speaker, counts))
    if speakers and timed and is_regular:
        regulars = speakers | {label for label, count in counts.items() if count > 1}
        if 2 * sum(counts[label] for label in regulars) >= len(labels):
            return regulars
    n_fields = sum(n for label, n in counts.items() if kinds[label] is Kind.FIELD and n > 1)
    n_turns = sum(counts[label] for label in speakers)
    has_roles = any(map(_ROLE.fullmatch, speakers))
    has_names = Kind.NAME in map(kinds.get, speakers)
    # The weaker the signs of a conversation, the closer together its labels must stand.
    lines_a_turn = 5 if n_turns < 4 or not (has_names or has_roles) else 100 if has_roles else 20
    if len(speakers) < 2 or n_turns * lines_a_turn < n_places:
        return set()
    # A manual's "len: the length" comes back too, but among many such, and between other lines.
    doubtful = [label for label in speakers if kinds[label] is Kind.DOUBTFUL]
    if not (has_roles or is_regular) and len(doubtful) > _MOST_DOUBTFUL:
        return set()
    return speakers if has_roles or (n_fields < n_turns and _come_back(counts, speakers)) else set()


def labels_every_turn(speakers: Sequence[str]) -> bool:
    """Whether a speaker who goes on is named again, so that words with no name are nobody's."""
    return 10 * sum(a == b != "" for a, b in pairwise(speakers)) > len(speakers)


def _come_back(counts: Counter[str], speakers: set[str]) -> bool:
    turns = [counts[speaker] for speaker in speakers]
    returning = [count for count in turns if count > 1]
    return sum(returning) >= (0.5 if returning[1:] else 0.65) * sum(turns)

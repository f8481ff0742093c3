"""Finding Japanese words: with Sudachi where it is installed, and otherwise by ICU and script."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from importlib.util import find_spec
from itertools import groupby
from typing import Any, Literal, NamedTuple

from rtm.errors import InputError
from rtm.text.forms import normalise

PartOfSpeech = Literal["nouns", "names", "verbs", "adjectives", "adverbs"]

HOW_TO_INSTALL = (
    "To add it (200 MB), start RTM Explorer once with “python3 start.py japanese”, or run "
    "“pip install rtm-explorer[japanese]”."
)
SCRIPT = re.compile("[々-〇ぁ-ヿ㐀-鿿ｦ-ﾟ]")

Sightings = Counter[tuple[str, str, str]]
"""How often each (wording, lemma, part of speech) was found."""

_FUNCTION = "function words"
# By the first levels of UniDic's tags, the most particular first. Any other is a function word.
_PARTS: dict[tuple[str, ...], str] = {
    ("名詞", "普通名詞", "副詞可能"): "adverbs",  # 今日, ため
    ("名詞", "普通名詞"): "nouns",
    ("名詞", "固有名詞"): "names",
    ("動詞", "一般"): "verbs",
    ("形容詞", "一般"): "adjectives",
    ("形状詞", "一般"): "adjectives",
    ("形状詞", "タリ"): "adjectives",
    ("副詞", "*"): "adverbs",
}
_INFLECTING = frozenset({"動詞", "形容詞", "助動詞"})
_LINKING_ENDINGS = frozenset({"て", "で", "ば", "たり", "だり", "ながら", "つつ", "ちゃ"})
# Sudachi refuses more than 48 KB at a time. A stretch ends with a sentence if it can.
_STRETCH = re.compile(r".{1,4000}$|.{1,4000}[。！？]|.{1,4000}")
_KATAKANA = re.compile("[ァ-ヺー-ヾｦ-ﾟ]+")
# ICU's dictionary cuts verb endings into scraps that no stop list holds.
_SCRAP = re.compile("[ぁ-ゟ]{1,2}|[っんてでま][ぁ-ゟ]{2}")


class Analysis(NamedTuple):
    """Each form's lemma and part of speech: those that it has most often in the text."""

    lemmas: dict[str, str]
    parts: dict[str, str]
    source: str


def is_installed() -> bool:
    return all(map(find_spec, ("sudachipy", "sudachidict_core")))


def analyse(run: str, sightings: Sightings) -> Iterator[str]:
    """The words and signs of a run of text. A verb or adjective keeps its endings."""
    tokeniser = _dictionary().tokenizer()  # One is not safe to share between threads.
    for stretch in _STRETCH.findall(run):
        words: list[list[str]] = []
        inflects = False
        for morpheme in tokeniser.tokenize(stretch):
            wording, tag = morpheme.raw_surface(), morpheme.part_of_speech()
            if inflects and (tag[0] == "助動詞" or _is_linking(wording, tag)):
                words[-1][0] += wording
                inflects = tag[0] == "助動詞"
            elif wording:
                words.append([wording, morpheme.dictionary_form(), _part(tag)])
                inflects = tag[0] in _INFLECTING
        sightings.update((wording, lemma, part) for wording, lemma, part in words)
        yield from (word[0] for word in words)


def summarise(sightings: Sightings) -> Analysis:
    wordings = normalise([wording for wording, _, _ in sightings], "ja")
    bases = normalise([lemma for _, lemma, _ in sightings], "ja")
    counts: Sightings = Counter()
    for form, base, ((_, _, part), count) in zip(wordings, bases, sightings.items(), strict=True):
        counts[form, base, part] += count
    # The commonest comes last, and so stands.
    ranked = sorted(counts, key=lambda found: (counts[found], found))
    return Analysis(
        {form: base for form, base, _ in ranked},
        {form: part for form, _, part in ranked},
        f"SudachiPy {version('sudachipy')}, core dictionary {version('sudachidict-core')}",
    )


def join_katakana(pieces: list[str]) -> list[str]:
    """ICU cuts a name that it does not know into the loanwords that it does."""
    joined: list[str] = []
    for is_katakana, run in groupby(pieces, lambda piece: bool(_KATAKANA.fullmatch(piece))):
        parts = list(run)
        joined += ["".join(parts)] if is_katakana else parts
    return joined


def is_scrap(form: str) -> bool:
    return bool(_SCRAP.fullmatch(form))


def _is_linking(wording: str, tag: tuple[str, ...]) -> bool:
    return tag[0] == "助詞" and wording in _LINKING_ENDINGS


def _part(tag: tuple[str, ...]) -> str:
    return _PARTS.get(tag[:3]) or _PARTS.get(tag[:2], _FUNCTION)


def require_analyser() -> None:
    if not is_installed():
        raise InputError(
            f"This needs the Japanese analyser, which is not installed. {HOW_TO_INSTALL}"
        )


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary(dict="core")

"""Text drawn from known topics, with known change points and a known trend.

Each segment has a main topic and a lesser one. Over the years Space becomes likelier and Farming
rarer, and Sailing is likelier in the coastal edition.
"""

from functools import cache
from itertools import accumulate

import numpy as np

from rtm._core.arrays import Floats, starts_of
from rtm.document import Document
from sample_corpora.sample import Truth

_TOPICS = {
    "Farming": "wheat harvest barn plough cattle soil orchard tractor barley meadow seed hay "
    "shepherd fence dairy furrow field season oats pasture",
    "Sailing": "harbour mast anchor tide sailor keel rudder voyage compass deck gale cargo "
    "lighthouse rope hull buoy crew star salt captain",
    "Cooking": "oven butter garlic recipe flour onion simmer pepper kettle dough sauce spoon "
    "lemon roast vinegar honey salt season ginger broth",
    "Music": "violin melody chord rhythm choir piano concert tempo trumpet ballad drum harmony "
    "flute opera cello encore score pitch singer tune",
    "Football": "goal striker referee penalty stadium league tackle coach keeper corner whistle "
    "trophy winger derby pitch score field captain offside midfield",
    "Space": "orbit planet rocket comet galaxy telescope moon astronaut gravity eclipse star "
    "nebula launch crater satellite meteor crew capsule probe asteroid",
}
_YEARS = range(1950, 2010)
_EDITIONS = ("coastal", "inland")
_MAIN_SHARE = 0.85


def documents() -> list[Document]:
    return list(_generate()[0])


def truth() -> Truth:
    return _generate()[1]


@cache
def _generate() -> tuple[list[Document], Truth]:
    rng = np.random.default_rng(0)
    vocabulary = sorted({word for words in _TOPICS.values() for word in words.split()})
    topic_word = np.zeros((len(_TOPICS), len(vocabulary)))
    for row, words in zip(topic_word, _TOPICS.values(), strict=True):
        for rank, word in enumerate(words.split()):
            row[vocabulary.index(word)] = 1 / (rank + 4)
    topic_word /= topic_word.sum(axis=1, keepdims=True)

    made, starts, mixes = [], [], []
    for year in _YEARS:
        for edition in _EDITIONS:
            mix = _segment_mixes(rng, _popularity(year, edition))
            segments = [_sentences(rng, vocabulary, row @ topic_word) for row in mix]
            made.append(
                Document(
                    id=f"{year} {edition}",
                    text=" ".join(segments),
                    metadata={"edition": edition},
                    date=str(year),
                    joins=tuple(accumulate(len(text) + 1 for text in segments[:-1])),
                )
            )
            starts.append(starts_of([len(text.split()) for text in segments])[:-1])
            mixes.append(mix)
    return made, Truth(vocabulary, list(_TOPICS), topic_word, starts, mixes)


def _popularity(year: int, edition: str) -> Floats:
    lateness = _YEARS.index(year) / len(_YEARS)
    weights = {
        "Farming": 3.0 - 2.9 * lateness,
        "Space": 0.1 + 2.9 * lateness,
        "Sailing": 2.5 if edition == "coastal" else 0.3,
    }
    return np.array([weights.get(name, 1.0) for name in _TOPICS])


def _segment_mixes(rng: np.random.Generator, popularity: Floats) -> Floats:
    mixes = np.zeros((rng.integers(3, 6), len(popularity)))
    previous: list[int] = []
    for mix in mixes:
        chances = popularity.copy()
        chances[previous] = 0
        main, lesser = rng.choice(len(chances), 2, replace=False, p=chances / chances.sum())
        mix[[main, lesser]] = _MAIN_SHARE, 1 - _MAIN_SHARE
        previous = [main]
    return mixes


def _sentences(rng: np.random.Generator, vocabulary: list[str], distribution: Floats) -> str:
    lengths = rng.integers(6, 13, size=rng.integers(5, 12))
    words = rng.choice(vocabulary, lengths.sum(), p=distribution)
    sentences = np.split(words, lengths.cumsum()[:-1])
    return " ".join(" ".join(sentence).capitalize() + "." for sentence in sentences)

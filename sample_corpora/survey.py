"""Written answers to one open question, dealt out to generated respondents.

Each respondent answers in two waves. Who gets which answer follows `_LEANINGS`, so the effects of
the arm, of age and of party are known.
"""

import math
import random
from importlib.resources import files

from rtm.document import Document

_WAVES = {"spring": "2025-04", "autumn": "2025-10"}
_PARTIES = ("Civic", "Meadow", "Ratepayers")
_REGIONS = ("East", "North", "South", "West")
_YOUNGEST, _OLDEST = 18, 84
_UNSTATED = 0.03
# For a subject, how many times as likely a respondent with a trait is to be dealt its answers.
_LEANINGS = {
    "tax": {"leaflet": 5.0, "Ratepayers": 2.0},
    "housing": {"young": 4.0},
    "health": {"old": 4.0},
    "parks": {"Meadow": 4.0},
    "safety": {"Ratepayers": 2.0},
}


def documents() -> list[Document]:
    draw, answers = random.Random(0), _answers()
    people = [_respondent(number, draw) for number in range(math.ceil(len(answers) / len(_WAVES)))]
    places = [(person, wave) for person in people for wave in _WAVES]
    # The subjects with leanings go first, while every respondent is still to be had.
    answers.sort(key=lambda answer: (answer[0] not in _LEANINGS, draw.random()))
    dealt = []
    for subject, text in answers:
        odds = [_odds(subject, person) for person, _ in places]
        person, wave = places.pop(draw.choices(range(len(places)), odds)[0])
        metadata = person | {"wave": wave, "subject": subject}
        dealt.append(Document(f"{person['respondent']} {wave}", text, metadata, _WAVES[wave]))
    return sorted(dealt, key=lambda document: (document.date, document.id))


def _answers() -> list[tuple[str, str]]:
    """Each answer with its subject, which a line that starts with # gives to those below it."""
    text = (files("sample_corpora") / "texts" / "town-survey.txt").read_text(encoding="utf-8")
    sections = (section.splitlines() for section in text.split("# ")[1:])
    return [(subject, answer) for subject, *answers in sections for answer in answers]


def _respondent(number: int, draw: random.Random) -> dict[str, str]:
    age = _YOUNGEST + int(draw.random() * (_OLDEST - _YOUNGEST + 1))
    party, region = (among[int(draw.random() * len(among))] for among in (_PARTIES, _REGIONS))
    person = {
        "respondent": f"R{number + 1:03}",
        "arm": "leaflet" if draw.random() < 0.5 else "control",
        "party": party,
        "age": str(age),
        "region": region,
        "weight": f"{(1.6 - age / 85) * (0.8 + 0.4 * draw.random()):.2f}",
    }
    if draw.random() < _UNSTATED:
        del person["party"]
    return person


def _odds(subject: str, person: dict[str, str]) -> float:
    age = int(person["age"])
    traits = person["arm"], person.get("party"), "young" if age < 40 else "old" if age >= 60 else ""
    return math.prod(odds for trait, odds in _LEANINGS.get(subject, {}).items() if trait in traits)

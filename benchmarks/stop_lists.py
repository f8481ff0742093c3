"""Every standard stop list, beside real word frequencies of its language.

Frequencies are wordfreq's, or else the ranks of jusText's commonest words of each Wikipedia. With
--data, a file such as languages/th.txt there takes their place. Subject words are the Unicode
CLDR's names of countries, months and units, and the model-written probes in subject_words.txt.
"""

import random
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NamedTuple

import justext
import wordfreq
from babel import Locale, localedata

import rtm
from benchmarks.harness import Options, print_table
from rtm._core.wording import percent
from rtm.text import LANGUAGES, stop_list
from rtm.text.forms import normalise
from rtm.text.languages import OTHER
from rtm.text.recognising import guess_language
from rtm.text.stop_lists import Edition

OFFERED = [language for language in LANGUAGES if language != OTHER]
COMMONEST = 30

_LIBRARY_CODES = {"no": "nb", "hr": "sh", "tl": "fil"}
_UNITS = ("duration-year", "duration-month", "duration-day", "duration-week", "length-kilometer")
_SAMPLED_FROM = 3000
_SAMPLE_WORDS = 200


class Check(NamedTuple):
    covered: float | None
    """The share of the uses of the language's commonest words that the list holds."""
    missed: list[str]
    subjects: list[str]
    """Subject words that the list holds."""


@cache
def frequencies(language: str, data: Path | None = None) -> dict[str, float]:
    """Commonest first, and empty if no source has the language."""
    if data and (path := data / "languages" / f"{language}.txt").exists():
        corpus = rtm.read(path, language=language)
        return dict(Counter(corpus.words.spellings[f] for f in corpus.token_form).most_common())
    code = _LIBRARY_CODES.get(language, language)
    if code in wordfreq.available_languages("small"):
        weights = wordfreq.get_frequency_dict(code, "small")
        ranked = list(weights.items())[:_SAMPLED_FROM]
        if language == "el":  # wordfreq folds the final sigma.
            ranked = [(word[:-1] + word[-1].replace("σ", "ς"), weight) for word, weight in ranked]
    else:
        path = Path(justext.__file__).with_name("stoplists") / f"{LANGUAGES[language]}.txt"
        words = path.read_text("utf-8").split() if path.exists() else []
        ranked = [(word.strip(".,:()։"), 1 / rank) for rank, word in enumerate(words, 3)]  # Zipf
    found: dict[str, float] = {}
    forms = normalise([word for word, _ in ranked], language)
    for form, (_, weight) in zip(forms, ranked, strict=True):
        if form and not any(map(str.isdigit, form)):
            found[form] = found.get(form, 0) + weight
    return found


def subject_words(language: str) -> set[str]:
    lines = Path(__file__).with_name("subject_words.txt").read_text("utf-8").splitlines()
    words = next(line.split()[1:] for line in lines if line.startswith(f"{language} "))
    if localedata.exists(code := {"tl": "fil"}.get(language, language)):
        locale = Locale.parse(code)
        words += [*locale.territories.values(), *locale.months["stand-alone"]["wide"].values()]
        words += [locale.unit_display_names.get(unit, {}).get("long", "") for unit in _UNITS]
    return set(normalise(list(filter(None, words)), language))


def check(language: str, edition: Edition = "function", data: Path | None = None) -> Check:
    listed = stop_list(language, edition)
    top = dict(list(frequencies(language, data).items())[:COMMONEST])
    missed = [word for word in top if word not in listed]
    covered = 1 - sum(top[word] for word in missed) / sum(top.values()) if top else None
    return Check(covered, missed, sorted(subject_words(language) & listed))


def recognised(language: str, n_samples: int, data: Path | None = None) -> float | None:
    """The share of texts, drawn from its word frequencies, that are taken for the language."""
    if not (weights := frequencies(language, data)):
        return None
    rng, words, shares = random.Random(0), list(weights), list(weights.values())
    samples = (" ".join(rng.choices(words, shares, k=_SAMPLE_WORDS)) for _ in range(n_samples))
    return sum(guess_language(sample) == language for sample in samples) / n_samples


def report(options: Options) -> None:
    def share(value: float | None) -> str:
        return "no data" if value is None else percent(value)

    def row(language: str) -> tuple[str, ...]:
        first, now = (check(language, edition, options.data) for edition in ("first", "function"))
        return (
            LANGUAGES[language],
            f"{share(now.covered)} ({share(first.covered)})",
            " ".join(now.missed),
            f"{len(now.subjects)} ({len(first.subjects)}) {' '.join(now.subjects)}",
            share(recognised(language, 3 if options.quick else 20, options.data)),
        )

    header = ("Language", f"Commonest {COMMONEST}", "Modelled", "Subject words held", "Recognised")
    print_table("Stop lists (the first release's in brackets)", header, map(row, OFFERED))

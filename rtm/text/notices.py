"""What a person must be told about a preparation that did less than they asked."""

from rtm._core.memo import remembered
from rtm._core.wording import listed, shortened
from rtm.text import japanese
from rtm.text.corpus import Corpus
from rtm.text.languages import LANGUAGES
from rtm.text.settings import Preparation

_MOST_NAMED = 50
_LONGEST_NAMED = 80


@remembered
def notices(corpus: Corpus) -> list[str]:
    """Plain sentences, and none if all was done."""
    chosen = corpus.preparation
    if chosen is None:
        return []
    said = _about_absent(corpus, chosen)
    if chosen.is_unspaced and chosen.language == "ja" and not chosen.is_analysed:
        said.append(_about_no_analyser())
    elif chosen.merges and corpus.rules.lexicon.merging == "none":
        said.append(
            "Word forms stay apart: there are no stems or dictionary forms for this language "
            f"({LANGUAGES[str(chosen.language)]})."
        )
    return said


def _about_absent(corpus: Corpus, chosen: Preparation) -> list[str]:
    absent = corpus.absent_terms
    kinds = {
        "term": [text for text in absent if text in chosen.terms],
        "synonym": [text for text in absent if text not in chosen.terms],
    }
    terms = corpus.rules.terms
    taken = {form for text in terms.keys() - absent for form in terms[text].entry.forms}
    may_overlap = any(taken.intersection(terms[text].entry.forms) for text in absent)
    aside = ", unless as part of another term" * may_overlap
    return [
        f"The {kind}{'s' * (len(texts) > 1)} {_named(texts)} {'do' if texts[1:] else 'does'} "
        f"not occur in the text{aside}."
        for kind, texts in kinds.items()
        if texts
    ]


def _named(texts: list[str]) -> str:
    named = [f"“{shortened(text, _LONGEST_NAMED)}”" for text in texts[:_MOST_NAMED]]
    more = len(texts) - len(named)
    return listed(named + [f"{more:,} more"] * bool(more))


def _about_no_analyser() -> str:
    remedy = "To use it, set “Japanese words” to analyser."
    return (
        "Japanese was cut into words without the analyser, so verbs come apart, word forms cannot "
        "be merged and parts of speech cannot be chosen. "
        f"{remedy if japanese.is_installed() else japanese.HOW_TO_INSTALL}"
    )

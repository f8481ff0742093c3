"""The sentences on what counted as one word."""

from collections.abc import Iterator, Sequence

import numpy as np

import rtm
from rtm._core.wording import listed, plural
from rtm.text import LANGUAGES
from rtm_explorer.exports.methods.wording import quoted

_MOST_QUOTED = 20


def vocabulary_sentences(corpus: rtm.Corpus) -> Iterator[str]:
    chosen, lexicon = corpus.rules.preparation, corpus.rules.lexicon
    if chosen.units == "words":
        merged = {
            "none": "not stemmed",
            "stems": "merged by their Snowball stems",
            "lemmas": f"merged by their lemmas from {lexicon.source}",
        }[lexicon.merging]
        yield f"Words were lower-cased and {merged} (language: {LANGUAGES[str(chosen.language)]})."
    if chosen.is_analysed:
        yield (
            f"Words were found by morphological analysis ({lexicon.source}), with verbs and "
            "adjectives keeping their endings."
        )
    elif chosen.is_unspaced:
        is_basic = chosen.language == "ja" and chosen.japanese == "basic"
        yield f"Words were found by ICU's dictionary{', with runs of katakana whole' * is_basic}."
    absent = set(corpus.absent_terms)
    if terms := [term for term in chosen.terms if term not in absent]:
        forms = [corpus.form_index.get(corpus.rules.terms[term].name, -1) for term in terms]
        uses = plural(np.isin(corpus.token_form, forms).sum(), "use")
        yield f"We counted {'each of ' * (len(terms) > 1)}{_some(terms)} as one word ({uses})."
    groups = [" = ".join(group) for group in chosen.synonym_groups if not absent.issuperset(group)]
    if groups:
        yield f"We merged the synonyms {_some(groups)}."


def _some(texts: Sequence[str]) -> str:
    more = len(texts) - _MOST_QUOTED
    rest = [f"{more:,} more in the Settings table"] * (more > 0)
    return listed([quoted(texts[:_MOST_QUOTED]), *rest])

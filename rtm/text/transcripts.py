"""What a transcript holds besides its subject: filler, and its speakers' names for each other."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rtm._core.arrays import Bools, Ints, ranges
from rtm.document import Document
from rtm.text.breaks import Break
from rtm.text.entries import as_entries, locate
from rtm.text.filler import FILLER
from rtm.text.settings import Preparation
from rtm.text.tokens import Tokens, tokenise_typed

# In "Ana Ruiz (Minister of Health)" and "Ana Ruiz, Leeds Council", only the start is a name.
_AFTER_THE_NAME = re.compile(r"[(\[（,|/].*| [-–—] .*")
_TITLES = frozenset("mr mrs ms miss dr prof sir herr frau madame monsieur señor señora".split())
_HONORIFICS = frozenset("さん くん 君 ちゃん 様 氏 先生 老师 老師".split())
# A person's name does not follow these, but "the Bill", "a Baker" and "in Wales" do.
_BEFORE_THINGS = frozenset("the a an this our your their every each any in".split())
_CAPITALISING_NOUNS = frozenset({"de"})
# A word is an ordinary one if this share of its uses are in lower case or follow such a word.
_ORDINARY = 0.2


def filler(tokens: Tokens, is_content: Bools, preparation: Preparation) -> Bools:
    """Whether each token is filler. `is_content` says which would otherwise be modelled."""
    found = np.zeros(len(tokens.form), np.bool_)
    if preparation.language not in FILLER:
        return found
    known = {form: index for index, form in enumerate(tokens.forms)}

    def tokens_of(listed: str) -> Ints:
        texts = [" ".join(text.split()) for text in listed.split(",")]
        entries = as_entries(tokenise_typed(texts, preparation), plain=Break.NONE)
        uses = locate(entries, tokens.form, tokens.breaks, known, preparation.is_unspaced)
        return np.concatenate([ranges(*each) for each in uses])

    anywhere, replies = map(tokens_of, FILLER[preparation.language])
    found[anywhere] = True
    says_more = is_content & ~found
    says_more[replies] = False
    clause = np.cumsum(tokens.breaks > Break.NONE)
    found[replies[np.bincount(clause, says_more)[clause[replies]] == 0]] = True
    return found & is_content


class _Mention(NamedTuple):
    token: int
    name: str
    is_certain: bool
    """It addresses someone, or has a title or another part of their name beside it."""
    is_ordinary: bool
    has_capital: bool
    """And not just because it starts a sentence."""
    is_in_other_name: bool
    """As in Baker Street."""


def spoken_names(
    documents: Sequence[Document], tokens: Tokens, is_content: Bools, preparation: Preparation
) -> Ints:
    """The tokens at which a document's speakers are named.

    A label such as Baker, Chair or Bill is a word too. So only uses with a capital are taken, and
    where the text also has it as an ordinary word, only those that are certainly a name.
    """
    mentions = list(_mentions(documents, tokens, is_content, preparation))
    uses = Counter(mention.name for mention in mentions)
    ordinary = Counter(mention.name for mention in mentions if mention.is_ordinary)
    proper = {each.name for each in mentions if each.is_certain or each.has_capital}
    proper -= {name for name, count in ordinary.items() if count >= _ORDINARY * uses[name]}
    if preparation.language in _CAPITALISING_NOUNS:
        proper &= {mention.name for mention in mentions if mention.is_certain}
    named = [
        each.token
        for each in mentions
        if not each.is_ordinary
        and (each.is_certain or (each.name in proper and not each.is_in_other_name))
    ]
    return np.array(named, np.int64)


def _mentions(
    documents: Sequence[Document], tokens: Tokens, is_content: Bools, preparation: Preparation
) -> Iterator[_Mention]:
    parts_of = _name_parts(documents, preparation)
    every_part = set().union(*parts_of.values())
    bare = [form.removesuffix("'s") for form in tokens.forms]
    is_part = np.array([form in every_part for form in bare], np.bool_)
    candidates = np.flatnonzero(is_part[tokens.form] & is_content)
    edges = np.searchsorted(candidates, tokens.document_starts).tolist()
    for document, first, stop in zip(documents, edges, edges[1:], strict=False):
        if first < stop:
            speakers = {turn.as_read for turn in document.turns}
            own = set().union(*(parts_of[speaker] for speaker in speakers))
            for token in candidates[first:stop].tolist():
                if bare[tokens.form[token]] in own:
                    yield _mention(token, document.text, tokens, bare, own, is_content)


def _name_parts(documents: Sequence[Document], preparation: Preparation) -> dict[str, set[str]]:
    speakers = list({turn.as_read for document in documents for turn in document.turns})
    typed = tokenise_typed([_AFTER_THE_NAME.sub("", name) for name in speakers], preparation)
    parts_of = {}
    for speaker, entry in zip(speakers, as_entries(typed), strict=True):
        # An unspaced name may be cut otherwise in its sentence.
        parts = {*entry.forms, "".join(entry.forms)} if preparation.is_unspaced else entry.forms
        parts_of[speaker] = {part for part in parts if len(part) > 1 or not part.isascii()}
    return parts_of


def _mention(
    token: int, text: str, tokens: Tokens, bare: list[str], own: set[str], is_content: Bools
) -> _Mention:
    def is_joined(right: int) -> bool:
        return right < len(tokens.form) and bool(tokens.breaks[right] == Break.NONE)

    def is_capital(at: int) -> bool:
        return text[tokens.start[at]].isupper()

    def has_capital(at: int) -> bool:
        return is_capital(at) and bool(tokens.breaks[at] < Break.SENTENCE)

    name, is_first = bare[tokens.form[token]], tokens.breaks[token] == Break.DOCUMENT
    previous = "" if is_first else bare[tokens.form[token - 1]]
    before = previous if is_joined(token) else ""
    after = bare[tokens.form[token + 1]] if is_joined(token + 1) else ""
    beside = [token - 1] * bool(before) + [token + 1] * bool(after)
    is_in_full_name = any(
        bare[tokens.form[at]] in own and is_content[at] and is_capital(at) for at in beside
    )
    is_titled = previous in _TITLES or after in _HONORIFICS
    return _Mention(
        token,
        name,
        is_certain=is_titled or is_in_full_name or (not beside and is_capital(token)),
        is_ordinary=text[tokens.start[token]].islower() or before in _BEFORE_THINGS,
        has_capital=has_capital(token),
        is_in_other_name=any(is_content[at] and has_capital(at) for at in beside),
    )

"""The three ways to train LDA by CVB0: one run, pooled runs, and going on from earlier topics.

Short texts' runs are those of `rtm.topics.grouping`. They, and any texts whose meaning is known,
then get the priors of `rtm.topics.neighbours`.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from rtm._core.arrays import Bools, Floats
from rtm.corpus import Corpus
from rtm.errors import InputError
from rtm.executors import Executor
from rtm.progress import Progress, portion
from rtm.topics import collapsed, lineage
from rtm.topics.draft import Draft
from rtm.topics.fitting import Fit
from rtm.topics.grouping import group
from rtm.topics.guidance import Guides, anchoring
from rtm.topics.history import History, Marks, Origin
from rtm.topics.keywords import look_up, quoted, why_missing
from rtm.topics.meanings import Meanings
from rtm.topics.neighbours import Neighbourhood, are_short
from rtm.topics.ordering import OrderedText
from rtm.topics.pooling import pool
from rtm.topics.priors import ALPHA, Priors
from rtm.topics.runs import Runs
from rtm.topics.settings import TopicSettings
from rtm.topics.steering import Step
from rtm.topics.summary import TopicSummary, as_anchor
from rtm.topics.topic_count import choose_count

# Short texts' priors hold their topics in place. A light anchor lets an answer's words leave its
# group for a second topic.
_SHORT_ANCHOR = 0.1


@dataclass(frozen=True)
class Outcome:
    """Words and passages are in the corpus's order."""

    fit: Fit
    """With a column for each of the `trained` topics."""
    trained: Bools
    history: History
    banned: Bools | None = None
    """(topics, words): what each topic may not emit, if anything."""
    notes: tuple[str, ...] = ()
    passage_prior: Floats | None = None
    """(passages, trained topics): what each passage's neighbours add to α, if anything."""
    meanings: Meanings | None = None
    is_short: bool = False


def counts_as_short(corpus: Corpus, settings: TopicSettings, has_meaning: bool) -> bool:
    """The setting `short_texts`, or its automatic value."""
    if settings.as_in_paper:
        return False
    return are_short(corpus, has_meaning) if settings.short_texts is None else settings.short_texts


class Training:
    def __init__(
        self, text: OrderedText, settings: TopicSettings, meanings: Meanings | None
    ) -> None:
        self.text, self.settings, self.meanings = text, settings, meanings
        self.is_short = counts_as_short(text.corpus, settings, meanings is not None)
        has_neighbours = self.is_short or meanings is not None
        self.near = Neighbourhood(text, meanings, self.is_short) if has_neighbours else None
        self.names = [name for name, _ in settings.keywords]
        self.found = [look_up(text.corpus, words, text.modelled) for _, words in settings.keywords]
        self.keywords = [np.sort(text.numbers(found.ids)) for found in self.found]

    def afresh(self, executor: Executor, progress: Progress) -> Outcome:
        self._require_keywords()
        progress(0.0)
        settings, (n_topics, origin) = self.settings, self._topic_count()
        guides = self._guides(n_topics)
        n_trained = min(n_topics, self._most_topics())
        trained, banned = np.arange(n_topics) < n_trained, guides.banned(n_topics)
        priors = Priors.of(n_trained, settings.alpha, settings.beta)
        marks = [Marks(name) for name in self.names] + [Marks()] * (n_topics - len(guides))
        if not settings.pools and self.near is None:
            fit = collapsed.fit_collapsed(self.text.pairs, priors, guides, settings, progress)
            return self._outcome(fit, trained, History(marks, origin=origin), banned)
        topics, runs = self._first_topics(priors, guides, executor, portion(progress, 0, 0.7))
        spellings = self.text.spellings
        anchor = as_anchor(np.pad(topics.T, ((0, n_topics - n_trained), (0, 0))), spellings)
        pooled = Runs.of(runs, settings.n_runs, spellings) if settings.pools else None
        history = History(marks, pooled, anchor, origin=origin)
        return self._refined(
            self.text.counts_of(anchor), banned, history, portion(progress, 0.7, 1)
        )

    def continuing(self, start: TopicSummary, step: Step | None, progress: Progress) -> Outcome:
        settings = self.settings
        self._require_keywords(existing={marks.guide for marks in start.history.marks})
        guides = self._guides(settings.n_topics or max(start.n_topics, len(self.names) + 1))
        draft = Draft(start, self.text, self.names, guides, settings.seed)
        if step is not None:
            draft.apply(step)
        draft.follow_keywords()
        n_topics = settings.n_topics or len(draft.topics)
        draft.resize(n_topics, self._most_topics(), portion(progress, 0, 0.3))
        draft.arrange()
        history = lineage.continued(draft, step)
        return self._refined(draft.counts(), draft.banned(), history, portion(progress, 0.3, 1))

    def _first_topics(
        self, priors: Priors, guides: Guides, executor: Executor, progress: Progress
    ) -> tuple[Floats, csr_array | None]:
        """(words, topics) counts, and those of the runs that they come from."""
        pairs, settings = self.text.pairs, self.settings
        if self.near and self.is_short:
            found = group(self.near, len(priors.alpha), self.keywords, settings, progress)
        elif settings.pools:
            found = pool(pairs, priors, guides, settings.seed, settings.n_runs, executor, progress)
        else:
            fit = collapsed.fit_collapsed(pairs, priors, guides, settings, progress)
            return fit.word_counts, None
        return found.topics, found.runs

    def _refined(
        self, topics: Floats, banned: Bools, history: History, progress: Progress
    ) -> Outcome:
        """Train the topics, (words, topics), that hold any words."""
        settings, trained = self.settings, topics.sum(axis=0) > 0
        # Beside short texts' own priors, α would be learned as all but 0, which fits no new text.
        alpha = settings.alpha or (ALPHA if self.is_short else None)
        priors = Priors.of(int(trained.sum()), alpha, settings.beta)
        start = topics[:, trained], banned[:, trained]
        prior = self.near.prior(anchoring(*start, 1).clip(0)) if self.near else None
        ordered = None if prior is None else prior[self.text.passages]
        anchor = start[0] * (_SHORT_ANCHOR if self.is_short else 1), start[1]
        fit = collapsed.refine(self.text.pairs, *anchor, priors, settings, progress, ordered)
        outcome = self._outcome(fit, trained, history, banned)
        return replace(outcome, passage_prior=prior, meanings=self.meanings, is_short=self.is_short)

    def _topic_count(self) -> tuple[int, Origin]:
        if self.settings.n_topics:
            return self.settings.n_topics, Origin(self.is_short)
        n_topics, counted_by = choose_count(self.text, self.near, self.is_short)
        if n_topics <= len(self.names):
            n_topics, counted_by = len(self.names) + 1, "keywords"
        return n_topics, Origin(self.is_short, counted_by)

    def _guides(self, n_topics: int) -> Guides:
        return Guides.of(self.text.pairs, self.keywords, n_topics - len(self.keywords))

    def _most_topics(self) -> int:
        """No more topics than words or passages can be told apart, but for the guided."""
        pairs = self.text.pairs
        return max(min(pairs.n_symbols, pairs.n_passages), len(self.keywords))

    def _require_keywords(self, existing: set[str | None] | None = None) -> None:
        """A topic needs a keyword to start from, unless it is one of the `existing`."""
        for name, (ids, missing) in zip(self.names, self.found, strict=True):
            if not len(ids) and name not in (existing or ()):
                reason = why_missing(self.text.corpus, missing)
                raise InputError(f"The topic “{name}” has no keyword to start from: {reason}.")

    def _outcome(self, fit: Fit, trained: Bools, history: History, banned: Bools) -> Outcome:
        leading = set(np.flatnonzero(trained)[fit.passage_counts.argmax(axis=1)].tolist())
        notes = []
        for topic, (name, words) in enumerate(self.settings.keywords):
            if missing := self.found[topic].missing:
                reason = why_missing(self.text.corpus, missing)
                notes.append(f"Of the keywords of “{name}”, {reason}.")
            if topic not in leading:
                notes.append(
                    f"The topic “{name}” is all but empty: from {quoted(words)}, it did not become "
                    "the main topic of any passage."
                )
        by_id = self.text.by_word_id(banned).T.copy() if banned.any() else None
        return Outcome(self.text.restored(fit), trained, history, by_id, tuple(notes))

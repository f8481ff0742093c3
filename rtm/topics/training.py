"""The three ways to train LDA by CVB0: one run, pooled runs, and going on from earlier topics."""

from dataclasses import dataclass

import numpy as np

from rtm._core.arrays import Bools, Floats
from rtm.errors import InputError
from rtm.executors import Executor
from rtm.progress import Progress, portion
from rtm.topics import collapsed, lineage
from rtm.topics.draft import Draft
from rtm.topics.fitting import Fit
from rtm.topics.guidance import Guides
from rtm.topics.history import History, Marks
from rtm.topics.keywords import look_up, quoted, why_missing
from rtm.topics.leading_words import LeadingWords
from rtm.topics.ordering import OrderedText
from rtm.topics.pooling import pool
from rtm.topics.priors import Priors
from rtm.topics.runs import Runs
from rtm.topics.settings import TopicSettings
from rtm.topics.steering import Step
from rtm.topics.summary import TopicSummary, as_anchor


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


class Training:
    def __init__(self, text: OrderedText, settings: TopicSettings, n_topics: int) -> None:
        """`n_topics` is the number that is given, or else the automatic one."""
        self.text, self.settings, self.n_topics = text, settings, n_topics
        self.names = [name for name, _ in settings.keywords]
        self.found = [look_up(text.corpus, words, text.modelled) for _, words in settings.keywords]
        keywords = [np.sort(text.numbers(found.ids)) for found in self.found]
        self.guides = Guides.of(text.pairs, keywords, n_topics - len(keywords))

    def afresh(self, executor: Executor, progress: Progress) -> Outcome:
        settings, guides, n_topics = self.settings, self.guides, self.n_topics
        self._require_keywords()
        n_trained = min(n_topics, self._most_topics())
        trained, banned = np.arange(n_topics) < n_trained, guides.banned(n_topics)
        priors = Priors.of(n_trained, settings.alpha, settings.beta)
        marks = [Marks(name) for name in self.names] + [Marks()] * (n_topics - len(guides))
        if not settings.pools:
            fit = collapsed.fit_collapsed(self.text.pairs, priors, guides, settings, progress)
            return self._outcome(fit, trained, History(marks), banned)
        runs, anchor = self._pooled(priors, executor, portion(progress, 0, 0.7))
        history, topics = History(marks, runs, anchor), self.text.counts_of(anchor)
        return self._refined(topics, banned, history, portion(progress, 0.7, 1))

    def continuing(self, start: TopicSummary, step: Step | None, progress: Progress) -> Outcome:
        settings = self.settings
        self._require_keywords(existing={marks.guide for marks in start.history.marks})
        draft = Draft(start, self.text, self.names, self.guides, settings.seed)
        if step is not None:
            draft.apply(step)
        draft.follow_keywords()
        n_topics = settings.n_topics or len(draft.topics)
        draft.resize(n_topics, self._most_topics(), portion(progress, 0, 0.3))
        draft.arrange()
        history = lineage.continued(draft, step)
        return self._refined(draft.counts(), draft.banned(), history, portion(progress, 0.3, 1))

    def _pooled(
        self, priors: Priors, executor: Executor, progress: Progress
    ) -> tuple[Runs, LeadingWords]:
        """The runs, and their consensus with empty topics after it."""
        seed, n_runs, spellings = self.settings.seed, self.settings.n_runs, self.text.spellings
        found = pool(self.text.pairs, priors, self.guides, seed, n_runs, executor, progress)
        topics = np.pad(found.topics.T, ((0, self.n_topics - len(priors.alpha)), (0, 0)))
        return Runs.of(found.runs, n_runs, spellings), as_anchor(topics, spellings)

    def _refined(
        self, topics: Floats, banned: Bools, history: History, progress: Progress
    ) -> Outcome:
        """Train the topics, (words, topics), that hold any words."""
        settings, trained = self.settings, topics.sum(axis=0) > 0
        priors = Priors.of(int(trained.sum()), settings.alpha, settings.beta)
        start = topics[:, trained], banned[:, trained]
        fit = collapsed.refine(self.text.pairs, *start, priors, settings, progress)
        return self._outcome(fit, trained, history, banned)

    def _most_topics(self) -> int:
        """No more topics than words or passages can be told apart, but for the guided."""
        pairs = self.text.pairs
        return max(min(pairs.n_symbols, pairs.n_passages), len(self.guides))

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

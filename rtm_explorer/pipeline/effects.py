"""The effects that a project asks for, in its views, tables, report and methods."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
from pydantic import BaseModel, ValidationError

from rtm._core.arrays import Ints
from rtm._core.memo import remembered
from rtm.errors import InputError
from rtm.explore.adjusting.question import Question, Treatment
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.storage.project import Project

if TYPE_CHECKING:
    import pandas as pd

    from rtm.corpus import Corpus
    from rtm.explore.adjusting.answer import Answer
    from rtm.explore.adjusting.measures import Series, Shares

Subject = Literal["topics", "searches", "codes"]

NONE_CHOSEN = "No comparison has been chosen. Choose one under Effects, or with --compare."
_KEY = "effects"


class Choice(BaseModel, frozen=True):
    """A `Question`, and the searches to ask it of. It is also asked of the topics and the codes."""

    compare: str
    controls: tuple[str, ...] = ()
    moderator: str | None = None
    weights: str | None = None
    cluster: str | None = None
    baseline: str | None = None
    treat_as: dict[str, Treatment] = {}
    searches: tuple[str, ...] = ()

    @property
    def question(self) -> Question:
        return Question.of(**self.model_dump(exclude={"searches"}))

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Effects(NamedTuple):
    answer: Answer
    series: list[Series]

    def table(self) -> pd.DataFrame:
        from rtm.explore.adjusting.tables import effect_table

        return effect_table(*self)


def chosen(project: Project) -> Choice | None:
    try:
        return Choice.model_validate(project.get(_KEY))
    except ValidationError:
        return None


def choose(project: Project, choice: Choice | None) -> None:
    project.set(_KEY, choice and choice.arguments())


def subjects(named: NamedModel, choice: Choice) -> list[Subject]:
    """What there is to ask the question of."""
    has: dict[Subject, object] = {
        "topics": True,
        "searches": choice.searches,
        "codes": len(CodedText.of(named.analysis).codings),
    }
    return [subject for subject in has if has[subject]]


def effects(named: NamedModel, choice: Choice, subject: Subject = "topics") -> Effects:
    """Hidden topics count as tests, and are not listed."""
    from rtm.explore.adjusting.tables import asked  # It loads statsmodels.

    if subject == "codes":
        return Effects(*asked(_coded_shares(CodedText.of(named.analysis)), choice.question))
    if subject == "searches":
        return Effects(*asked(named.analysis.corpus, choice.question, choice.searches))
    if not named.shown:
        raise InputError("Every topic is hidden.")
    shown = sorted(named.shown)
    return Effects(*asked(named.model, choice.question, names=named.styles, topics=shown))


def table(named: NamedModel) -> pd.DataFrame:
    """The project's effects on all subjects."""
    import pandas as pd

    from rtm.explore.adjusting.findings import unit

    tables = []
    for subject, found in (every_effect(named) or {"topics": InputError(NONE_CHOSEN)}).items():
        if isinstance(found, InputError):
            tables.append(pd.DataFrame({"on": [subject], "sentence": [str(found)]}))
            continue
        own = found.table().drop(columns=["search", "code"], errors="ignore")
        own.insert(0, "on", subject)
        own.insert(1, "name", own.pop("name"))
        measures = found.answer.measures
        tables.append(own.assign(unit="share" if measures.words is None else unit(measures)))
    return pd.concat(tables, ignore_index=True)


def every_effect(named: NamedModel) -> dict[Subject, Effects | InputError]:
    """Of the project's choice, if any. A change to the text since may leave it with no answer."""
    found: dict[Subject, Effects | InputError] = {}
    if choice := chosen(named.analysis.project):
        for subject in subjects(named, choice):
            try:
                found[subject] = effects(named, choice, subject)
            except InputError as error:
                found[subject] = error
    return found


def tokens_of(named: NamedModel, subject: Subject, series: Series) -> tuple[Ints, Ints]:
    """The first and stop of each use of a search, or of each passage that has a code."""
    from rtm.explore.searching import find

    if subject == "codes":
        text = CodedText.of(named.analysis)
        return text.cover([_used_codes(text)[series.column]]).tokens(text.corpus)
    uses = find(named.corpus, series.name).matches.anchored(named.corpus)
    return uses.firsts, uses.stops


def _used_codes(text: CodedText) -> list[int]:
    book = text.codebook
    return [code for code in range(len(book)) if text.counts[book.family(code)].any()]


def _coded_shares(text: CodedText) -> Shares:
    from rtm.explore.adjusting.measures import Shares

    if not (codes := _used_codes(text)):
        raise InputError("Nothing is coded yet. Give some passages a code on the Codes page.")
    book, coded, starts = text.codebook, text.codings, text.corpus.document_starts
    places = np.stack((coded.document, coded.start, coded.stop, coded.code)).tobytes()
    key, known = (tuple(book.paths), tuple(book.colours), places), _latest_shares(text.corpus)
    if (shares := known.get(key)) is None:
        values = np.where(np.diff(starts)[:, None] > 0, text.shares(codes, starts), np.nan)
        labels, colours = [book.labels[c] for c in codes], [book.colours[c] for c in codes]
        known.clear()
        shares = known[key] = Shares(text.corpus, values, labels, colours)
    return shares


@remembered
def _latest_shares(corpus: Corpus) -> dict[object, Shares]:
    """Answers are remembered with their shares, so unchanged codings must give the same object."""
    return {}

"""Every table that can be exported. The Project page and the command line both list these."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from rtm import explore
from rtm._core.wording import plural
from rtm.explore import groups, summary
from rtm_explorer import models
from rtm_explorer.exports.codings import codings_table
from rtm_explorer.exports.methods import methods
from rtm_explorer.exports.methods.settings import settings_table
from rtm_explorer.features.changes import subjects
from rtm_explorer.features.changes import tables as segments
from rtm_explorer.features.codes.sheet import codebook_table
from rtm_explorer.features.grammar import tables as grammar
from rtm_explorer.features.text import tables as text
from rtm_explorer.features.topics import tables as topics
from rtm_explorer.pipeline import effects, steps
from rtm_explorer.pipeline.agreement import active_coders, agreement_table
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.named_model import NamedModel
from rtm_explorer.pipeline.step import Step
from rtm_explorer.pipeline.unplaced import unplaced_table
from rtm_explorer.storage.sheets import to_xlsx

_WORDS = 100
_PHRASES = 50
_MOST_GROUPS = 1000


@dataclass(frozen=True)
class Table:
    title: str
    holds: str
    needs: tuple[Step[Any], ...]
    build: Callable[[Analysis], pd.DataFrame]
    model_name: str | None = None
    """The topic model that it is about, if any."""
    is_large: bool = False
    """Whether it holds the whole text, and so stays out of the workbook of all tables."""
    is_on_request: bool = False
    """Whether an export of everything holds it only if the project has its result already."""
    applies: Callable[[Analysis], bool] = lambda analysis: True
    """Whether the project has anything to put in it. If not, it is left out of collections."""

    def __call__(self, analysis: Analysis) -> pd.DataFrame:
        return self.build(analysis)


def _prevalence(named: NamedModel) -> pd.DataFrame:
    """A column with a value for nearly every document would only repeat the shares."""
    corpus = named.corpus
    every = [groups.grouping(corpus, axis) for axis in groups.axes(corpus)]
    useful = [
        one for one in every if one.axis != groups.DOCUMENT and len(one.labels) <= _MOST_GROUPS
    ]
    tables = [topics.prevalence(named, one) for one in useful or every[-1:]]
    return pd.concat(tables, ignore_index=True)


def _topic_tables(model: models.Model) -> dict[str, Table]:
    def table(
        title: str, holds: str, build: Callable[[NamedModel], pd.DataFrame], is_large: bool = False
    ) -> Table:
        return Table(
            f"{title} ({model.title})",
            holds,
            (steps.TRAINING[model.id],),
            lambda analysis: build(NamedModel(analysis, model.id)),
            model.id,
            is_large,
        )

    tables = {
        "topics": table(
            "Topics",
            "Each topic's name, size, words, firmness, coherence and note.",
            lambda named: summary.topic_table(named.model, named.styles, named.stability),
        ),
        "words": table(
            "Topic words",
            f"Each topic's best {_WORDS} words, with counts and probabilities.",
            lambda named: summary.word_table(named.model, named.styles, n=_WORDS),
        ),
        "phrases": table(
            "Topic phrases",
            f"Each topic's best {_PHRASES} phrases, with counts and variants.",
            lambda named: summary.phrase_table(named.model, named.styles, n=_PHRASES),
        ),
        "shares": table(
            "Document shares",
            "Each document's date, metadata and share of every topic.",
            topics.shares,
        ),
        "prevalence": table(
            "Prevalence",
            "Each topic by period and group, with counts and 95% intervals. A column with over "
            f"{_MOST_GROUPS:,} values is left out.",
            _prevalence,
        ),
        "passages": table(
            "Passage shares",
            "Each passage's text, offsets and share of every topic.",
            lambda named: explore.passage_shares(named.model, named.styles),
            is_large=True,
        ),
    }
    tables["effects"] = replace(
        table(
            "Effects",
            "The comparison chosen under Effects, with intervals, flags and the range over runs.",
            effects.table,
        ),
        applies=lambda analysis: effects.chosen(analysis.project) is not None,
    )
    if not model.has_phrases:
        del tables["phrases"]
    return {f"{model.id}-{name}": table for name, table in tables.items()}


def _segment_table(model_name: str) -> Table:
    return Table(
        "Segments",
        "Text, offsets, metadata, speakers, times, and your labels and notes.",
        (steps.SEGMENTS, steps.TRAINING[model_name]),
        lambda analysis: segments.segments(analysis, model_name),
    )


TABLES: dict[str, Table] = {
    **{
        name: table
        for model in models.TOPIC_MODELS.values()
        for name, table in _topic_tables(model).items()
    },
    "rules": Table(
        "Rules",
        "Re-Pair's rules, with their phrases and counts.",
        (steps.GRAMMAR,),
        lambda analysis: grammar.rules(analysis[steps.GRAMMAR]),
    ),
    "segments": _segment_table(models.FIRST.id),
    "subjects": Table(
        "Subjects",
        "The subjects that recur across documents, with your names, their sizes and their words.",
        (steps.SUBJECTS,),
        subjects.subject_table,
        is_on_request=True,
    ),
    "subject-transitions": Table(
        "What follows what",
        "How often each subject follows each other.",
        (steps.SUBJECTS,),
        subjects.transition_table,
        is_on_request=True,
    ),
    "word-probabilities": Table(
        "Change probabilities",
        "For each word, the probability that the subject changes there.",
        (steps.SEGMENTS,),
        segments.word_probabilities,
        is_large=True,
    ),
    "codebook": Table(
        "Codebook",
        "Each code's parent, colour, definition, memo and counts.",
        (steps.CORPUS,),
        codebook_table,
        applies=lambda analysis: len(CodedText.of(analysis).codebook) > 0,
    ),
    "codings": Table(
        "Codings",
        "Each coded passage, its document's metadata, and who or what coded it.",
        (steps.CORPUS,),
        codings_table,
        applies=lambda analysis: len(CodedText.of(analysis).codings) > 0,
    ),
    "agreement": Table(
        "Agreement",
        "Cohen's kappa and Krippendorff's alpha by code, for every two coders.",
        (steps.CORPUS,),
        lambda analysis: agreement_table(CodedText.of(analysis)),
        applies=lambda analysis: len(active_coders(CodedText.of(analysis))) > 1,
    ),
    "left-out": Table(
        "Left out",
        "The files, rows and words that were left out or set aside, and why.",
        (steps.CORPUS,),
        text.left_out,
    ),
    "unplaced": Table(
        "Unplaced",
        "Names, notes, boundaries and codings with no place since a retraining or a new reading.",
        (steps.CORPUS,),
        unplaced_table,
    ),
    "settings": Table(
        "Settings",
        "Every setting of each step, the value that it took, and the version that ran it.",
        (steps.CORPUS,),
        settings_table,
    ),
}


def tables_for(model_name: str) -> dict[str, Table]:
    """All but those about another topic model. The segments get this model's topics."""
    own = {name: table for name, table in TABLES.items() if table.model_name in (None, model_name)}
    return own | {"segments": _segment_table(model_name)}


def unplaced_notice(count: int) -> str:
    which = plural(
        count, "name, note, boundary or coding has", "names, notes, boundaries or codings have"
    )
    return f"{which} no place in the present results."


def is_ready(analysis: Analysis, table: Table) -> bool:
    return all(map(analysis.has, table.needs))


def workbook(analysis: Analysis, model_name: str) -> bytes:
    """Every table that is ready and not large, and the methods."""
    frames = {
        table.title: table(analysis)
        for table in tables_for(model_name).values()
        if is_ready(analysis, table) and table.applies(analysis) and not table.is_large
    }
    written = methods(analysis, model_name)
    return to_xlsx(
        frames | {"Methods": pd.DataFrame({"methods": [written.paragraph, *written.references]})}
    )

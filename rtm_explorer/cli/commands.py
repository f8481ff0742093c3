"""The commands that run a step with no browser."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from rtm.executors import connect
from rtm_explorer import models
from rtm_explorer.cli import effects, export, lesson, search
from rtm_explorer.cli.command import Command, run_steps
from rtm_explorer.cli.progress import progress_lines
from rtm_explorer.cli.project import ProjectCommand
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.evaluation import COMPARE, STABILITY, SWEEP
from rtm_explorer.pipeline.steps import SEGMENTS

if TYPE_CHECKING:
    import pandas as pd


def _print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def _print_table(
    name: str, table: "pd.DataFrame", flags: Namespace, brief: Sequence[str] = ()
) -> None:
    """All columns as JSON. To be read, only the `brief` ones, if any are named."""
    if flags.json:
        _print_json({name: table.astype(object).where(table.notna(), None).to_dict("records")})
        return
    shown = table[[column for column in brief or table if column in table]].round(4)
    print(*shown.columns, sep="\t")
    for row in shown.itertuples(index=False):
        print(*row, sep="\t")


def _read(analysis: Analysis, flags: Namespace) -> None:
    run_steps(analysis, [steps.READING], flags)
    from rtm.text import notices, prepare_quietly

    # Not the corpus step, which refuses a text that is too short to model.
    corpus = prepare_quietly(analysis[steps.READING].documents, analysis.settings(steps.CORPUS))
    for notice in notices(corpus):
        print(notice, file=sys.stderr)
    documents = [
        {
            "id": document.id,
            "text": document.text,
            "tokens": [corpus.forms[f] for f in corpus.token_form[corpus.tokens_of(i)].tolist()],
            "metadata": document.metadata,
            "date": document.date,
            "turns": [asdict(turn) for turn in document.turns],
        }
        for i, document in enumerate(corpus.documents)
    ]
    if flags.json:
        _print_json({"documents": documents})
        return
    for document, n_tokens in zip(corpus.documents, np.diff(corpus.document_starts), strict=True):
        print(f"{document.id}\t{document.date or 'undated'}\t{n_tokens} words")


def _search(analysis: Analysis, flags: Namespace) -> None:
    table, brief = search.found(analysis, flags)
    _print_table("results", table, flags, brief)


def _effects(analysis: Analysis, flags: Namespace) -> None:
    table, brief = effects.found(analysis, flags)
    _print_table("effects", table, flags, brief)


def _grammar(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.grammar.tables import rules

    run_steps(analysis, [steps.GRAMMAR], flags)
    _print_table("rules", rules(analysis[steps.GRAMMAR]), flags, ["rule", "count", "phrase"])


def _topics(analysis: Analysis, flags: Namespace) -> None:
    from rtm.explore import summary

    step = steps.TRAINING[flags.model]
    run_steps(analysis, [step], flags)
    table = summary.topic_table(analysis[step], analysis.topic_styles(flags.model))
    if flags.json:
        headlines = [summary.headline(analysis[step], topic) for topic in range(len(table))]
        table["words"] = [words for words, _ in headlines]
        table["phrases"] = [phrases for _, phrases in headlines]
    brief = ["topic", "share of words", "words", "phrases", "how firm"]
    is_named = analysis.settings(step).keywords or analysis.topic_edits(flags.model).placed
    _print_table("topics", table, flags, brief + ["name"] * bool(is_named))


def _segment(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.changes.tables import segments

    run_steps(analysis, [SEGMENTS], flags)
    brief = ["document", "segment", "start", "end", "keywords", "subject", "subject_name"]
    _print_table("segments", segments(analysis), flags, brief)


def _subjects(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.changes import subjects

    run_steps(analysis, [steps.CORPUS], flags)
    changes = {step: analysis.settings(step) for step in (steps.READING, steps.CORPUS)}
    changes |= subjects.learning(analysis, analysis.settings(steps.SUBJECTS))
    learned = Analysis(analysis.project, changes, analysis.source)
    compute(learned, [SEGMENTS], connect(flags.scheduler), progress_lines())
    if not learned[steps.SUBJECTS].recurs_:
        print(subjects.NOTHING_RECURS, file=sys.stderr)
    _print_table("subjects", subjects.subject_table(learned), flags)


def _compare(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import comparison

    run_steps(analysis, [COMPARE], flags)
    _print_table("models", comparison(analysis[COMPARE]), flags)


def _sweep(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import sweep

    run_steps(analysis, [SWEEP], flags)
    _print_table("sweep", sweep(analysis[SWEEP]), flags)


def _stability(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import stability

    step = STABILITY[flags.model]
    run_steps(analysis, [step], flags)
    _print_table("topics", stability(analysis[step], analysis.topic_styles(flags.model)), flags)


_TOPIC_STEPS = (steps.GRAMMAR, *(steps.TRAINING[name] for name in models.TOPIC_MODELS))
_SEGMENT_STEPS = (SEGMENTS, *(steps.TRAINING[name] for name in models.CONTEXTS), steps.SUBJECTS)

COMMANDS: dict[str, Command | ProjectCommand] = {
    "read": Command("Show the documents and words found in files.", (), _read),
    "search": Command("Find exact words, or passages by meaning.", (), _search, search.add_flags),
    "grammar": Command("List Re-Pair's rules.", [steps.GRAMMAR], _grammar),
    "topics": Command(
        "Train a topic model and list its topics.", _TOPIC_STEPS, _topics, has_topics=True
    ),
    "effects": Command(
        "Compare groups, with other columns held constant.",
        _TOPIC_STEPS,
        _effects,
        effects.add_flags,
        has_topics=True,
    ),
    "segment": Command("Find where each document changes subject.", _SEGMENT_STEPS, _segment),
    "subjects": Command(
        "Learn the subjects that recur across documents.", [steps.SUBJECTS], _subjects
    ),
    "compare": Command(
        "Score RTM and LDA on held-out text.", (steps.GRAMMAR, steps.RTM, COMPARE), _compare
    ),
    "sweep": Command("Try several numbers of topics.", (steps.GRAMMAR, SWEEP), _sweep),
    "stability": Command(
        "Retrain from other seeds, and score each topic.",
        (*_TOPIC_STEPS, *STABILITY.values()),
        _stability,
        has_topics=True,
    ),
    "export": Command(
        "Write the app's tables, report, methods paragraph or record for reviewers.",
        (*_TOPIC_STEPS, *_SEGMENT_STEPS),
        export.write,
        export.add_flags,
        has_topics=True,
    ),
    "lesson": Command(
        "Save the teaching views as files that play offline.",
        (*_TOPIC_STEPS, *_SEGMENT_STEPS),
        lesson.write,
        lesson.add_flags,
    ),
    "project": ProjectCommand(),
}

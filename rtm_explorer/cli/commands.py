"""The commands that run a step, and print its result."""

import sys
from argparse import Namespace
from dataclasses import asdict

import numpy as np

from rtm.executors import connect
from rtm_explorer.cli.command import SEGMENT_STEPS, TOPIC_STEPS, Command, run_steps
from rtm_explorer.cli.printing import print_json, print_table
from rtm_explorer.cli.progress import progress_lines
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.compute import compute
from rtm_explorer.pipeline.evaluation import COMPARE, STABILITY, SWEEP
from rtm_explorer.pipeline.steps import SEGMENTS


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
        print_json({"documents": documents})
        return
    for document, n_tokens in zip(corpus.documents, np.diff(corpus.document_starts), strict=True):
        print(f"{document.id}\t{document.date or 'undated'}\t{n_tokens} words")


def _grammar(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.grammar.tables import rules

    run_steps(analysis, [steps.GRAMMAR], flags)
    print_table("rules", rules(analysis[steps.GRAMMAR]), flags, ["rule", "count", "phrase"])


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
    print_table("topics", table, flags, brief + ["name"] * bool(is_named))


def _segment(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.changes.tables import segments

    run_steps(analysis, [SEGMENTS], flags)
    brief = ["document", "segment", "start", "end", "keywords", "subject", "subject_name"]
    print_table("segments", segments(analysis), flags, brief)


def _subjects(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.changes import subjects

    run_steps(analysis, [steps.CORPUS], flags)
    changes = {step: analysis.settings(step) for step in (steps.READING, steps.CORPUS)}
    changes |= subjects.learning(analysis, analysis.settings(steps.SUBJECTS))
    learned = Analysis(analysis.project, changes, analysis.source)
    compute(learned, [SEGMENTS], connect(flags.scheduler), progress_lines())
    if not learned[steps.SUBJECTS].recurs_:
        print(subjects.NOTHING_RECURS, file=sys.stderr)
    print_table("subjects", subjects.subject_table(learned), flags)


def _compare(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import comparison

    run_steps(analysis, [COMPARE], flags)
    print_table("models", comparison(analysis[COMPARE]), flags)


def _sweep(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import sweep

    run_steps(analysis, [SWEEP], flags)
    print_table("sweep", sweep(analysis[SWEEP]), flags)


def _stability(analysis: Analysis, flags: Namespace) -> None:
    from rtm_explorer.features.train.tables import stability

    step = STABILITY[flags.model]
    run_steps(analysis, [step], flags)
    print_table("topics", stability(analysis[step], analysis.topic_styles(flags.model)), flags)


READ = Command((), _read)
GRAMMAR = Command([steps.GRAMMAR], _grammar)
TOPICS = Command(TOPIC_STEPS, _topics, has_topics=True)
SEGMENT = Command(SEGMENT_STEPS, _segment)
SUBJECTS = Command([steps.SUBJECTS], _subjects)
COMPARING = Command((steps.GRAMMAR, steps.RTM, COMPARE), _compare)
SWEEPING = Command((steps.GRAMMAR, SWEEP), _sweep)
RESEEDING = Command((*TOPIC_STEPS, *STABILITY.values()), _stability, has_topics=True)

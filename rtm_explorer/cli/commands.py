"""The commands that run a step with no browser."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from typing import Any

import numpy as np

import rtm
from rtm_explorer.cli.command import Command, run_steps
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis


def _print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))


def _read(analysis: Analysis, flags: Namespace) -> None:
    run_steps(analysis, [steps.READING], flags)
    # Not the corpus step, which refuses a text that is too short to model.
    corpus = rtm.prepare(analysis[steps.READING].documents, analysis.settings(steps.CORPUS))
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


COMMANDS = {
    "read": Command("Show the documents and words found in files.", lambda: (), _read),
}

"""The flags that define topics by keywords, start afresh, or replay a project's steps."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np

from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.cli.flags import bytes_of
from rtm_explorer.pipeline import keyword_lists, replay, steps
from rtm_explorer.pipeline.analysis import Analysis


def add_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("choosing and steering the topic model").add_argument
    add("--model", choices=list(models.TOPIC_MODELS), default=models.FIRST.id, help="which one")
    add(
        "--keywords",
        action="append",
        metavar="TEXT",
        help="define a topic, as in 'Health: doctor, clinic'. Repeat it for each topic",
    )
    add("--keywords-file", type=Path, metavar="FILE", help="such lines, or a CSV file of them")
    add("--afresh", action="store_true", help="do not go on from a project's topics")
    add("--replay", action="store_true", help="train a project's model again, step by step")


def keywords(flags: Namespace) -> keyword_lists.Keywords | None:
    """None if no flag gives any."""
    lines = list(flags.keywords or ())
    if path := flags.keywords_file:
        lines.insert(0, keyword_lists.written(keyword_lists.read(path.name, bytes_of(path))))
    return keyword_lists.parsed("\n".join(lines)) if lines else None


def replay_project(given: Analysis, flags: Namespace, train: Callable[[Analysis], None]) -> None:
    """Says whether the topics came out as the project has them."""
    step = steps.TRAINING[flags.model]
    if not given.has(step):
        title = models.MODELS[flags.model].title
        raise InputError(f"--replay needs a project file in which {title} is trained.")
    if flags.afresh:
        raise InputError("Give either --replay or --afresh.")
    saved, release = given[step].topic_word_, given.task(step).record.release
    count = replay.replay(given.project, flags.model, train)
    again = Analysis(given.project)[step].topic_word_
    is_same = saved.shape == again.shape and np.allclose(saved, again, atol=1e-5)
    verdict = "are the project's" if is_same else f"differ from the project's (version {release})"
    done = f"the first training and {plural(count - 1, 'step')}"
    print(f"Replayed {done}. The topics {verdict}.", file=sys.stderr)

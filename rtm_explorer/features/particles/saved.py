"""The particle filter's player, for a file of its own."""

from typing import Any

import numpy as np

import filters
from rtm._core.wording import plural
from rtm.errors import InputError
from rtm_explorer import models
from rtm_explorer.features.particles.payload import replay_view
from rtm_explorer.features.particles.replay import (
    CONTEXTS,
    PARTICLES,
    default_context,
    replay,
    stretch_of,
    stretch_starts,
)
from rtm_explorer.kit.view_file import SavedView
from rtm_explorer.pipeline import steps
from rtm_explorer.pipeline.analysis import Analysis

_INTRO = (
    "The text is read a {unit} at a time, and each particle is one guess at where the subject last "
    "changed. Guesses that predict well gain weight. Press Play, or step with the arrow keys."
)


def saved_view(data: dict[str, Any], context: str, part: int, n_parts: int) -> SavedView:
    """`data` is from `payload`. The player starts at the first word."""
    if "next" in data:
        data = data | {"vocabulary": _shown_words(data)}
    notes = [
        f"Context: {CONTEXTS[context]}. {plural(data['particles']['count'], 'particle')}.",
        f"This is part {part + 1:,} of the document's {n_parts:,}." * (n_parts > 1),
    ]
    return SavedView(
        "particles/player",
        data | {"where": "file", "position": 0},
        f"The particle filter on “{data['source']}”",
        _INTRO.format(unit=data["unit"]),
        notes,
    )


def _shown_words(data: dict[str, Any]) -> list[str]:
    listed = [np.ravel(model["words"]) for model in data["next"].values()]
    shown = {*np.concatenate([data["words"], *listed]).tolist()}
    shown.update(tracked["word"] for tracked in data["tracked"])
    return [word if index in shown else "" for index, word in enumerate(data["vocabulary"])]


def of_document(analysis: Analysis, document: int) -> SavedView:
    """Its first part, with the settings that the page opens with."""
    corpus, context = analysis.corpus, default_context(analysis.corpus)
    if not len(corpus.word_ids(document)):
        raise InputError("This document has no modelled words.")
    stretch = stretch_of(corpus, analysis[steps.TRAINING[models.MIXTURE.id]], context, document, 0)
    shown = replay(stretch, filters.FilterSettings(n_particles=PARTICLES), False)
    data = replay_view(shown, analysis.sample.truth if analysis.sample else None)
    return saved_view(data, context, 0, len(stretch_starts(corpus, document)) - 1)

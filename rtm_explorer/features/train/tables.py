"""The comparison, the sweep over topic counts, and stability."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

if TYPE_CHECKING:
    from rtm.evaluation import Comparison, Stability, Sweep
    from rtm.explore.styles import TopicStyle

NATS = "held-out nats per word"
CHARGED = "with trees charged"
FREE_ENERGY = "free energy per word"
COHERENCE = "coherence"


def comparison(result: Comparison) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "model": entrant.label,
            NATS: entrant.nats,
            CHARGED: entrant.nats + entrant.shape_nats,
            COHERENCE: entrant.coherence,
            "diversity": entrant.diversity,
            "seconds": entrant.seconds,
            "iterations": entrant.n_iter,
        }
        for entrant in result.entrants
    )


def sweep(result: Sweep) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "topics": result.topic_counts,
            "topics used": result.topics_used,
            FREE_ENERGY: result.free_energy,
            NATS: result.nats,
            CHARGED: result.nats + result.shape_nats,
            COHERENCE: result.coherence,
            "suggested": result.topic_counts == result.suggested,
        }
    )


def stability(result: Stability, styles: Sequence[TopicStyle]) -> pd.DataFrame:
    """A row per topic in use, with its similarity under each other seed."""
    table = pd.DataFrame(
        {
            "topic": [style.number for style in styles],
            "name": [style.name for style in styles],
            "stability": result.per_topic,
            "times found": result.times_found,
            **{f"seed {s}": row for s, row in zip(result.seeds, result.similarity, strict=True)},
        }
    )
    return table[result.is_used]

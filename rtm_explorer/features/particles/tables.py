"""The numbers behind the Particles page."""

from typing import Any

import numpy as np
import pandas as pd

from rtm_explorer.features.particles.replay import Replay, Run
from rtm_explorer.features.particles.sentences import SentenceReplay


def per_word(replay: Replay) -> pd.DataFrame:
    """One row for each word read. Offsets are characters of the document's text."""
    stretch, run, exact = replay.stretch, replay.run, replay.exact
    corpus = stretch.corpus
    return pd.DataFrame(
        {
            "word": [corpus.wording(token, token) for token in stretch.tokens],
            "start": corpus.token_start[stretch.tokens],
            "end": corpus.token_end[stretch.tokens],
            "probability": np.exp(run.log_predictive),
            "probability_exact": np.exp(exact.log_predictive),
            "probability_never_forgetting": np.exp(stretch.unforgetting_log_predictive),
            **_beliefs(replay),
        }
    )


def per_sentence(replay: SentenceReplay) -> pd.DataFrame:
    """The same for the context that reads meaning."""
    text, spans = (
        replay.corpus.documents[replay.document].text,
        zip(replay.starts, replay.ends, strict=True),
    )
    sentences = [text[start:end] for start, end in spans]
    return pd.DataFrame(
        {"sentence": sentences, "start": replay.starts, "end": replay.ends, **_beliefs(replay)}
    )


def _beliefs(replay: Run) -> dict[str, Any]:
    run, exact = replay.run, replay.exact
    return {
        "change": run.change,
        "change_exact": exact.change,
        "rate": run.rate,
        "rate_exact": exact.rate,
        "effective_particles": run.effective_size,
        "resampled": run.resampled,
    }

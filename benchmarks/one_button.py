"""The one-button analysis, from reading to every model saved, against one peer model alone."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import rtm
from benchmarks.harness import Options, Ratio, timed
from rtm.executors import connect
from rtm_explorer.pipeline import requests, steps
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.storage.workspace import Workspace


def ratios(options: Options) -> Iterator[Ratio]:
    from scipy.sparse import csr_matrix
    from sklearn.decomposition import LatentDirichletAllocation

    sample = "spliced" if options.quick else "sotu"

    def press() -> rtm.LDA:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            project = Workspace.at(Path(folder)).create("Benchmark")
            requests.start(project, sample, {}, connect(), lambda doing, done: None)
            return Analysis(project)[steps.LDA]

    ours, lda = timed(press, budget=60)
    words = lda.corpus_.content
    counts = csr_matrix(
        (np.ones(len(words.words)), words.words.copy(), words.passage_starts.copy())
    )
    counts.sum_duplicates()
    theirs, _ = timed(lambda: LatentDirichletAllocation(lda.n_topics_, random_state=0).fit(counts))
    note = f"{counts.shape[0]:,} passages, K={lda.n_topics_}"
    yield Ratio("One-button analysis", sample, "scikit-learn's LDA alone", ours, theirs, 6, note)

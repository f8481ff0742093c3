"""BERTopic as `benchmarks.short_texts` runs it: in an environment of its own, on one thread.

Each line of input is a job, and each line of output its result, as JSON.
"""

import json
import sys
import time
from functools import cache
from typing import Any

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans

_encoder = cache(SentenceTransformer)


def run(texts: list[str], n_topics: int, model: str, language: str) -> dict[str, Any]:
    """Its defaults, timed, and then its own way to a given number of topics."""
    encoder = _encoder(model)
    started = time.process_time()
    vectors = encoder.encode(texts)
    encoded = time.process_time()
    untold, _ = BERTopic(language=language).fit_transform(texts, vectors)
    fitted = time.process_time()
    by_k_means = BERTopic(language=language, hdbscan_model=KMeans(n_topics, random_state=0))
    told, _ = by_k_means.fit_transform(texts, vectors)
    return {"told": told, "untold": untold, "given": fitted - encoded, "raw": fitted - started}


if __name__ == "__main__":
    for line in sys.stdin:
        print(json.dumps(run(**json.loads(line))), flush=True)

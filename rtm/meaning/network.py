"""A loaded model, which turns texts into vectors on the calling thread."""

import os
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from rtm._core.arrays import Floats, Ints
from rtm._core.memo import lazy_property
from rtm.meaning.layout import SAFETENSORS, TOKENIZER, Layout, read_layout
from rtm.progress import Progress, silent

# A batch's states then stay in a core's own cache.
_BATCH_TOKENS = 256
_starting = threading.Lock()


@dataclass(eq=False)
class Network:
    """It pickles whole, so a cluster's workers need neither the folder nor the hub."""

    layout: Layout
    tokenizer: Tokenizer
    graph: bytes
    embeddings: Floats | None
    """None if the graph came ready made, and takes token ids."""

    @classmethod
    def load(cls, folder: Path) -> "Network":
        layout = read_layout(folder)
        tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        tokenizer.no_truncation()
        tokenizer.no_padding()
        if layout.weights.name != SAFETENSORS:
            return cls(layout, tokenizer, layout.weights.read_bytes(), None)
        from rtm.meaning import bert

        return cls(layout, tokenizer, *bert.build(layout.weights, layout.config, layout.max_tokens))

    def __reduce__(self) -> tuple[Any, ...]:
        return Network, (self.layout, self.tokenizer, self.graph, self.embeddings)

    def encode(self, texts: Sequence[str], query: bool, progress: Progress = silent) -> Floats:
        """A text too long for the model is read in equal windows, whose vectors are averaged."""
        prefix = self.layout.query_prefix if query else self.layout.text_prefix
        head, tail = self._frame(prefix)
        room = self.layout.max_tokens - head - tail
        by_length: dict[int, list[tuple[int, list[int]]]] = defaultdict(list)
        for row, text in enumerate(texts):
            ids = self._tokens(prefix + text).ids
            end = max(len(ids) - tail, 0)
            size = max(end - head, 0)
            edges = np.linspace(end - size, end, max(-(-size // room), 1) + 1).astype(int).tolist()
            for start, stop in pairwise(edges):
                window = ids[: edges[0]] + ids[start:stop] + ids[end:]
                by_length[len(window)].append((row, window))

        unpooled = head if prefix and not self.layout.pools_prefix else 0
        total = sum(length * len(windows) for length, windows in by_length.items())
        done = 0
        parts: list[list[Floats]] = [[] for _ in texts]
        for length, windows in sorted(by_length.items()):
            # A ready-made graph may be quantised by batch, so it gets one text at a time.
            step = 1 if self.embeddings is None else max(_BATCH_TOKENS // length, 1)
            for first in range(0, len(windows), step):
                rows, batch = zip(*windows[first : first + step], strict=True)
                for row, states in zip(rows, self._states(np.array(batch)), strict=True):
                    parts[row].append(self._pooled(states, unpooled))
                done += length * len(rows)
                progress(done / total)
        sums = np.array([sum(part) for part in parts], np.float32)
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)

    def _tokens(self, text: str) -> Any:
        # Half a surrogate pair is no character, and the tokeniser refuses it.
        text = text.encode(errors="replace").decode()
        return self.tokenizer.encode(text.lower() if self.layout.lower_case else text)

    def _frame(self, prefix: str) -> tuple[int, int]:
        """How many tokens stand before a text's own, and how many after."""
        mask = self._tokens(prefix.strip() or "a").special_tokens_mask
        tail = mask[::-1].index(0)
        return len(mask) - tail if prefix.strip() else mask.index(0), tail

    def _states(self, ids: Ints) -> Floats:
        if self.embeddings is not None:
            return self._session.run(None, {"embedded": self.embeddings[ids].astype("f4")})[0]
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        return self._session.run(None, inputs)[0]

    def _pooled(self, states: Floats, unpooled: int) -> Floats:
        if states.ndim == 1:  # The graph has pooled them itself.
            return states
        match self.layout.pooling:
            case "cls":
                return states[0]
            case "lasttoken":
                return states[-1]
            case "max":
                return states[unpooled:].max(axis=0)
        return states[unpooled:].mean(axis=0)

    @lazy_property
    def _session(self) -> Any:
        with _starting:
            return vars(self).get("_session") or _start(self.graph)


def _start(graph: bytes) -> Any:
    # ONNX Runtime reports to its makers unless this is set before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Tasks run side by side instead.
    options.enable_mem_pattern = False  # It would keep a plan for every shape of batch.
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

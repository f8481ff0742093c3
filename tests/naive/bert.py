"""BERT as its paper states it, in double precision, one text at a time."""

import numpy as np
from scipy.special import erf, softmax


def final_states(weights, config, ids):
    def dense(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = x - x.mean(axis=1, keepdims=True)
        x = x / np.sqrt(x.var(axis=1, keepdims=True) + config["layer_norm_eps"])
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    first = 2 if "roberta" in config["model_type"] else 0
    x = weights["embeddings.word_embeddings.weight"][ids].astype(float)
    x += weights["embeddings.position_embeddings.weight"][first : first + len(ids)]
    x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings.LayerNorm")
    for index in range(config["num_hidden_layers"]):
        layer, heads = f"encoder.layer.{index}", config["num_attention_heads"]
        parts = (dense(x, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        attended = [
            softmax(query @ key.T / np.sqrt(query.shape[1]), axis=1) @ value
            for query, key, value in zip(*(np.hsplit(part, heads) for part in parts), strict=True)
        ]
        x += dense(np.hstack(attended), f"{layer}.attention.output.dense")
        x = norm(x, f"{layer}.attention.output.LayerNorm")
        wide = dense(x, f"{layer}.intermediate.dense")
        x += dense(wide * (1 + erf(wide / np.sqrt(2))) / 2, f"{layer}.output.dense")
        x = norm(x, f"{layer}.output.LayerNorm")
    return x

"""What a model's folder says about how to run it, in the layout of sentence-transformers."""

import hashlib
import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from rtm.errors import InputError

TOKENIZER = "tokenizer.json"
SAFETENSORS = "model.safetensors"
# The first that a model has is used.
WEIGHTS = (
    SAFETENSORS,
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
)
DESCRIPTIONS = (
    "config.json",
    "modules.json",
    "1_Pooling/config.json",
    "sentence_bert_config.json",
    "config_sentence_transformers.json",
    "tokenizer_config.json",
)
_ARCHITECTURES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
_MODULES = ("Transformer", "Pooling", "Normalize")
_POOLINGS = {
    "cls_token": "cls",
    "mean_tokens": "mean",
    "mean_sqrt_len_tokens": "mean",  # The same, once the vector has unit length.
    "max_tokens": "max",
    "lasttoken": "lasttoken",
}


class Layout(NamedTuple):
    weights: Path
    config: dict[str, Any]
    pooling: str
    pools_prefix: bool
    max_tokens: int
    lower_case: bool
    query_prefix: str
    text_prefix: str


def read_layout(folder: Path) -> Layout:
    """Raises `ValueError` with the reason if the model is not one that can be run."""
    config, modules, pooling, sentence, prompting, tokenizer = (
        _json_in(folder / name) for name in DESCRIPTIONS
    )
    if not (folder / TOKENIZER).is_file():
        raise ValueError(f"it has no {TOKENIZER}")
    for module in modules:
        if (kind := module["type"].rpartition(".")[2]) not in _MODULES:
            raise ValueError(f"its {kind} layer is not supported")
    found = [name for name in WEIGHTS if (folder / name).is_file()]
    if not found:
        raise ValueError(f"it has neither {SAFETENSORS} nor model.onnx")
    if found[0] == SAFETENSORS and not _is_plain_bert(config) and not (found := found[1:]):
        raise ValueError(f"a model of type {config.get('model_type')} needs a model.onnx")
    limits = (
        config.get("max_position_embeddings", 512) - first_position(config),
        sentence.get("max_seq_length") or tokenizer.get("model_max_length") or 512,
    )
    return Layout(
        folder / found[0],
        config,
        _pooling(pooling),
        pooling.get("include_prompt", True),
        int(min(limits)),
        sentence.get("do_lower_case", False),
        *_prefixes(prompting, f"{config.get('_name_or_path')}/{folder}"),
    )


def first_position(config: dict[str, Any]) -> int:
    """RoBERTa and its kin count positions from past the padding token's id."""
    return (
        config.get("pad_token_id", 1) + 1 if config.get("model_type") in _ARCHITECTURES[1:] else 0
    )


def wanted_files(exists: Callable[[str], bool]) -> list[str]:
    """Of a model's files, those that say how it runs, and last its weights."""
    return [*filter(exists, (*DESCRIPTIONS, TOKENIZER)), *list(filter(exists, WEIGHTS))[:1]]


def folder_digest(folder: Path) -> str:
    if not folder.is_dir():
        raise InputError(f"The meaning model's folder “{folder}” is not on this computer.")
    names = [name for name in (*DESCRIPTIONS, TOKENIZER, *WEIGHTS) if (folder / name).is_file()]
    listing = "".join(f"{name} {file_digest(folder / name)}\n" for name in names)
    return hashlib.sha256(listing.encode()).hexdigest()


def is_json(path: Path) -> bool:
    try:
        json.loads(path.read_bytes())
    except ValueError:
        return False
    return True


def file_digest(path: Path) -> str:
    status = path.stat()
    return _file_digest(path, status.st_size, status.st_mtime_ns)


@lru_cache(64)
def _file_digest(path: Path, size: int, changed: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _json_in(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _is_plain_bert(config: dict[str, Any]) -> bool:
    return (
        config.get("model_type") in _ARCHITECTURES
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def _pooling(config: dict[str, Any]) -> str:
    flagged = [key.removeprefix("pooling_mode_") for key, on in config.items() if on is True]
    named = config.get("pooling_mode") or [mode for mode in flagged if mode != "include_prompt"]
    modes = [named] if isinstance(named, str) else named or ["mean"]
    mode = _POOLINGS.get(modes[0], modes[0])
    if len(modes) > 1 or mode not in _POOLINGS.values():
        raise ValueError(f"its pooling ({', '.join(modes)}) is not supported")
    return mode


def _prefixes(config: dict[str, Any], names: str) -> tuple[str, str]:
    """What goes before a question, and before any other text."""
    prompts = {name: text for name, text in (config.get("prompts") or {}).items() if text}
    # The E5 models need prefixes, but say so only in their model cards.
    if not prompts and any(mark in names.lower() for mark in ("/e5-", "-e5-", "\\e5-")):
        return "query: ", "passage: "
    default = prompts.get(config.get("default_prompt_name"), "")
    text = next((prompts[key] for key in ("document", "passage", "corpus") if key in prompts), None)
    return prompts.get("query", default), text or default

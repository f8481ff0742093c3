"""A tiny model with random weights, and a hub on loopback that serves it."""

import hashlib
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from string import ascii_lowercase

import numpy as np
from huggingface_hub import constants
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from rtm.meaning import catalogue, layout

TOKENS = ["[UNK]", "[CLS]", "[SEP]", *ascii_lowercase, *(f"##{each}" for each in ascii_lowercase)]
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "layer_norm_eps": 1e-12,
    "num_attention_heads": 2,
    "num_hidden_layers": 2,
    "max_position_embeddings": 64,
}


def save_model(folder, files=None, seed=0):
    """`files` are JSON by name, in place of the usual. Returns the weights."""
    random = np.random.default_rng(seed)
    shapes = {"word": len(TOKENS), "position": 64, "token_type": 2}
    weights = {
        f"embeddings.{name}_embeddings.weight": random.normal(size=(rows, 32))
        for name, rows in shapes.items()
    }
    layer = {f"attention.self.{part}": (32, 32) for part in ("query", "key", "value")} | {
        "attention.output.dense": (32, 32),
        "attention.output.LayerNorm": (32,),
        "intermediate.dense": (64, 32),
        "output.dense": (32, 64),
        "output.LayerNorm": (32,),
    }
    parts = {f"encoder.layer.{i}.{name}": shape for i in (0, 1) for name, shape in layer.items()}
    for name, shape in (parts | {"embeddings.LayerNorm": (32,)}).items():
        weights[f"{name}.weight"] = random.normal("Norm" in name, 0.15, shape)
        weights[f"{name}.bias"] = random.normal(0, 0.05, shape[0])
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    save_file({k: v.astype(np.float32) for k, v in weights.items()}, folder / layout.SAFETENSORS)

    tokenizer = Tokenizer(models.WordPiece({t: i for i, t in enumerate(TOKENS)}, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_truncation(8)  # As published tokenisers have.
    tokenizer.save(str(folder / layout.TOKENIZER))
    usual = {name: {} for name in layout.DESCRIPTIONS} | {"config.json": CONFIG, "modules.json": []}
    for name, content in (usual | (files or {})).items():
        (folder / name).write_text(json.dumps(content))
    return weights


class Hub(ThreadingHTTPServer):
    """`requests` are all that it has had. `spoil` changes the weights on their way."""

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.requests, self.spoil, self.is_down = folder, [], bytes, False
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, dict(self.headers)))
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        path = self.server.folder / name
        if self.server.is_down or not path.is_file():
            self.send_error(403 if self.server.is_down else 404)
            return b""
        content = path.read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", revision)
        self.send_header("ETag", hashlib.sha256(content).hexdigest())
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        return self.server.spoil(content) if name == layout.SAFETENSORS else content

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *arguments):
        pass


@contextmanager
def hub_with_tiny_english(tmp_path, monkeypatch):
    """The English model on offer is then a tiny one, which is not yet in the cache."""
    save_model(tmp_path / "served")
    revision = hashlib.sha1(bytes(tmp_path)).hexdigest()
    offer = catalogue.OFFERS["english"]._replace(
        model=catalogue.EncoderId("tests/tiny", revision),
        weights_digest=layout.file_digest(tmp_path / "served" / layout.SAFETENSORS),
    )
    with Hub(tmp_path / "served") as hub:
        monkeypatch.setitem(catalogue.OFFERS, "english", offer)
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setenv("HF_TOKEN", "private")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("RTM_VECTORS", raising=False)
        yield hub
        hub.shutdown()


def count_encoded(monkeypatch):
    """A list that gains each text that a model reads, but for questions."""
    from rtm.meaning import encoding

    read, encode = [], encoding._encode

    def counting(network, task):
        vectors = encode(network, task)
        read.extend([] if task[1] else task[0])
        return vectors

    monkeypatch.setattr(encoding, "_encode", counting)
    return read

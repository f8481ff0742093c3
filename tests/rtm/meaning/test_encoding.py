"""Vectors: right, reproducible, of the whole text, and computed once."""

import os
import subprocess
import sys

import numpy as np
import onnx
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from onnx import helper, numpy_helper

import rtm
from rtm import meaning
from rtm._core import threads
from rtm.executors import connect
from rtm.meaning import encoding
from rtm.meaning.catalogue import OFFERS
from rtm.meaning.spans import passage_texts
from rtm.meaning.store import MemoryStore
from sample_corpora import CATALOGUE
from tests.naive.bert import final_states
from tests.rtm.meaning.tiny import CONFIG, TOKENS, count_encoded, save_model

POOLING = "1_Pooling/config.json"


@pytest.fixture(autouse=True)
def fresh_store():
    with meaning.using(MemoryStore()):
        yield


@pytest.fixture(scope="module")
def sentences():
    text = " ".join(document.text for document in CATALOGUE["bulletin"].load())
    return text.split(". ")[:80]


def afresh(texts, model=True, **use):
    with meaning.using(MemoryStore(), **use):
        return meaning.encode(texts, model)


def states(weights, letters, config=CONFIG):
    return final_states(weights, config, [1, *map(TOKENS.index, letters.split()), 2])


def cosine(vector, expected):
    return vector @ expected / np.linalg.norm(expected)


def test_the_english_model_puts_paraphrases_together():
    vectors = meaning.encode(["The pay is too low.", "I earn too little.", "It is raining.", ""])
    assert vectors.dtype == np.float32 and vectors.shape == (4, 384)
    assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    assert vectors[0] @ vectors[1] > 0.4 > 0.15 > vectors[0] @ vectors[2]


def test_a_vector_depends_on_neither_its_batch_nor_the_threads(sentences, monkeypatch):
    together = afresh(sentences)
    assert_array_equal(afresh(sentences[:1]), together[:1])
    monkeypatch.setattr(encoding, "_TASK_CHARACTERS", 300)
    monkeypatch.setattr(threads, "count", lambda: 3)
    assert_array_equal(afresh(sentences[::-1]), together[::-1])


def test_a_cluster_gives_the_same_vectors_without_the_models_files(
    tmp_path, monkeypatch, sentences
):
    from distributed import LocalCluster

    save_model(tmp_path)
    monkeypatch.setattr(encoding, "_TASK_CHARACTERS", 3000)
    options = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=1, processes=False, **options) as cluster:
        remote = afresh(sentences, tmp_path, executor=connect(cluster.scheduler_address))
    assert_array_equal(remote, afresh(sentences, tmp_path))


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta"])
@pytest.mark.parametrize(
    ("pooling", "pool"),
    [
        ({}, lambda states: states.mean(axis=0)),
        ({"pooling_mode_cls_token": True, "include_prompt": True}, lambda states: states[0]),
        ({"pooling_mode": "max"}, lambda states: states.max(axis=0)),
        ({"pooling_mode_lasttoken": True}, lambda states: states[-1]),
    ],
)
def test_a_folder_runs_as_bert_is_defined(tmp_path, kind, pooling, pool):
    config = CONFIG | {"model_type": kind}
    weights = save_model(tmp_path, {"config.json": config, POOLING: pooling})
    text = "a b c d e f g h i j k"
    assert cosine(meaning.encode([text], tmp_path)[0], pool(states(weights, text, config))) > 0.999


def test_a_long_text_is_read_whole_and_every_window_has_its_prefix(tmp_path):
    files = {
        "sentence_bert_config.json": {"max_seq_length": 7},
        "config_sentence_transformers.json": {"prompts": {"query": "q ", "document": "p "}},
    }
    weights = save_model(tmp_path, files)
    windows = [states(weights, f"p {part}").mean(axis=0) for part in ("a b c", "d e f", "g h i")]
    assert cosine(meaning.encode(["a b c d e f g h i"], tmp_path)[0], sum(windows)) > 0.9995
    asked = meaning.encode(["a b"], tmp_path, query=True)[0]
    assert cosine(asked, states(weights, "q a b").mean(axis=0)) > 0.9995


def test_a_ready_made_graph_is_run(tmp_path):
    table = save_model(tmp_path)["embeddings.word_embeddings.weight"].astype(np.float32)
    (tmp_path / "model.safetensors").unlink()
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "look-up",
        [helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, ["b", "t"])],
        [helper.make_tensor_value_info("states", onnx.TensorProto.FLOAT, ["b", "t", 32])],
        [numpy_helper.from_array(table, "table")],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    onnx.save(model, tmp_path / "model.onnx")
    assert cosine(meaning.encode(["a b"], tmp_path)[0], table[[1, 3, 4, 2]].sum(axis=0)) > 0.9999


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"modules.json": [{"type": "models.Dense"}]}, "its Dense layer is not supported"),
        ({"config.json": {"model_type": "t5"}}, "a model of type t5 needs a model.onnx"),
        ({POOLING: {"pooling_mode": "weightedmean"}}, r"its pooling \(weightedmean\)"),
        ({"model.safetensors": "junk"}, ""),
        ({"tokenizer.json": "junk"}, ""),
    ],
)
def test_a_folder_that_cannot_be_run_says_why(tmp_path, files, reason):
    save_model(tmp_path, files)
    with pytest.raises(rtm.InputError, match=f"cannot be used: {reason}"):
        meaning.encode(["a"], tmp_path)


@pytest.mark.parametrize("bad", [False, "", 3, "no such folder"])
def test_other_values_of_meaning_are_refused(bad):
    with pytest.raises(rtm.InputError, match="folder"):
        meaning.encode(["a"], bad)


def test_the_language_chooses_the_model():
    german = ["Die Kantine ist zu teuer, und das Essen schmeckt uns nicht."] * 3
    assert meaning.identify(True, german) == OFFERS["multilingual"].model
    assert meaning.identify(True, rtm.prepare(german)) == OFFERS["multilingual"].model
    english = meaning.identify(True, ["The canteen is too dear."])
    assert str(english) == "sentence-transformers/all-MiniLM-L6-v2 (revision 1110a243fdf4)"


def test_a_changed_folder_is_another_model(tmp_path):
    save_model(tmp_path)
    first, vectors = meaning.identify(tmp_path), meaning.encode(["a"], tmp_path)
    assert str(tmp_path.parent) not in str(first)
    save_model(tmp_path, seed=1)
    assert not np.array_equal(meaning.encode(["a"], tmp_path), vectors)
    with pytest.raises(rtm.InputError, match="has changed"):
        meaning.encode(["b"], first)


def test_no_text_is_encoded_twice_even_after_a_cancel(tmp_path, monkeypatch, sentences):
    save_model(tmp_path)
    monkeypatch.setattr(encoding, "_TASK_CHARACTERS", 500)
    read = count_encoded(monkeypatch)

    def cancel_halfway(done):
        if done > 0.5:
            raise KeyboardInterrupt

    with meaning.using(tmp_path / "kept"), pytest.raises(KeyboardInterrupt):
        meaning.encode(sentences * 2, tmp_path, progress=cancel_halfway)
    assert 0 < len(read) < len(sentences)
    with meaning.using(tmp_path / "kept"):
        vectors = meaning.encode(sentences, tmp_path)
    assert sorted(read) == sorted(set(sentences))
    assert_array_equal(vectors, afresh(sentences, tmp_path))


def test_passages_hold_all_of_the_text():
    texts = ["“Why?” 😀 " + "It rains on us all. " * 30 + "Does it?", "…", "Half a pair \ud83d"]
    corpus = rtm.prepare(texts[:2], rtm.Preparation(passage_length=30))
    assert corpus.n_passages > 4
    assert " ".join(passage_texts(corpus)) == " ".join(texts[:2])
    assert len(meaning.encode(texts)) == 3


def test_words_alone_load_no_encoder_and_the_runtime_is_silenced_before_it_loads(tmp_path):
    save_model(tmp_path)
    program = f"""
import os, sys
from rtm_explorer.cli import main
main(["topics", "--sample", "planted"])
assert not {{"onnxruntime", "onnx", "tokenizers", "huggingface_hub"}} & set(sys.modules)
class Watch:
    def find_spec(name, *rest):
        assert name != "onnxruntime" or os.environ.get("ORT_DISABLE_TELEMETRY") == "1"
sys.meta_path.insert(0, Watch)
import rtm
rtm.meaning.encode(["a"], {str(tmp_path)!r})
assert "huggingface_hub" not in sys.modules
"""
    unset = {
        k: v for k, v in os.environ.items() if k not in ("ORT_DISABLE_TELEMETRY", "RTM_VECTORS")
    }
    ran = subprocess.run([sys.executable, "-c", program], env=unset, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr

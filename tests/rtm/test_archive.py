import json
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import rtm
from rtm import archive
from sample_corpora import CATALOGUE


@pytest.fixture(scope="module")
def model():
    corpus = rtm.prepare(CATALOGUE["interviews"].load())
    return rtm.RTM(n_topics=4).fit(rtm.repair(corpus))


@pytest.fixture
def saved(model, tmp_path):
    rtm.save(model, tmp_path / "model.rtm")
    return tmp_path / "model.rtm"


def with_manifest(path, change):
    with zipfile.ZipFile(path) as file:
        members = {name: file.read(name) for name in file.namelist()}
    members["manifest.json"] = json.dumps(change(json.loads(members["manifest.json"])))
    with zipfile.ZipFile(path, "w") as file:
        for name, data in members.items():
            file.writestr(name, data)
    return path


def test_a_loaded_model_gives_the_same_results(model, saved):
    loaded = rtm.load(saved)
    new_text = ["We sold the boat and moved to the farm."]
    assert loaded.top_words(10) == model.top_words(10)
    assert loaded.corpus_.documents == model.corpus_.documents
    np.testing.assert_array_equal(loaded.transform(new_text), model.transform(new_text))


def test_saving_what_was_loaded_gives_the_same_bytes(saved, tmp_path):
    rtm.save(rtm.load(saved), tmp_path / "again.rtm")
    assert (tmp_path / "again.rtm").read_bytes() == saved.read_bytes()


def test_any_text_survives(tmp_path):
    document = rtm.Document("\0", "a\ud800 😀\r\n", {"class": "array", "tuple": ""})
    rtm.save(document, tmp_path / "file")
    assert rtm.load(tmp_path / "file") == document


def test_damage_is_reported_or_harmless(saved, tmp_path):
    whole, generator, refused = saved.read_bytes(), random.Random(0), 0
    for _ in range(100):
        data = bytearray(whole)
        # Half of the blows fall on the zip's directory, which no checksum covers.
        position = generator.randrange(generator.choice([0, len(data) - 1500]), len(data))
        data[position] ^= 1 << generator.randrange(8)
        saved.write_bytes(data[:position] if generator.random() < 0.2 else data)
        try:
            rtm.save(rtm.load(saved), tmp_path / "again.rtm")
        except rtm.InputError:
            refused += 1
        else:
            assert (tmp_path / "again.rtm").read_bytes() == whole
    assert refused > 50


def test_a_newer_format_is_named(saved):
    with_manifest(saved, lambda manifest: {**manifest, "version": archive.VERSION + 1})
    with pytest.raises(rtm.InputError, match="newer RTM Explorer"):
        rtm.load(saved)


def test_only_listed_classes_are_built(saved):
    with_manifest(saved, lambda manifest: {**manifest, "value": {"class": "Popen", "fields": {}}})
    with pytest.raises(rtm.InputError, match="damaged"):
        rtm.load(saved)


def test_a_new_process_finds_every_storable_class():
    root = Path(rtm.__file__).parents[1]
    sources = [path.read_text("utf-8") for path in root.glob("[rf]*/**/*.py")]
    names = re.findall(r"^@storable\n(?:@.*\n)*class (\w+)", "\n".join(sources), re.MULTILINE)
    assert {"RTM", "Segmentations", "Sweep"} <= set(names)
    script = f"from rtm.storable import class_named\nfor name in {names}: class_named(name)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failed_save_leaves_the_earlier_file(saved):
    before = saved.read_bytes()
    with pytest.raises(rtm.InputError, match="Fit the LDA"):
        rtm.save(rtm.LDA(), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]

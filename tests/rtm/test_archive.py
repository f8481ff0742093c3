import io
import json
import random
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

import filters
import rtm
from rtm import archive
from rtm.grammar.merger import NEVER
from rtm.settings import Formerly
from rtm.storable import class_named
from rtm.topics import repair_model
from sample_corpora import CATALOGUE

FORMATS = Path(__file__).parents[1] / "data" / "formats"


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
        manifest = json.loads(file.read("manifest.json"))
    return with_member(path, "manifest.json", json.dumps(change(manifest)))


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


@pytest.mark.filterwarnings("ignore")  # NumPy remarks on some headers before it refuses them.
def test_damage_to_an_array_header_is_reported(tmp_path):
    # Arrays longer than a read, so that their headers are parsed before any checksum is.
    rtm.save([np.arange(5000.0), np.ones((900, 3), np.int32)], path := tmp_path / "file")
    whole, generator = path.read_bytes(), random.Random(0)
    headers = [found.start() for found in re.finditer(b"\x93NUMPY", whole)]
    for _ in range(1500):
        data = bytearray(whole)
        position = generator.choice(headers) + generator.randrange(80)
        data[position] = generator.choice([*b"()'{,14\n", generator.randrange(256)])
        if data != whole:
            with pytest.raises(archive.DamagedError), archive.opened(io.BytesIO(data)) as file:
                archive.read(file)


def test_a_saved_model_outlives_a_change_of_defaults(model, saved, monkeypatch):
    monkeypatch.setitem(repair_model._GAMMA, "themes", 9.0)
    monkeypatch.setattr(repair_model, "_THEMES_TOLERANCE", 0.9)
    for loaded in (rtm.load(saved), rtm.load(FORMATS / "1" / "model.rtm")):
        assert (loaded.gamma_, loaded.tolerance_) == (1.0, 5e-3)
    with zipfile.ZipFile(saved) as file:
        written = json.loads(file.read("manifest.json"))["value"]["fields"]["settings"]["fields"]
    assert written == model.get_params() | {"keywords": {"tuple": []}}


def test_a_setting_that_older_files_lack_says_what_it_was():
    def saved_objects(file):
        found = []
        with zipfile.ZipFile(file) as members:
            json.loads(members.read("manifest.json"), object_hook=lambda o: found.append(o) or o)
            for name in members.namelist():
                if name.startswith("files/") and (data := members.read(name)).startswith(b"PK"):
                    found += saved_objects(io.BytesIO(data))
        return [item for item in found if {"class", "fields"} <= item.keys()]

    objects = [item for path in FORMATS.glob("*/*.rtm*") for item in saved_objects(path)]
    assert {"Preparation", "LDASettings", "RTMSettings"} <= {item["class"] for item in objects}
    for item in objects:
        for name, field in getattr(class_named(item["class"]), "model_fields", {}).items():
            is_marked = any(isinstance(mark, Formerly) for mark in field.metadata)
            assert name in item["fields"] or is_marked, f"{item['class']}.{name} needs Formerly"


def test_a_segmentation_with_empty_sentences_loads(tmp_path):
    found = filters.segment(["", "The tide was high.", "!!", "The train was late.", ""])
    rtm.save(found, tmp_path / "file")
    np.testing.assert_array_equal(rtm.load(tmp_path / "file").places, found.places)


def test_a_corpus_is_stored_once(saved):
    loaded = rtm.load(saved)
    assert loaded.corpus_ is loaded.grammar_.corpus


def with_member(path, name, data):
    with zipfile.ZipFile(path) as file:
        members = {member: file.read(member) for member in file.namelist()}
    with zipfile.ZipFile(path, "w") as file:
        for member, content in (members | {name: data}).items():
            file.writestr(member, content)
    return path


def with_first(array, value):
    edited = array.copy()
    edited.flat[0] = value
    return edited


def spoilt(array):
    """Versions of an array that no kernel may be given."""
    yield from (array[..., :-1], array[None], array.astype(np.complex64))
    if array.dtype.kind == "f":
        yield from (with_first(array, value) for value in (np.nan, np.inf, -1))
    if array.dtype.kind == "i":
        yield from (with_first(array, value) for value in (-2, 10**9))


@pytest.mark.parametrize("kind", ["rtm", "mixture", "segments"])
def test_an_edited_array_is_refused(model, kind, tmp_path):
    value = {
        "rtm": lambda: model,
        "mixture": lambda: rtm.DirichletMixture(3).fit(model.corpus_),
        "segments": lambda: filters.segment_corpus(model.corpus_),
    }[kind]()
    path = tmp_path / "file"
    rtm.save(value, path)
    whole, arrays = path.read_bytes(), dict(np.load(path))
    del arrays["manifest.json"]
    # No kernel reads the history of the free energy.
    read_by_kernels = {k: a for k, a in arrays.items() if not np.array_equal(a, model.free_energy_)}
    assert len(read_by_kernels) >= 2
    for name, array in read_by_kernels.items():
        for edited in spoilt(array):
            if kind == "mixture" and edited.shape == (3, array.shape[-1] - 1):
                continue  # A mixture over fewer words is still a mixture.
            np.save(buffer := io.BytesIO(), edited)
            path.write_bytes(whole)
            with pytest.raises(rtm.InputError, match="damaged"):
                rtm.load(with_member(path, f"{name}.npy", buffer.getvalue()))


def test_an_array_cannot_claim_more_than_the_file_holds(saved):
    header = {"descr": "<f8", "fortran_order": False, "shape": (10**15,)}
    np.lib.format.write_array_header_1_0(buffer := io.BytesIO(), header)
    with pytest.raises(rtm.InputError, match="damaged"):
        rtm.load(with_member(saved, "arrays/0.npy", buffer.getvalue()))


@pytest.mark.parametrize(
    "changes",
    [
        {"rules": [[0, 1], [3, 2]]},
        {"joins": [NEVER, 1, NEVER, 0, NEVER, 0, NEVER, 0]},
        {"joins": [0, 0, NEVER, 0, NEVER, 0, NEVER, 0]},
        {"rules": [[0, 1], *([n, n] for n in range(2, 40))], "counts": [4] + [0] * 38},
    ],
    ids=["a rule holds itself", "a tree is too long", "a join to nothing", "2^39 words"],
)
def test_rules_must_fit_their_text(changes, tmp_path):
    corpus = rtm.Corpus.from_tokens([list("abababab")])
    sound = {"rules": [[0, 1], [2, 2]], "counts": [4, 0], "joins": [NEVER, 0] * 4}

    def reloaded(fields):
        arrays = {name: np.array(values, np.int32) for name, values in fields.items()}
        rtm.save(rtm.Grammar(corpus, min_count=2, **arrays), tmp_path / "file")
        return rtm.load(tmp_path / "file")

    assert reloaded(sound).symbols.tolist() == [2] * 4
    with pytest.raises(rtm.InputError, match="damaged"):
        reloaded(sound | changes)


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


def test_a_project_file_is_named_for_what_it_is():
    [project] = (Path(__file__).parents[1] / "data/formats/1").glob("*.rtmproject")
    with pytest.raises(rtm.InputError, match="is a whole project"):
        rtm.load(project)

"""The limits are lowered here, so that passing them is quick."""

import gzip
import struct
import tracemalloc
import zipfile

import pytest

import rtm
from rtm.reading import limits
from tests.rtm.reading.making import saved, workbook, zipped

BIG = b"rain " * 6_000_000


def understated(archive):
    """The zip, claiming that its only member unpacks to ten bytes."""
    at = archive.rindex(b"PK\x01\x02") + 24
    return archive[:at] + struct.pack("<I", 10) + archive[at + 4 :]


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.txt", lambda: BIG, "limit is 1 MB"),
        ("a.zip", lambda: zipped({"a.txt": BIG}), "limit is 1 MB"),
        ("a.zip", lambda: zipped({"b.zip": zipped({"a.txt": BIG})}), "limit is 1 MB"),
        ("a.txt.gz", lambda: gzip.compress(BIG, 1), "limit is 1 MB"),
        ("a.docx", lambda: zipped({"word/document.xml": BIG}), "limit is 1 MB"),
        ("a.xlsx", lambda: zipped({"xl/sharedStrings.xml": BIG}), "limit is 1 MB"),
        ("a.zip", lambda: understated(zipped({"a.txt": BIG})), "damaged"),
        ("a.xlsx", lambda: understated(zipped({"[Content_Types].xml": BIG})), "damaged"),
        ("a.zip", lambda: zipped({"a.txt": "rain"}, zipfile.ZIP_BZIP2), "compression method"),
    ],
)
def test_too_much_is_refused_without_being_unpacked(read, monkeypatch, name, make, cause):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    data = make()
    with pytest.raises(rtm.InputError):
        read({name: b"PK"}, encoding="utf-32")  # Loads the format's library.
    tracemalloc.start()
    try:
        with pytest.raises(rtm.InputError, match=cause):
            read({name: data})
        assert tracemalloc.get_traced_memory()[1] < len(BIG) / 4
    finally:
        tracemalloc.stop()


def test_an_oversized_zip_does_not_stop_other_files(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1_000_000)
    reading = read({"a.zip": zipped({"a.txt": BIG}), "b.txt": "Rain"})
    assert [document.id for document in reading.documents] == ["b.txt"]


def test_the_number_of_files(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    files = {f"{number}.txt": f"Rain {number}" for number in range(6)}
    for given in (files, {"a.zip": zipped(files)}, {"a.docx": zipped(files)}):
        with pytest.raises(rtm.InputError, match="Too many files: the limit is 5"):
            read(given)
    del files["5.txt"]
    assert len(read({"a.zip": zipped(files)}).documents) == 5


def test_nesting(read):
    archive = zipped({"a.txt": "Rain"})
    for _ in range(limits.MAX_NESTING - 1):
        archive = zipped({"a.zip": archive})
    assert read({"a.zip": archive}).documents[0].text == "Rain"
    with pytest.raises(rtm.InputError, match="Too deeply nested"):
        read({"a.zip": zipped({"a.zip": archive})})


@pytest.mark.parametrize(
    ("limit", "files", "settings"),
    [
        ("MAX_ROWS", {"a.csv": "text\n" + "Rain\n" * 6}, {}),
        ("MAX_ROWS", {"a.jsonl": '{"text": "Rain"}\n' * 6}, {}),
        ("MAX_ROWS", {"a.txt": "Rain\n" * 6}, {"split": "line"}),
        ("MAX_ROWS", {"a.xlsx": saved(workbook({"a": [["Rain"]] * 7}).save)}, {}),
        ("MAX_COLUMNS", {"a.csv": "text,a,b,c,d,e\nRain"}, {}),
        ("MAX_CELLS", {"a.json": "[{},{},{},{}]"}, {}),
        ("MAX_LINES", {"a.csv": "text\nRain" + "\n" * 6}, {}),
    ],
)
def test_the_size_of_a_table(read, monkeypatch, limit, files, settings):
    monkeypatch.setattr(limits, limit, 5)
    with pytest.raises(rtm.InputError, match=r"Too many .*the limit is 5"):
        read(files, **settings)


def test_a_zip_writes_nothing_whatever_its_names(read, tmp_path, monkeypatch):
    (tmp_path / "inside").mkdir()
    monkeypatch.chdir(tmp_path / "inside")
    reading = read({"a.zip": zipped({"../a.txt": "Rain", f"{tmp_path}/b.txt": "Snow"})})
    assert len(reading.documents) == 2
    assert [path.name for path in tmp_path.rglob("*")] == ["inside"]

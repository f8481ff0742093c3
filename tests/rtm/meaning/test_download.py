"""Downloads, from a hub of the tests' own on loopback."""

import pytest
from huggingface_hub import constants

import rtm
from rtm import explore, meaning
from rtm.meaning import hub as client
from rtm.meaning import loading
from tests.rtm.meaning.tiny import hub_with_tiny_english


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with hub_with_tiny_english(tmp_path, monkeypatch) as hub:
        yield hub


def test_only_the_models_files_are_asked_for_and_only_once(hub):
    seen = []
    meaning.encode(["my secret"], progress=seen.append)
    assert seen == sorted(seen) and seen[-1] == 1
    revision = meaning.identify("english").revision
    for _, path, headers in hub.requests:
        assert path.startswith(f"/tests/tiny/resolve/{revision}/")
        assert not any(word in f"{path}{headers}" for word in ("secret", "private", "agent/"))
    hub.requests.clear()
    loading._network.cache_clear()
    meaning.encode(["another"])
    assert hub.requests == []


def test_nothing_is_asked_for_without_leave(hub):
    for use in ({"download": False}, {"allowed": ["another/model"]}):
        for model in (True, "some/model"):
            with meaning.using(**use), pytest.raises(rtm.InputError, match="meaning model"):
                meaning.encode(["a"], model)
    assert hub.requests == []


def test_offline_there_is_a_plain_message_and_a_search_goes_by_words(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(meaning.DownloadError, match="tiny could not be downloaded"):
        meaning.encode(["a"])
    corpus = rtm.prepare(["The bus is late.", "The food is cold."])
    with pytest.warns(UserWarning, match="could not be downloaded.*Words alone were used"):
        found = explore.search_by_meaning(corpus, "Which bus?")
    assert found["text"].tolist() == ["The bus is late."]
    assert hub.requests == []


@pytest.mark.parametrize("spoil", [lambda data: data[:999], lambda data: data[:-4] + b"junk"])
def test_a_broken_download_is_never_used_and_the_next_try_works(hub, spoil, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setitem(client._CLIENT_SETTINGS, "DOWNLOAD_CHUNK_SIZE", 500)
    hub.spoil = spoil
    with pytest.raises(meaning.DownloadError, match="could not be downloaded"):
        meaning.encode(["a"])
    assert not loading.is_present(meaning.identify("english"))
    hub.spoil = bytes
    assert meaning.encode(["a"]).shape == (1, 32)


def test_with_no_connection_there_is_no_waiting(hub, monkeypatch):
    hub.shutdown()
    hub.server_close()
    monkeypatch.setattr("time.sleep", pytest.fail)
    with pytest.raises(meaning.DownloadError, match="no working connection"):
        meaning.encode(["a"])


def test_a_download_can_be_cancelled(hub):
    class CancelledError(Exception):
        pass

    def cancel(done):
        if done:
            raise CancelledError

    with pytest.raises(CancelledError):
        meaning.encode(["a"], progress=cancel)
    assert not loading.is_present(meaning.identify("english"))
    assert meaning.encode(["a"]).shape == (1, 32)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_a_file_that_was_damaged_later_is_fetched_again(hub, tmp_path, name):
    meaning.encode(["a"])
    loading._network.cache_clear()
    next(tmp_path.glob(f"cache/*/snapshots/*/{name}")).write_bytes(b"junk")
    hub.requests.clear()
    assert meaning.encode(["b"]).shape == (1, 32)
    assert [path.split("/")[-1] for verb, path, _ in hub.requests if verb == "GET"] == [name]

"""The files in tests/data/inputs. Each stands for a kind of file that people really have."""

from itertools import product

import numpy as np
import pytest

import rtm
from rtm.corpus import Break
from rtm.reading import read_word_list
from rtm.text import Fate, token_fates


def forms(corpus):
    return [corpus.forms[form] for form in corpus.token_form]


def test_a_row_with_no_words_left_keeps_its_place(inputs):
    corpus = rtm.read(inputs / "emptied-row.csv")
    assert [document.date for document in corpus.documents] == ["1900", "1901", "1902"]
    assert [len(corpus.word_ids(index)) for index in range(3)] == [3, 0, 3]


def test_a_german_spreadsheet(inputs):
    corpus = rtm.read(inputs / "semicolons-cp1252.csv")
    assert [document.date for document in corpus.documents] == ["1948-11-22", "1948-12-03"]
    assert corpus.documents[0].text.endswith("Bürger; über die Maße wird gestritten.")
    assert {"maße", "masse"} <= set(corpus.vocabulary)
    left_out = [(note.place, note.reason) for note in corpus.report.left_out]
    assert left_out == [("line 1", "A title above the table."), ("line 5", "An empty row.")]
    encoding, mended = corpus.report.notes
    assert encoding.reason.startswith("Read as cp1252") and "Größe" in encoding.reason
    assert mended.place == "line 4"


def test_old_partial_and_missing_dates(inputs):
    documents = rtm.read(inputs / "old-dates.csv").documents
    assert [document.date for document in documents] == ["1641-11-22", "1848", None]


def test_null_and_na_are_text(inputs):
    documents = rtm.read(inputs / "missing-words.csv").documents
    assert [(each.id, each.text) for each in documents[:2]] == [("007", "null"), ("008", "NA")]


def test_a_long_cell(inputs):
    corpus = rtm.read(inputs / "long-cell.csv")
    assert (len(corpus), corpus.n_tokens) == (1, 24_000)


def test_hindi_keeps_its_vowel_signs(inputs):
    assert forms(rtm.read(inputs / "hindi.txt")) == "भारत की राजधानी दिल्ली है".split()


def test_japanese_in_shift_jis(inputs):
    corpus = rtm.read(inputs / "japanese-shift-jis.txt")
    assert {"東京", "電車"} <= {corpus.vocabulary[word] for word in corpus.content.words}
    assert (corpus.token_break >= Break.SENTENCE).sum() == 3


def test_offsets_after_an_emoji_and_a_dotted_capital(inputs):
    corpus = rtm.read(inputs / "notepad-utf16.txt")
    wordings = [corpus.wording(token, token) for token in range(corpus.n_tokens)]
    assert wordings == ["The", "café", "opened", "in", "İzmir"]


def test_removing_words_never_makes_a_false_phrase(inputs):
    removals = ({}, {"excluded_words": ("is", "a")}, {"excluded_phrases": ("is a",)})
    for barriers, stop, removal in product(("clause", "document"), (True, False), removals):
        corpus = rtm.read(
            inputs / "false-phrase.txt", barriers=barriers, use_stop_words=stop, **removal
        )
        grammar = rtm.repair(corpus, min_count=2)
        phrases = " | ".join(map(grammar.phrase, range(grammar.n_symbols)))
        assert "paris city" not in phrases
        assert ("city paris" in phrases) == (barriers == "document")


def test_a_stop_list_with_a_byte_order_mark(inputs):
    words = read_word_list((inputs / "stop-list-bom.txt").read_bytes())
    corpus = rtm.prepare(["Brot und Wein oder Bier"], rtm.Preparation(stop_words=words))
    assert [corpus.vocabulary[word] for word in corpus.content.words] == ["brot", "wein", "bier"]


def test_markup_stays_as_typed(inputs):
    path = inputs / "markup.txt"
    assert rtm.read(path).documents[0].text == path.read_text()


def test_an_interview_has_turns_and_the_interviewer_can_be_left_out(inputs):
    corpus = rtm.read(inputs / "interview.vtt", excluded_speakers=("interviewer",))
    (document,) = corpus.documents
    assert [(t.speaker, t.start_time, document.text[t.start : t.end]) for t in document.turns] == [
        ("Interviewer", 1.0, "Where did you grow up?"),
        ("Guest", 4.5, "On a farm near the coast."),
    ]
    assert " ".join(forms(corpus)) == "where did you grow up on a farm near the coast"
    assert np.flatnonzero(token_fates(corpus) == Fate.EXCLUDED_SPEAKER).tolist() == [0, 1, 2, 3, 4]


def test_a_zip_from_a_mac(inputs):
    with pytest.warns(UserWarning, match="torn.pdf: The file is damaged"):
        corpus = rtm.read(inputs / "mac-folder.zip")
    assert [(each.id, each.metadata["folder"], each.date) for each in corpus.documents] == [
        ("letters/1901/a.txt", "letters/1901", "1901"),
        ("letters/1902/a.TXT", "letters/1902", "1902"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_file_whose_first_accent_is_near_its_end(read, encoding):
    text = "The harbour froze early that winter. " * 20_000 + "The café’s fiancée left."
    assert read({"long.txt": text.encode(encoding)}).documents[0].text == text


def test_a_report_survives_saving(inputs, tmp_path):
    corpus = rtm.read(inputs / "semicolons-cp1252.csv")
    rtm.save(corpus, tmp_path / "corpus")
    assert rtm.load(tmp_path / "corpus").report == corpus.report

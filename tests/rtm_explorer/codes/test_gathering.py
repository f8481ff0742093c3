"""Items to code, and gathering, counting and suggesting once they are coded."""

import io
import zipfile

import numpy as np
import pytest

from rtm.explore import groups
from rtm.explore.searching import find
from rtm.explore.suggesting import Suggester
from rtm.meaning import EncoderId
from rtm.reading import File
from rtm_explorer.annotations import codes
from rtm_explorer.exports.methods import methods
from rtm_explorer.features.codes import counting, gathering, suggesting
from rtm_explorer.features.codes.gathering import Filter, Query
from rtm_explorer.kit import coding
from rtm_explorer.pipeline import renaming, search_coding
from rtm_explorer.pipeline.analysis import Analysis
from rtm_explorer.pipeline.citations import quotation
from rtm_explorer.pipeline.coding import CodedText
from rtm_explorer.pipeline.exchange.quotations import quotations_file
from rtm_explorer.pipeline.items import items_of, units_for
from tests.rtm_explorer.codes.coded import code, coded, edit, id_of, prepared, quotations

FIRST = """Ann: The pay is low. I sleep badly.
Bo: My pay is late.
Ann: The rent is high, and the pay is low.
Bo: I sleep by day."""
SECOND = "Bo: Low pay again.\nCy: Nights ruin my sleep.\nBo: Yes.\nCy: No."


@pytest.fixture
def project(workspace):
    project = prepared(workspace, [File("a.txt", FIRST.encode()), File("b.txt", SECOND.encode())])
    code(project, "The pay is low. I sleep", "Money > Pay")
    code(project, "pay is low.", "Money")
    code(project, "I sleep badly.", "Sleep")
    code(project, "My pay is late.\nAnn: The rent", "Money > Pay")
    code(project, "Nights ruin my sleep.", "Sleep")
    return project


def texts(corpus, stretches):
    return [corpus.documents[document].text[start:stop] for document, start, stop in stretches]


def gathered(project, *names, without=(), **others):
    text = coded(project)
    numbers = [[text.codebook.find(name) for name in each] for each in (names, without)]
    found = gathering.gather(text, Query(numbers[0], without=numbers[1], **others))
    return texts(text.corpus, found.stretches())


def test_items_are_what_was_said_without_the_speakers_names(project):
    corpus = coded(project).corpus
    turns, sentences = (items_of(corpus, unit) for unit in ("turn", "sentence"))
    said = [line.partition(": ")[2] for line in f"{FIRST}\n{SECOND}".splitlines()]
    assert units_for(corpus)[0] == "turn"
    assert texts(corpus, map(turns.stretch, range(len(turns)))) == said
    assert texts(corpus, map(sentences.stretch, range(3)))[1:] == ["I sleep badly.", said[1]]


def test_a_text_with_no_breaks_is_cut_and_none_of_it_is_lost(workspace):
    corpus = coded(prepared(workspace, [File("run.txt", b"red boats sail on " * 900)])).corpus
    items = items_of(corpus, units_for(corpus)[0])
    assert (items.stops - items.firsts).max() <= 1000
    assert (items.stops - items.firsts).sum() == corpus.n_tokens


def test_codes_combine_and_filter(project):
    late, nights = "My pay is late.\nAnn: The rent", "Nights ruin my sleep."
    assert gathered(project, "Money") == ["The pay is low. I sleep", late]
    assert gathered(project, "Pay", "Sleep") == ["The pay is low. I sleep badly.", late, nights]
    assert gathered(project, "Pay", "Sleep", combination="overlap") == ["I sleep"]
    assert nights not in gathered(project, "Pay", "Sleep", combination="document")
    assert gathered(project, "Money", without=["Sleep"]) == [late]
    assert gathered(project, "Money", without=["Sleep"], combination="document") == []
    by_bo, in_b = Filter("speaker", None, ("Bo",)), Filter("document", None, ("b.txt",))
    assert gathered(project, "Pay", "Sleep", filters=[by_bo]) == [late]
    assert gathered(project, "Pay", "Sleep", filters=[in_b]) == [nights]
    assert gathered(project, "Pay", "Sleep", filters=[by_bo, in_b]) == []
    renaming.rename(Analysis(project), {(None, "Bo"): "Boris"})
    assert gathered(project, "Pay", filters=[by_bo._replace(labels=("Boris",))]) == [late]


def test_a_quotation_puts_no_words_in_anothers_mouth(project):
    text = coded(project)
    one, both = text.cover([0]).stretches()
    document = text.corpus.documents[0]
    assert quotation(document, *one[1:], []).endswith("I sleep” (a.txt, speaker: Ann)")
    assert quotation(document, *both[1:], []) == ("Bo: “My pay is late.”\nAnn: “The rent”\n(a.txt)")
    table = gathering.passage_table(text, text.cover([0]), [])
    assert table["speaker"].tolist() == ["Ann", "Bo; Ann"]
    assert table["codes"][0] == "Money; Money > Pay; Sleep"


def test_every_count_is_of_what_a_click_on_it_gathers(project):
    text = coded(project)
    names, speakers = text.codebook.names, groups.grouping(text.corpus, "speaker")
    counts = counting.by_group(text, range(3), speakers)
    for (row, group), count in np.ndenumerate(counts):
        only = Filter("speaker", None, (speakers.labels[group],))
        assert count == len(gathered(project, names[row], filters=[only]))
    assert counts.sum() == 8
    np.testing.assert_equal(counting.together(text, range(3), False)[0], [np.nan, np.nan, 1])
    np.testing.assert_equal(counting.together(text, range(3), True)[2], [1, 1, np.nan])
    shares = counting.prevalence(text, [2], groups.grouping(text.corpus, "document")).mean[:, 0]
    assert shares == pytest.approx(np.array([3, 4]) / np.diff(text.corpus.document_starts))


def test_the_uses_of_a_search_are_coded_once_and_as_one_step(project):
    before, matches = quotations(project), find(coded(project).corpus, "pay OR rent").matches
    for _ in range(2):
        found = {"id": "new", "path": "Found"}
        search_coding.code_all(coded(project), matches, "pay OR rent", found, "sentence")
    assert [words for name, words in quotations(project) if name == "Found"] == [
        "Low pay again.",
        "My pay is late.",
        "The pay is low.",
        "The rent is high, and the pay is low.",
    ]
    assert "from the uses of a search (4)" in methods(Analysis(project)).paragraph
    edit(project, "undo")
    assert quotations(project) == before


def test_a_suggestion_counts_only_once_accepted_and_the_record_keeps_both(project):
    corpus = coded(project).corpus
    items, sleep = items_of(corpus, "turn"), {"id": id_of(project, "Sleep"), "path": "Sleep"}
    suggester = Suggester(corpus, items.firsts, items.stops)

    def offered():
        return suggesting.offers(coded(project), items, suggester, 2, 5, None)

    before, (item, reason) = quotations(project), offered()[0]
    assert (texts(corpus, [items.stretch(item)]), quotations(project)) == (
        ["I sleep by day."],
        before,
    )
    assert reason.startswith("Shares “sleep”")
    about = {"code": sleep, "method": "words", **coding.place(corpus, items.stretch(item))}
    edit(project, "code", id="accepted", **about)
    assert suggesting.Record.of(coded(project)) == (1, 0)
    edit(project, "uncode", ids=["accepted"])
    assert (suggesting.Record.of(coded(project)), quotations(project)) == ((0, 1), before)
    assert item not in [offer.item for offer in offered()]
    assert "who accepted 0 of 1." in methods(Analysis(project)).paragraph


def test_the_methods_name_the_encoder_behind_suggestions(project):
    corpus, sleep = coded(project).corpus, {"id": id_of(project, "Sleep"), "path": "Sleep"}
    for item, action, encoder in (3, "code", EncoderId("some/model", "abc")), (4, "reject", None):
        place = coding.place(corpus, items_of(corpus, "turn").stretch(item))
        edit(project, action, id=action, code=sleep, method=suggesting.detail_of(encoder), **place)
    assert suggesting.Record.of(coded(project), method="meaning") == (1, 0)
    assert (
        "in words or in the vectors of the sentence encoder some/model (revision abc) to those"
        in methods(Analysis(project)).paragraph
    )


def test_word_gives_nobody_the_words_of_another(project):
    with zipfile.ZipFile(io.BytesIO(quotations_file(coded(project), [1]))) as file:
        written = file.read("word/document.xml").decode()
    assert "Bo: “My pay is late.”" in written and "Ann: “The rent”" in written
    assert "speaker: Ann" in written and "speaker: Bo" not in written


def test_coders_are_told_apart_and_can_work_unseen(project):
    edit(project, "coder", text="Ann")
    edit(project, "new-coder")
    edit(project, "alone", isOn=True)
    assert len(CodedText.on_show(Analysis(project)).codings) == 0
    code(project, "Yes", "Sleep")
    assert len(CodedText.on_show(Analysis(project)).codings) == 1
    assert "2 coders made 6 codings in 2 documents" in methods(Analysis(project)).paragraph
    edit(project, "coder", text="ann")
    text = CodedText.on_show(Analysis(project))
    assert (text.coders, len(text.codings)) == ({codes.own_coder(text.annotations): "Ann"}, 6)

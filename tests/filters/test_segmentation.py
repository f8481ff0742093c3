import math
import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import filters
import rtm
from filters import metrics
from filters.segmentation import SegmentSettings
from rtm.corpus import Break
from sample_corpora import CATALOGUE

CATS = [
    "The cat chased the mouse across the kitchen.",
    "A cat and a mouse rarely share a kitchen.",
    "The mouse hid from the cat.",
    "Cats catch a mouse by waiting.",
    "The kitchen cat slept.",
]
STOCKS = [
    "Stock markets fell as investors sold shares.",
    "Investors fear the stock market.",
    "Shares of banks led the market lower.",
    "The bank told investors to hold stock.",
    "Markets and shares recovered.",
]


def prepared(name, **changes):
    sample = CATALOGUE[name]
    return rtm.prepare(sample.load(), rtm.Preparation(**sample.preparation | changes))


def drawn(prefix, size, sentences, seed=0):
    rows = np.random.default_rng(seed).integers(0, size, (sentences, 10))
    return [" ".join(f"{prefix}{word}" for word in row) + "." for row in rows]


def test_two_subjects_are_cut_labelled_and_explained():
    result = filters.segment(CATS + STOCKS)
    assert result.boundaries.tolist() == [5]
    assert result.probability[5] > 0.5
    assert result.keywords(2) == [["cat", "mouse"], ["stock markets", "investors"]]
    (cat, *_), (market, *_) = result.evidence(0)
    assert (cat.word, cat.before, cat.after) == ("cat", 5, 0)
    assert (market.before, market.after) == (0, 4)
    # 19 of the 42 content words come before the boundary.
    assert cat.weight == pytest.approx(5 * math.log(42 / 19))
    assert {result.corpus.wording(t, t) for t in cat.tokens} == {"cat", "Cats"}


def test_wordless_sentences_keep_their_indices():
    assert filters.segment(["", *CATS, "", "--", *STOCKS, "!"]).boundaries.tolist() == [8]


@pytest.mark.parametrize(
    "sentences",
    [
        [],
        ["", " "],
        ["...", "!!"],
        ["Only one sentence stands here."],
        ["Two short sentences.", "Nothing joins them."],
        ["the of", "and the", "it is"],
        ["word word word"] * 300,
        ["The cat sat on the mat."] * 50,
        drawn("w", 40, 200),
    ],
)
def test_a_text_that_never_changes_is_one_segment(sentences):
    result = filters.segment(sentences)
    assert not len(result.boundaries)
    assert len(result.probability) == len(sentences)
    assert np.isfinite(result.probability).all()


@settings(max_examples=60)
@given(st.lists(st.text(max_size=30) | st.sampled_from(CATS + STOCKS), max_size=20))
def test_any_text_gives_valid_boundaries(sentences):
    result = filters.segment(sentences)
    assert ((result.probability >= 0) & (result.probability <= 1 + 1e-9)).all()
    assert (np.diff([0, *result.boundaries, max(len(sentences), 1)]) > 0).all()
    assert len(result.keywords()) == len(result.boundaries) + 1


@pytest.mark.parametrize("size", [20, 200])
def test_a_subject_that_returns_is_cut_each_time(size):
    parts = [drawn(prefix, size, 25, seed) for seed, prefix in enumerate("xyxy")]
    sentences = [sentence for part in parts for sentence in part]
    assert filters.segment(sentences).boundaries.tolist() == [25, 50, 75]


@pytest.mark.parametrize("name", ["bulletin", "japanese", "arabic"])
def test_subjects_are_found_in_any_script_without_paragraph_breaks(name):
    (document,) = CATALOGUE[name].load()
    # Each subject of these samples has two paragraphs.
    paragraphs = document.text.strip().split("\n\n")
    corpus = rtm.prepare([" ".join(paragraphs)])
    starts = np.cumsum([len(paragraph) + 1 for paragraph in paragraphs[:-1]])
    assert corpus.token_start[filters.segment_document(corpus, 0).edges[1:-1]].tolist() == [
        *starts[1::2]
    ]


def test_text_with_no_punctuation_is_cut_near_its_changes():
    corpus = prepared("bulletin")
    bare = rtm.prepare([" ".join(corpus.forms[form] for form in corpus.token_form)])
    truth = np.flatnonzero(corpus.token_break == Break.PARAGRAPH)[1::2]
    cuts = filters.segment_document(bare, 0).edges[1:-1]
    assert metrics.boundary_f1(truth, cuts, bare.n_tokens, tolerance=20) > 0.85


@pytest.mark.parametrize("given_as", ["symbols", "tokens"])
def test_symbol_sequences_change_at_any_symbol(given_as):
    rng = np.random.default_rng(0)
    symbols = [
        s for p in np.eye(3) * 0.85 + 0.05 for s in rng.choice(list("abc"), 45, p=p).tolist()
    ]
    corpus = (
        rtm.Corpus.from_tokens([symbols])
        if given_as == "tokens"
        else rtm.prepare([" ".join(symbols)], rtm.Preparation(units="symbols"))
    )
    assert filters.segment_document(corpus, 0).edges[1:-1] == pytest.approx([45, 90], abs=2)


def test_a_heading_opens_the_segment_below_it():
    text = "\n\n".join(["Pets", " ".join(CATS), "Money matters", " ".join(STOCKS)])
    corpus = rtm.prepare([text])
    (cut,) = filters.segment_document(corpus, 0).edges[1:-1]
    assert corpus.wording(cut, cut + 1) == "Money matters"


def test_more_segments_include_fewer():
    corpus, previous = prepared("bulletin"), set()
    for count in (1, 2, 4, 5, 6, 12, 30):
        found = filters.segment_document(corpus, 0, SegmentSettings(n_segments=count)).boundaries
        assert len(found) == count - 1
        assert previous <= set(found)
        previous = set(found)


@pytest.mark.parametrize(("detail", "count"), [(-10, 1), (-1, 3), (0, 5), (1, 10), (4, 46)])
def test_detail_doubles_and_halves_up_to_one_segment_a_sentence(detail, count):
    result = filters.segment_document(prepared("bulletin"), 0, SegmentSettings(detail=detail))
    assert len(result.boundaries) + 1 == count


def test_the_last_boundary_left_is_the_major_one():
    # Each part shares half of its words with its neighbour on the same side of the middle.
    parts = [
        [a + b for a, b in zip(drawn(major, 30, 12, n), drawn(f"m{n}x", 30, 12), strict=True)]
        for n, major in enumerate("xxxyy")
    ]
    sentences = [sentence.replace(".", " ", 1) for part in parts for sentence in part]
    assert filters.segment(sentences).boundaries.tolist() == [12, 24, 36, 48]
    assert filters.segment(sentences, n_segments=2).boundaries.tolist() == [36]


def test_spliced_addresses_beat_no_boundaries():
    corpus, errors = prepared("spliced"), []
    for result in filters.segment_corpus(corpus):
        joins = corpus.documents[result.document].joins
        truth = np.searchsorted(corpus.token_start[result.places], joins)
        rivals = (result.boundaries, [])
        errors.append([metrics.pk(truth, found, len(result.places)) for found in rivals])
    ours, nothing = np.mean(errors, axis=0)
    assert ours < 0.6 * nothing


def test_excluded_words_and_speakers_are_not_read():
    corpus = prepared("interviews", excluded_speakers=("Interviewer",), excluded_words=("sleep",))
    result = filters.segment_document(corpus, 0)
    turns = [t for t in corpus.documents[0].turns if t.speaker == "Interviewer"]
    words = [w for i in range(len(result.boundaries)) for s in result.evidence(i, 999) for w in s]
    assert words
    assert "sleep" not in {word.word for word in words}
    offsets = corpus.token_start[np.concatenate([word.tokens for word in words])]
    assert not any(((offsets >= turn.start) & (offsets < turn.end)).any() for turn in turns)


@pytest.mark.parametrize("any_word", [False, True])
@pytest.mark.parametrize("kind", ["DirichletMixture", "LDA"])
def test_a_trained_context_gives_the_exact_filters_probabilities(kind, any_word):
    corpus = prepared("planted")
    model = getattr(rtm, kind)(6).fit(corpus)
    result = filters.segment_document(corpus, 3, SegmentSettings(any_word=any_word), model)
    tokens = corpus.content.tokens[slice(*corpus.content.document_starts[3:5])]
    allowed = np.isin(np.arange(len(tokens)), np.searchsorted(tokens, result.places))
    exact = filters.MeanShift(model, memory=False).exact(corpus.word_ids(3), allowed)
    assert allowed.all() == any_word
    assert result.probability[result.probability > 0] == pytest.approx(
        exact.smoothed[exact.smoothed > 0]
    )
    assert result.filtered[result.filtered > 0] == pytest.approx(exact.change[exact.change > 0])
    assert len(result.boundaries)


@pytest.mark.parametrize("trained", [False, True])
def test_a_corpus_is_segmented_as_its_documents_are_and_can_be_saved(trained, tmp_path):
    awkward = ["", "word", "the of. And it.", "a b " * 40 + "c d " * 40]
    corpus = rtm.prepare([*awkward, *CATALOGUE["spliced"].load() * 2, *awkward[::-1]])
    model = rtm.DirichletMixture(3).fit(corpus) if trained else None
    reported = []
    whole = filters.segment_corpus(corpus, context=model, progress=reported.append)
    rtm.save(whole, tmp_path / "segments")
    loaded = rtm.load(tmp_path / "segments")
    assert reported[-1] == 1
    for document in range(len(corpus)):
        alone = filters.segment_document(corpus, document, context=model)
        assert loaded[document].edges.tolist() == alone.edges.tolist()
        assert loaded[document].probability == pytest.approx(alone.probability, abs=1e-6)


def test_a_cluster_gives_the_same_segments():
    from distributed import LocalCluster

    from rtm.executors import connect

    corpus = rtm.prepare(CATALOGUE["spliced"].load() * 2)
    with LocalCluster(
        n_workers=1,
        processes=False,
        protocol="tcp",
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
    ) as cluster:
        remote = filters.segment_corpus(corpus, executor=connect(cluster.scheduler_address))
    local = filters.segment_corpus(corpus)
    assert np.array_equal(remote.probability, local.probability)
    assert np.array_equal(remote.is_boundary, local.is_boundary)


def test_a_context_from_another_vocabulary_is_refused():
    model = rtm.DirichletMixture(2).fit(prepared("tale"))
    with pytest.raises(rtm.InputError, match="another vocabulary"):
        filters.segment_document(prepared("bulletin"), 0, context=model)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"sentences": "One string."}, "list of sentences"),
        ({"sentences": [["a", "b"]]}, "index 0 is a list"),
        ({"sentences": CATS, "n_segments": 0}, "n_segments"),
        ({"sentences": CATS, "language": "Klingon"}, "language"),
    ],
)
def test_bad_input_is_named(arguments, cause):
    with pytest.raises(rtm.InputError, match=re.escape(cause)):
        filters.segment(**arguments)


@pytest.mark.parametrize("label", ["{}  0:0{}\n", "{}  0:0{}\n\n", "[00:00:0{1}] Dr. {0}: "])
@pytest.mark.parametrize("units", ["words", "characters"])
def test_no_segment_parts_a_speakers_name_from_their_words(label, units, tmp_path):
    names = [label.format(("Ann", "Bob")[turn % 2], turn) for turn in range(10)]
    path = tmp_path / "meeting.txt"
    path.write_text("\n\n".join(map(str.__add__, names, CATS + STOCKS)))
    corpus = rtm.prepare(rtm.read(path).documents, rtm.Preparation(units=units, min_word_count=1))
    turns, model = corpus.documents[0].turns, rtm.DirichletMixture(2).fit(corpus)
    assert len(turns) == 10
    for context in (None, model):
        result = filters.segment_document(corpus, 0, SegmentSettings(any_word=True), context)
        for turn, following in pairwise(turns):
            first, spoken = np.searchsorted(corpus.token_start, [turn.end, following.start])
            assert not ((result.places > first) & (result.places <= spoken)).any()


def test_a_table_gives_its_text_column_and_is_no_corpus():
    frame = pd.DataFrame({"id": range(10), "text": CATS + STOCKS})
    assert filters.segment(frame).boundaries.tolist() == [5]
    for function in (filters.segment_corpus, filters.text_tiling):
        with pytest.raises(rtm.InputError, match=function.__name__):
            function(frame)


def test_a_question_that_is_left_out_stays_with_its_answer():
    corpus = prepared("interviews", excluded_speakers=("Interviewer",))
    found = filters.segment_corpus(corpus)
    for index, document in enumerate(corpus.documents):
        cuts = corpus.token_start[found[index].edges[1:-1]]
        questions = [turn.start for turn in document.turns if turn.speaker == "Interviewer"]
        assert len(cuts) and set(cuts.tolist()) <= set(questions)

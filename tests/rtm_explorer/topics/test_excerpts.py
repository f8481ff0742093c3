import numpy as np
import pytest
from scipy.spatial.distance import pdist

from rtm.explore import groups, maps, summary
from rtm.explore.documents import passage_table
from rtm.explore.excerpts import NO_TOPIC, best_passages, marked, whole_sentences
from rtm.reading import File
from rtm_explorer.pipeline.named_model import NamedModel


@pytest.mark.parametrize("key", ["bulletin", "japanese", "arabic", "abc", "interviews"])
@pytest.mark.parametrize("model_name", ["rtm", "lda"])
def test_marked_text_and_passages_are_the_untouched_text(analyse, key, model_name):
    named = NamedModel(analyse(key), model_name)
    tokens, text = named.corpus.tokens_of(0), named.corpus.documents[0].text
    blocks = marked(named.model, 0, [0, 3, tokens.stop // 2, tokens.stop])
    assert "".join(piece.text for block in blocks for piece in block) == text
    table = passage_table(named.model, named.labels)
    assert table.groupby("document", sort=False)["text"].sum().tolist() == [
        document.text for document in named.corpus.documents
    ]
    for topic in named.used:
        for excerpt in best_passages(named.model, topic, 3)[0]:
            assert excerpt.text.strip("…") in named.corpus.documents[excerpt.document].text
            assert {piece.topic for piece in excerpt.pieces} <= {topic, NO_TOPIC}


def test_marks_land_on_their_words_after_an_emoji(analyse):
    named = NamedModel(
        analyse([File("a.txt", "😀 İstanbul, the 😀 harbour; the mast.".encode())]), "lda"
    )
    (pieces,) = marked(named.model, 0, [0, named.corpus.n_tokens])
    assert [p.text for p in pieces if p.topic != NO_TOPIC] == ["İstanbul", "harbour", "mast"]


def test_best_passages_are_about_the_topic_and_from_the_chosen_group(analyse):
    named = NamedModel(analyse("planted"), "rtm")
    model, corpus = named.model, named.corpus
    space = int(model.topic_word_[:, corpus.word_index["orbit"]].argmax())
    excerpts, total = best_passages(model, space, 5, groups.grouping(corpus, "date", "Decade"), 4)
    assert total >= len(excerpts) == 5
    assert {corpus.documents[excerpt.document].year // 10 for excerpt in excerpts} == {199}
    own = np.array([corpus.documents[d].year // 10 == 199 for d in corpus.passage_document])
    assert excerpts[0].share == model.passage_topic_[own, space].max()
    assert all("orbit" in e.text.lower() or "planet" in e.text.lower() for e in excerpts)


def test_a_quotation_holds_one_speaker_and_names_them(analyse):
    named = NamedModel(analyse("interviews"), "rtm")
    excerpts = [e for topic in named.used for e in best_passages(named.model, topic, 10)[0]]
    assert len(excerpts) > 10
    for excerpt in excerpts:
        document = named.corpus.documents[excerpt.document]
        (turn,) = [t for t in document.turns if excerpt.text in document.text[t.start : t.end]]
        assert turn.speaker in excerpt.quotation.rpartition("”")[2]


def test_a_match_widens_to_its_sentence(analyse):
    corpus = analyse("bulletin").corpus
    firsts, lasts = corpus.find("crab pots")
    first, stop = whole_sentences(corpus, firsts[0], lasts[0] + 1)
    assert corpus.wording(first, stop - 1).startswith("The harbour master asks")
    assert corpus.wording(first, stop - 1).endswith("end of the month")


def test_listed_words_are_the_models_and_follow_the_slider(analyse):
    named = NamedModel(analyse("planted"), "lda")
    for relevance in 0.0, 1.0:
        table = summary.word_table(named.model, named.styles, relevance)
        listed = table.groupby("topic")["word"].agg(list).tolist()
        assert listed == named.model.top_words(summary.LISTED_WORDS, relevance)
    assert table.groupby("topic")["uses in topic"].is_monotonic_decreasing.all()


def test_a_words_nearest_neighbour_on_the_map_is_of_its_topic(analyse):
    named = NamedModel(analyse("planted"), "lda")
    table = maps.word_map(named.model, named.styles)
    places, topics = table[["x", "y"]].to_numpy(), table["topic"].to_numpy()
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert len(table) > 60
    assert (topics[nearest] == topics).mean() > 0.9


def test_the_map_puts_similar_topics_nearer(analyse):
    named = NamedModel(analyse("spliced"), "lda")
    places = maps.topic_map(named.model, named.styles)[["x", "y"]].to_numpy()
    pairs = np.triu_indices(len(places), 1)
    distances = np.linalg.norm(places[:, None] - places, axis=2)[pairs]
    assert ((places > -1e-9) & (places < 1 + 1e-9)).all()
    assert np.corrcoef(distances, maps.similarities(named.model)[pairs])[0, 1] < -0.5
    assert maps.topic_map(named.model, named.styles[:1])[["x", "y"]].to_numpy().tolist() == [
        [0.5, 0.5]
    ]


def test_the_map_of_groups_puts_those_with_similar_topics_nearer(analyse):
    named = NamedModel(analyse("planted"), "rtm")
    table = maps.group_map(
        named.model, groups.grouping(named.corpus, groups.DOCUMENT), named.styles
    )
    shares, places = named.model.doc_topic_[table.index], table[["x", "y"]].to_numpy()
    assert (table["topic"] == shares.argmax(axis=1) + 1).all()
    assert np.corrcoef(pdist(places), pdist(np.sqrt(shares)))[0, 1] > 0.6

import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

import rtm
from rtm.corpus import Break
from rtm.text import prepare_quietly
from rtm.text import tokens as tokens_module
from rtm.text.chunks import split_chunks
from rtm.text.forms import normalise
from sample_corpora import CATALOGUE
from tests.naive.tokens import spans

AWKWARD = [
    *" \n\r\t\0.,'’-_\"?!。\u00a0\u00ad\u200b\u200d\u202f\u0301\u3000\ufeff\ud83d\uff9e",
    *("İ", "ß", "ﬁ", "Σ", "🙂", "👩‍💻", "🇯🇵", "𝐀", "東京で働く", "ทำงาน", "दिल्ली", "مدينة"),
    *("the", "Dr.", "U.S.", "3.5", "don't", "\n\n", "<b>", "http://a.b/c"),
]
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=25).map("".join)


def offsets(corpus, document=0):
    part = corpus.tokens_of(document)
    return list(
        zip(corpus.token_start[part].tolist(), corpus.token_end[part].tolist(), strict=True)
    )


def forms(corpus):
    return [corpus.forms[form] for form in corpus.token_form]


def broken(text, **settings):
    """The forms, with one bar before each for every level of its break."""
    corpus = rtm.prepare([text], rtm.Preparation(**settings))
    marked = [
        "|" * level + form for level, form in zip(corpus.token_break, forms(corpus), strict=True)
    ]
    return " ".join(marked).lstrip("|")


@pytest.mark.parametrize("units", ["words", "characters", "symbols"])
@settings(max_examples=300)
@given(st.lists(texts, max_size=3))
def test_offsets_slice_each_tokens_own_wording_for_any_unicode(units, documents):
    preparation = rtm.Preparation(units=units, already_spaced=False, japanese="first")
    corpus = prepare_quietly(documents, preparation)
    wordings = []
    for index, text in enumerate(documents):
        assert corpus.documents[index].text == text
        assert offsets(corpus, index) == spans(text, units)
        wordings += [text[start:end] for start, end in offsets(corpus, index)]
    wordings = [w.encode("utf-32", "surrogatepass").decode("utf-32", "replace") for w in wordings]
    if units == "words":
        assert forms(corpus) == [normalise([w], corpus.preparation.language)[0] for w in wordings]
    else:
        assert forms(corpus) == [unicodedata.normalize("NFC", wording) for wording in wordings]
    firsts = corpus.document_starts[corpus.document_starts < corpus.n_tokens]
    assert set(np.flatnonzero(corpus.token_break == Break.DOCUMENT)) == set(firsts)


@pytest.mark.parametrize("sample", ["bulletin", "japanese", "arabic"])
def test_tokens_are_icus_words_of_the_untouched_text(sample):
    (document,) = CATALOGUE[sample].load()
    words = [word for word in WordBreaker(document.text, "en") if any(map(str.isalnum, word))]
    corpus = prepare_quietly([document], rtm.Preparation(japanese="first"))
    assert [document.text[start:end] for start, end in offsets(corpus)] == words


def test_batches_change_nothing(monkeypatch):
    documents = CATALOGUE["sotu"].load()[-6:]
    whole = rtm.prepare(documents)
    monkeypatch.setattr(tokens_module, "_BATCH", 90_000)
    batched = rtm.prepare(documents)
    assert batched.vocabulary == whole.vocabulary
    for name in ("token_form", "token_word", "token_start", "token_break", "passage_starts"):
        assert np.array_equal(getattr(batched, name), getattr(whole, name))


def test_words_that_bypass_icu_keep_their_forms_order_and_breaks():
    text = "Zoo, (zoo) café well-known - Well a`b a[b ZOO., café, ant"
    assert rtm.prepare([text]).forms == ["zoo", "café", "well", "known", "a", "b", "ant"]
    assert broken(text) == "zoo |zoo |café well known |well a |b a |b zoo |café |ant"


def test_the_table_of_chunks_grows():
    words = [f"w{number}" for number in range(140_000)]
    chunks = split_chunks(" ".join(words + words[:5]))
    assert chunks.distinct == words
    assert chunks.ids[-5:].tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Maße MASSE İzmir ﬁne don’t co\u00adop", "maße masse izmir fine don't coop"),
        ("cafe\u0301 ＡＢＣ", "café abc"),
        ("ทำงาน", "ทำงาน"),
    ],
)
def test_forms(text, expected):
    assert forms(rtm.prepare([text])) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("One, two. Three\n\nFour", "one |two ||three |||four"),
        ("One\r\n\r\nTwo", "one |||two"),
        ("We met Dr. Lee at noon.", "we met dr |lee at noon"),
        ("A well-known workers' union - at last", "a well known workers union |at last"),
        ("Bread\nButter", "bread ||butter"),
        ("a narrow\ncolumn", "a narrow column"),
        ("x" * 60 + " New\nYork", "x" * 60 + " new york"),
        ("x" * 200 + "\nnext", "x" * 200 + " |||next"),
    ],
)
def test_breaks(text, expected):
    assert broken(text) == expected


@pytest.mark.parametrize("sentence", ["The mill burned down again. ", "私は東京で働く。"])
def test_every_sentence_of_one_huge_paragraph_is_found(sentence):
    corpus = rtm.prepare([sentence * 20_000])
    assert (corpus.token_break >= Break.SENTENCE).sum() == 20_000


def test_other_units_keep_case_and_punctuation():
    assert broken("aB, c\nd", units="characters") == "a B , |c ||d"
    assert broken("Home /cart?x=1\nthe 12", units="symbols") == "Home /cart?x=1 ||the 12"


def test_japanese_that_is_already_spaced_keeps_its_spaces():
    spaced = "私 は 東京 で 働い て います 。 図書館員 が 来る"
    assert forms(rtm.prepare([spaced])) == spaced.replace("。", "").split()
    unspaced = rtm.Preparation(already_spaced=False, japanese="basic")
    assert "働い" not in forms(prepare_quietly([spaced], unspaced))

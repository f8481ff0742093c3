"""Whatever a program passes as text is read as its author meant, or refused with the cause."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import rtm

TEXTS = ["The tide turned the boat.", "Sheep ate the wheat.", ""]
FRAME = pd.DataFrame(
    {"party": ["Blue", "Red", None], "text": TEXTS, "year": [1948, None, 1950]},
    index=pd.Index(["a", "b", "c"], name="id"),
)
FORMATS = Path(__file__).parents[2] / "data" / "formats" / "1"


@pytest.fixture(params=["prepare", "encode", "LDA", "RTM", "DirichletMixture"])
def entry(request):
    """A public entry, as a function from texts to what it made of them."""
    if request.param == "prepare":
        return lambda texts: rtm.prepare(texts).token_word.tolist()
    if request.param == "encode":
        return lambda texts: rtm.prepare(TEXTS).encode(texts).token_word.tolist()
    return lambda texts: getattr(rtm, request.param)(2).fit_transform(texts).tolist()


def test_every_container_gives_its_texts(entry):
    containers = [
        tuple(TEXTS),
        iter(TEXTS),
        np.array(TEXTS),
        np.array(TEXTS, object)[:, None],
        FRAME["text"],
        FRAME,
        pd.DataFrame({"n": [1, 2, 3], "answer": TEXTS}),
        dict(enumerate(TEXTS)).values(),
    ]
    assert [entry(given) for given in containers] == [entry(TEXTS)] * len(containers)


def test_what_is_not_text_is_refused_with_the_cause(entry):
    for given, cause in [
        (["Rain.", None], r"index 1 is missing \(None\)"),
        ([None], "index 0 is missing"),
        (pd.Series(["Rain.", None]), r"index 1 is missing \(nan\)"),
        (pd.Series(["Rain.", None], dtype="string"), "index 1 is missing"),
        ([rtm.Document("a", float("nan"))], "index 0 is missing"),
        (FRAME.assign(text=["Rain.", None, "Sun."]), "index 1 of the column “text” is missing"),
        (FRAME.rename(columns={"text": "answer"}), "“party”, “answer”"),
        (pd.DataFrame({"answer": ["Rain.", 3], "party": ["Red"] * 2}), "“answer”, “party”"),
        (pd.DataFrame([["Rain.", 1, 2]], columns=["text", "n", "n"]), "one column named “n”"),
        (pd.DataFrame({"year": [1, 2]}), "No column"),
        (FRAME.to_numpy(), r"table of shape \(3, 3\)"),
        (FRAME.to_dict("records"), "index 0 is a dict"),
        ({"a": "Rain."}, "not a dict"),
        (set(TEXTS), "not a set"),
        (b"Rain.", "is bytes"),
        ([1, 2], "index 0 is an int"),
        (None, "not None"),
        (Path("letters"), "rtm.read"),
        ("speeches.csv", "rtm.read"),
        (__file__, "rtm.read"),
    ]:
        with pytest.raises(rtm.InputError, match=cause):
            entry(given)


def test_a_list_of_file_names_is_refused_but_a_text_may_mention_one():
    with pytest.raises(rtm.InputError, match="txt” is the name of a file"):
        rtm.prepare(["a.txt", "b.txt"])
    assert len(rtm.prepare(["a.txt", "Please open a.txt"])) == 2


def test_a_frame_keeps_its_rows_and_describes_them():
    assert [(d.id, d.text, d.date, d.metadata) for d in rtm.prepare(FRAME).documents] == [
        ("a", TEXTS[0], "1948", {"party": "Blue", "year": "1948"}),
        ("b", TEXTS[1], None, {"party": "Red"}),
        ("c", "", "1950", {"year": "1950"}),
    ]
    assert len(rtm.prepare(FRAME[:0])) == 0
    mixed = pd.DataFrame({"text": ["Half \ud800", 3], "party": ["Red"] * 2}, dtype=object)
    assert [d.text for d in rtm.prepare(mixed).documents] == ["Half \ud800", "3"]


def test_a_frame_with_doubtful_dates_says_so():
    with pytest.warns(UserWarning, match="date_order"):
        rtm.prepare(FRAME.assign(date=["03/04/1990"] * 3))


def test_reading_a_frame_takes_settings_and_reports():
    corpus = rtm.read(FRAME.rename(columns={"text": "Q7"}), text_column="Q7")
    assert corpus.documents == rtm.prepare(FRAME).documents[:2]
    assert "No text in the column “Q7”" in str(corpus.report)
    numbered = rtm.read(pd.DataFrame(TEXTS[:2]))
    assert [document.text for document in numbered.documents] == TEXTS[:2]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (FRAME, "not a whole DataFrame"),
        ([{"text": "Rain."}], "index 0 holds a dict"),
        ([["rain"], None], "index 1 holds None"),
        ([["rain"], ["sun", 3]], "index 1 holds an int"),
        (["rain"], "one string"),
    ],
)
def test_token_lists_are_checked(given, cause):
    with pytest.raises(rtm.InputError, match=cause):
        rtm.Corpus.from_tokens(given)


def test_token_lists_come_in_any_container():
    lists = [["a", "b"], ["b", "c"]]
    for given in (np.array(lists), pd.Series(lists), map(iter, lists)):
        assert rtm.Corpus.from_tokens(given).token_word.tolist() == [0, 1, 1, 2]


def test_a_mask_selects_documents():
    chosen = rtm.prepare(FRAME).select(FRAME["party"] == "Red")
    assert [document.id for document in chosen.documents] == ["b"]


@pytest.mark.parametrize("ending", ["", ".zip", ".bin"])
@pytest.mark.parametrize(
    ("name", "cause"), [("project.rtmproject", "Project page"), ("model.rtm", "rtm.load")]
)
def test_a_saved_file_is_named_for_what_it_is(name, cause, ending):
    with pytest.raises(rtm.InputError, match=cause):
        rtm.read(rtm.reading.File(name + ending, (FORMATS / name).read_bytes()))

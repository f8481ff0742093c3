import numpy as np
import pytest

import rtm
from rtm import explore
from rtm.explore.quoting import speaker_labels
from rtm.reading import File
from rtm.reading.renaming import Renaming
from rtm.text import token_fates

TRIAL = File(
    "trial.csv",
    b"arm,text\n0,The mill burned down.\n1,The harbour froze over.\n2,The mill was rebuilt.\n",
)
TALK = File(
    "talk.txt",
    b"Interviewer: How is the mill?\niPhone: The mill burned down.\nInterviewer: And the harbour?\n"
    b"Ann: The harbour froze over.\niPhone: Well, Ann, the boats stayed in.\nAnn: Nobody fished.\n",
)


def speakers(corpus):
    return [turn.speaker for document in corpus.documents for turn in document.turns]


def test_values_are_renamed_swapped_and_merged():
    def arms(names):
        corpus = rtm.read(TRIAL, rename_values={"arm": names})
        return [document.metadata["arm"] for document in corpus.documents]

    assert arms({0: "control", "1": " treated "}) == ["control", "treated", "2"]
    assert arms({"0": "1", "1": "0"}) == ["1", "0", "2"]
    assert arms({"2": "1"}) == ["0", "1", "1"]


def test_a_fitted_model_is_renamed_in_a_copy():
    model = rtm.RTM(n_topics=2).fit(rtm.repair(rtm.read(TRIAL)))
    explore.prevalence(model, by="arm")
    renamed = rtm.rename(model, {"arm": {"0": "control", "1": "treated", "2": "treated"}})
    assert set(explore.prevalence(renamed, by="arm").group) == {"control", "treated"}
    assert set(explore.prevalence(model, by="arm").group) == {"0", "1", "2"}
    assert renamed.grammar_.corpus is renamed.corpus_
    assert np.array_equal(renamed.topic_word_, model.topic_word_)


def test_speakers_are_merged_and_the_text_is_untouched():
    before, after = rtm.read(TALK), rtm.read(TALK, rename_speakers={"iPhone": "Ann"})
    assert set(speakers(after)) == {"Interviewer", "Ann"}
    assert after.documents[0].text == before.documents[0].text
    assert np.array_equal(after.token_word, before.token_word)
    assert list(explore.concordance(after, "boats").speaker) == ["Ann"]
    assert not speaker_labels(before, 0)
    assert list(speaker_labels(after, 0).values()) == ["Ann", "Ann"]


def test_a_new_name_changes_no_words_fate_though_spoken_names_are_left_out():
    before, names = rtm.read(TALK), {"Ann": "P1", "iPhone": "P1", "Interviewer": "Harbour"}
    assert "ann" not in before.vocabulary
    for after in (rtm.read(TALK, rename_speakers=names), rtm.rename(before, speakers=names)):
        assert np.array_equal(token_fates(after), token_fates(before))
        assert np.array_equal(after.token_break, before.token_break)


@pytest.mark.parametrize("name", ["Ann", "iPhone"])
def test_a_merged_speaker_is_left_out_under_either_name(name):
    merged = rtm.read(TALK, rename_speakers={"iPhone": "Ann"}, excluded_speakers=[name])
    both = rtm.read(TALK, excluded_speakers=["Ann", "iPhone"])
    assert np.array_equal(merged.token_word, both.token_word)


def test_a_left_out_speaker_stays_so_and_is_not_merged_with_a_modelled_one():
    corpus = rtm.read(TALK, excluded_speakers=["ann"])
    swapped = rtm.rename(corpus, speakers={"Ann": "iPhone", "iPhone": "Ann"})
    assert swapped.preparation.excluded_speakers == ("iPhone",)
    assert np.array_equal(token_fates(swapped), token_fates(corpus))
    with pytest.raises(rtm.InputError, match="“Ann” would name both"):
        rtm.rename(corpus, speakers={"iPhone": "Ann"})


@pytest.mark.parametrize(
    "names", [{"speakers": {"P1": "Ann"}}, {"values": {"speaker": {"P1": "Ann"}}}]
)
def test_a_tables_speakers_and_their_column_are_renamed_together(names):
    documents = [
        rtm.Document(who, "The mill.", {"speaker": who}, turns=(rtm.Turn(0, 9, who),))
        for who in ("P1", "P2")
    ]
    first, _ = Renaming.of(**names).checked(documents).apply(documents)
    assert (first.metadata["speaker"], first.turns[0].speaker) == ("Ann", "Ann")


@pytest.mark.parametrize(
    ("file", "names", "said"),
    [
        (TRIAL, {"rename_values": {"group": {"0": "a"}}}, "no column “group”.*“arm”"),
        (TRIAL, {"rename_values": {"arm": {"7": "a"}}}, "no value “7” in the column “arm”"),
        (TRIAL, {"rename_values": {"arm": {"0": " "}}}, "new name for “0” is empty"),
        (TRIAL, {"rename_values": {"0": "control"}}, "by column"),
        (TRIAL, {"rename_speakers": {"Ann": "A"}}, "“Ann”.*no speakers"),
        (TALK, {"rename_speakers": {"iphone": "A"}}, "no speaker “iphone”.*“iPhone”"),
    ],
)
def test_a_name_that_matches_nothing_is_named(file, names, said):
    with pytest.raises(rtm.InputError, match=said):
        rtm.read(file, **names)

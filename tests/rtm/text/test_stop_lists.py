import pytest

import rtm
from benchmarks import stop_lists
from rtm.text import stop_list

# Names of months and countries that are far more often function words.
HOMONYMS = {"may", "mai", "май", "du", "oman", "gana", "man", "mali", "gine", "того"}
# Their commonest words come from Wikipedias of stubs on villages, years and asteroids.
SKEWED = {"et", "gu", "la", "mr", "sw", "yo"}


@pytest.mark.parametrize("language", stop_lists.OFFERED)
def test_a_list_holds_the_commonest_words_and_no_subject(language):
    covered, missed, subjects = stop_lists.check(language)
    assert set(subjects) <= HOMONYMS
    assert covered is None or covered >= (0.7 if language in SKEWED else 0.9), missed
    assert stop_lists.recognised(language, 1) in (None, 1)


@pytest.mark.parametrize(
    ("language", "text", "modelled"),
    [
        (
            "ru",
            "Война и жизнь в России: это работа, а не деньги.",
            "война жизнь россии работа деньги",
        ),
        ("uk", "Місто і село не мають води, але це не біда.", "місто село води біда"),
        ("ro", "Orașul și satul nu au apă, şi asta este o problemă.", "orașul satul apă problemă"),
        ("el", "Η πόλη είναι κοντά, αλλά ΔΕΝ ΕΧΕΙ νερό.", "πόλη νερό"),
        ("ur", "شہر میں پانی نہیں ہے اور اس کا حل بھی نہیں", "شہر پانی حل"),
        ("zh", "我們說這個城市沒有水。", "城市 水"),
        ("en", "The mine was closed.", "mine closed"),
    ],
)
def test_function_words_go_and_the_subject_stays(language, text, modelled):
    corpus = rtm.prepare([text])
    assert corpus.preparation.language == language
    assert [corpus.vocabulary[word] for word in corpus.content.words] == modelled.split()


def test_restored_settings_keep_the_first_lists():
    earlier = rtm.Preparation.restored({"language": "ru"})
    assert rtm.prepare(["Война и мост"], earlier).is_stop.tolist() == [True, True, False]
    assert "mine" in stop_list("en", earlier.standard_list)

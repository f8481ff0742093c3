import json

import rtm
from rtm.text import prepare_quietly
from rtm_explorer.cli import main
from rtm_explorer.exports.methods.vocabulary import vocabulary_sentences


def test_a_command_takes_lists_from_files_and_names_what_is_absent(tmp_path, capsys):
    (tmp_path / "terms.txt").write_text("night shift\nsea level\n")
    (tmp_path / "synonyms.csv").write_text("slumber,sleep\n")
    lists = ["--term-list", tmp_path / "terms.txt", "--synonym-list", tmp_path / "synonyms.csv"]
    main(["topics", "--sample", "interviews", "--model", "lda", "--json", *map(str, lists)])
    printed = capsys.readouterr()
    assert all(word in json.dumps(json.loads(printed.out)) for word in ("night shift", "slumber"))
    assert "The term “sea level” does not occur in the text." in printed.err


def test_the_methods_say_what_was_done_and_not_what_was_asked():
    def methods(text, **settings):
        corpus = prepare_quietly([text], rtm.Preparation(**settings))
        return " ".join(vocabulary_sentences(corpus))

    said = methods("Tax cuts, a tax cut.", terms=["tax cut", "sea level"], lemmas=True)
    assert "lemmas from simplemma" in said and "sea level" not in said
    assert "We counted “tax cut” as one word (2 uses)." in said
    assert "Snowball stems" in methods("mendiak", language="eu", lemmas=True)
    assert "SudachiPy" in methods("星が美しい。")
    assert "not stemmed" in methods("星が美しい。", japanese="basic", stemming=True)

"""Lists of keywords, as people type them or save them in a file."""

import pytest

import rtm
from rtm_explorer.pipeline import keyword_lists


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("k.txt", "# Ours\nHealth: doctor; day clinic\n\nrent, pay"),
        ("k.txt", "Health：doctor\r\nrent: rent\tpay\r\nHealth: day clinic,"),
        ("k.csv", 'Topic,Keywords\nHealth,"doctor, day clinic"\nrent,rent,pay,\n'),
        ("k.csv", "\ufeffHealth;doctor;day clinic\n;;\nrent;rent;pay"),
        ("k.csv", "Health: doctor, day clinic\nrent: rent, pay"),
        ("k.tsv", "Health\tdoctor\nHealth\tday clinic\nrent\trent, pay"),
    ],
)
def test_keywords_are_read_as_people_write_them(name, text):
    found = keyword_lists.read(name, text.encode())
    assert found == (("Health", ("doctor", "day clinic")), ("rent", ("rent", "pay")))
    assert keyword_lists.parsed(keyword_lists.written(found)) == found


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("k.txt", "Health:", "“Health” has no keywords"),
        ("k.csv", ",doctor", "“doctor” has no topic's name"),
        ("k.txt", "# Nothing", "no keywords"),
        ("k.pdf", "Health: doctor", "text, CSV or TSV"),
    ],
)
def test_bad_keywords_are_refused_with_their_cause(name, text, cause):
    with pytest.raises(rtm.InputError, match=f"{name}: .*{cause}"):
        keyword_lists.read(name, text.encode())

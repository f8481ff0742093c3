import pytest

import rtm
from rtm.reading import File


def table(*values, column="date"):
    rows = "".join(f'"{value}",Text number {number}.\n' for number, value in enumerate(values))
    return {"a.csv": f"{column},text\n{rows}"}


def dates(reading):
    return [document.date for document in reading.documents]


SPELLINGS = {
    "1641-11-22": ["1641-11-22", "22.11.1641", "11/22/1641", "1641/11/22", "16411122"],
    "1948-11-22": [
        *("22 November 1948", "Nov. 22nd, 1948", "22. Nov 1948", "22 de noviembre de 1948"),
        *("1948年11月22日", "1948-11-22T23:30:00-05:00", "11/22/1948 3:04 PM", "17859"),
        *("Mon Nov 22 20:19:24 +0000 1948", "２２/１１/１９４８"),
    ],
    "1848-03": ["1848-03", "March 1848", "März 1848", "3/1848", "1848-03-00"],
    "1848": ["1848", "1848.0", "1,848", "c. 1848", "1848?", "Spring 1848", "1848–49", "Q3 1848"],
    "0843": ["843"],
    "2020-09-13": ["1600000000", "1600000000000"],
}


@pytest.mark.parametrize(
    ("iso", "value"), [(i, v) for i, values in SPELLINGS.items() for v in values]
)
def test_spellings(read, iso, value):
    assert dates(read(table(value))) == [iso]


@pytest.mark.parametrize("value", ["n.d.", "31/02/1900", "1900-13-45", "440 BC", "9" * 50])
def test_what_is_no_date_is_reported_and_kept_as_metadata(read, value):
    reading = read(table("1900", value))
    assert dates(reading) == ["1900", None]
    assert reading.documents[1].metadata == {"date": value}
    assert "line 3: Undated" in str(reading.report)


def test_one_clear_date_settles_the_columns_order(read):
    assert dates(read(table("03/04/1990", "25/12/1990"))) == ["1990-04-03", "1990-12-25"]
    assert dates(read(table("03/04/1990", "12/25/1990"))) == ["1990-03-04", "1990-12-25"]


@pytest.mark.parametrize("others", [("05/05/1990",), ("25/12/1990", "12/25/1990")])
def test_an_ambiguous_column_is_asked_about(read, others):
    files = table("03/04/1990", *others)
    reading = read(files)
    (question,) = reading.report.questions
    assert dates(reading)[0] is None
    assert question.answers == {
        "3 April (day first)": "day-first",
        "4 March (month first)": "month-first",
    }
    answered = read(files, date_order="day-first")
    assert (dates(answered)[0], answered.report.questions) == ("1990-04-03", [])
    with pytest.warns(UserWarning, match="ambiguous.*date_order"):
        rtm.read(File("a.csv", files["a.csv"].encode()))


def test_two_digit_years_are_asked_about(read):
    files = table("22/11/62", "22-Nov-07")
    assert [question.setting for question in read(files).report.questions] == ["century"]
    assert dates(read(files)) == [None, None]
    assert dates(read(files, century=1950)) == ["1962-11-22", "2007-11-22"]


def test_a_column_of_dates_is_found_under_any_name_but_counts_are_not(read):
    assert dates(read(table("1948-11-22", column="gehalten"))) == ["1948-11-22"]
    assert dates(read(table("1948", "312", "17859", column="words"))) == [None] * 3

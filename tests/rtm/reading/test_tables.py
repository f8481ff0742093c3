import csv
import io
import json
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rtm
from tests.rtm.reading.making import saved, workbook

HEADER = ["id", "date", "text"]
ROWS = [
    ["007", "1948-11-22", "The café opened, at last; the mayor’s speech was long."],
    ["008", "1949-03-04", 'She said "no" to the bridge.\nThe council met again.'],
    ["A-9", "1950-12-25", "Snow closed the harbour | and the school."],
]


def written(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def facts(reading):
    return [[each.id, each.date, each.text] for each in reading.documents]


def texts(reading):
    return [document.text for document in reading.documents]


CLEAN = written([HEADER, *ROWS])
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
LINES = "".join(f"{json.dumps(record)}\n" for record in RECORDS)
SAME_TABLE = {
    "clean.csv": CLEAN,
    "windows.CSV": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old-mac.csv": CLEAN.replace("\n", "\r").encode("mac_roman"),
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "unicode.txt": written([HEADER, *ROWS], delimiter="\t").encode("utf-16"),
    "semicolons.csv": written([HEADER, *ROWS], delimiter=";"),
    "pipes.csv": "sep=|\n" + written([HEADER, *ROWS], delimiter="|"),
    "tabs.tsv": written([HEADER, *ROWS], delimiter="\t", quoting=csv.QUOTE_ALL),
    "title.csv": f"Speeches, as exported\nSource,Town hall\n,,\n{CLEAN},,\n\n",
    "spaces.csv": "".join(
        ", ".join(written([[c]])[:-1] for c in r) + "\n" for r in [HEADER, *ROWS]
    ),
    "padded.csv": written([[*row, "", ""] for row in [HEADER, *ROWS]]),
    "trailing.csv": written([HEADER, *([*row, ""] for row in ROWS)]),
    "shouting.csv": written([[" Text", "DATE ", "ID"], *(row[::-1] for row in ROWS)]),
    "joined.csv": written([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "lines.jsonl": LINES,
    "lines.json": LINES,
    "commas.jsonl": LINES.replace("}\n", ",},\n\n"),
    "indented.jsonl": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "list.json": json.dumps(RECORDS, indent=1),
    "wrapped.json": json.dumps({"count": 3, "data": {"items": RECORDS}}),
    "by-id.json": json.dumps({i: {"date": d, "text": t} for i, d, t in ROWS}),
    "columns.json": json.dumps(dict(zip(HEADER, zip(*ROWS, strict=True), strict=True))),
    "pandas.json": json.dumps({n: {at: r[n] for at, r in enumerate(RECORDS)} for n in HEADER}),
    "split.json": json.dumps({"columns": HEADER, "index": [0, 1, 2], "data": ROWS}),
    "book.xlsx": saved(
        workbook(
            {
                "Notes": [["Typed up in May"]],
                "Data": [["Speeches"], [], *([None, *row] for row in [HEADER, *ROWS])],
            }
        ).save
    ),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_table_reads_the_same_however_it_was_saved(read, name):
    assert facts(read({name: SAME_TABLE[name]})) == ROWS


cells = st.text(st.sampled_from('ab ,;\t|"\n\\é'), max_size=12).map(lambda text: f"x{text}y")


@given(st.lists(cells, min_size=1, max_size=6), st.sampled_from(",;\t|"), st.integers(0, 2))
def test_whatever_a_csv_writer_wrote_comes_back(column, delimiter, n_others):
    rows = [[*["id", "note"][:n_others], "text"]]
    rows += [[*[str(number), text[::-1]][:n_others], text] for number, text in enumerate(column)]
    file = rtm.reading.File("a.csv", written(rows, delimiter=delimiter).encode("utf-8-sig"))
    assert texts(rtm.read_documents(file)) == column


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ("text\nRain, then sun\nSnow, ice, fog\n", ["Rain, then sun", "Snow, ice, fog"]),
        ("# From: a survey\nReport\ntext\nRain, sun\nSnow\n", ["Rain, sun", "Snow"]),
        (
            "It rained, so we left.\nIt snowed.\nWe sang, and ate.\n",
            ["It rained, so we left.", "It snowed.", "We sang, and ate."],
        ),
        ("1,It rained all day.\n2,It snowed.\n", ["It rained all day.", "It snowed."]),
        ("1,image,It rained all day.\n2,text,Snow\n", ["It rained all day.", "Snow"]),
        ("id,text,note\n1,Rain, sun,\n2,Snow,cold\n", ["Rain, sun", "Snow"]),
        ("id;text;\n1;Rain; sun\n2;Snow;\n3;Fog;\n", ["Rain; sun", "Snow", "Fog"]),
        ('id,text\n1,"Rain\n2,Snow\n3,"Fog, ice"\n', ['"Rain', "Snow", "Fog, ice"]),
        ('id\ttext\n1\t"No," she said\n2\tSnow\n', ['"No," she said', "Snow"]),
        ('id,text\n1,"A \\"big\\" storm, then sun"\n', ['A "big" storm, then sun']),
        ("nr,title,body\n1,Weather news,It rained all day long.\n", ["It rained all day long."]),
        ("Wann,Was war gut?\n1948,Das Wetter\n1949,Die Leute\n", ["Das Wetter", "Die Leute"]),
    ],
)
def test_no_text_is_cut_or_lost_in_an_untidy_table(read, table, expected):
    assert texts(read({"a.csv": table})) == expected


def test_columns_can_be_chosen(read):
    table = {"a.csv": "id,year,text,Title\n1,1900,Long text here,Short\n"}
    (document,) = read(table, text_column="title", id_column="year", date_column="").documents
    assert (document.id, document.date, document.text) == ("1900", None, "Short")
    assert document.metadata == {"id": "1", "text": "Long text here"}
    with pytest.raises(rtm.InputError, match=r"no column named “body”.*id, year, text, Title"):
        read(table, text_column="body")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,text\n", "no rows"),
        ("id,author,text\n1,Lee,\n", "No text in the column “text”"),
        ("id,author,score\n1,Lee,3\n", "No column of the table holds text"),
    ],
)
def test_a_table_with_no_text_says_so(read, table, cause):
    with pytest.raises(rtm.InputError, match=cause):
        read({"a.csv": table})


def test_ids_and_metadata_stay_with_their_rows_whatever_is_dropped(read):
    table = {"a.csv": "id,who,text\na,Ann,Rain\nb,Bob,\na,Cy,Snow\nd,Di,Rain\n"}
    kept = read(table)
    assert [(d.id, d.metadata["who"]) for d in kept.documents] == [
        ("a", "Ann"),
        ("a (2)", "Cy"),
        ("d", "Di"),
    ]
    assert "line 3: No text" in str(kept.report)
    assert "d: A duplicate: the same text as a." in str(kept.report)
    assert texts(read(table, drop_duplicates=True)) == ["Rain", "Snow"]


def test_accents_in_metadata_compare_equal_however_they_were_typed(read):
    documents = read({"a.csv": "who,text\nMu\u0308ller,Rain\nMüller,Snow\n"}).documents
    assert [document.metadata for document in documents] == [{"who": "Müller"}] * 2


def test_a_broken_json_line_is_named_and_stops_nothing(read):
    reading = read(
        {
            "a.jsonl": '{"text": "Rain", "id": 12345678901234567890}\n'
            '{"text": "Sn\n{"text": "Fog \\ud83d"}'
        }
    )
    assert texts(reading) == ["Rain", "Fog \ufffd"]
    assert reading.documents[0].id == "12345678901234567890"
    assert str(reading.report) == "Left out a.jsonl, line 2: Not valid JSON."
    with pytest.raises(rtm.InputError, match="not valid JSON at line 2"):
        read({"a.json": '[{"text": "Rain"},\n{"text": }]'})


def test_other_shapes_of_json(read):
    assert texts(read({"a.json": '["Rain", "Snow"]'})) == ["Rain", "Snow"]
    assert facts(read({"a.json": '{"a": "Rain", "b": "Snow"}'})) == [
        ["a", None, "Rain"],
        ["b", None, "Snow"],
    ]
    (document,) = read(
        {"a.json": '{"text": "Rain", "by": {"name": "Lee"}, "tags": ["a", "b"]}'}
    ).documents
    assert document.metadata == {"by.name": "Lee", "tags": "a b"}


def test_excel_cells_are_read_as_shown(read):
    rows = [HEADER, [7, date(1948, 11, 22), "Rain_x000D_\nSun"], [8.0, date(1949, 3, 1), "Snow"]]
    book = workbook({"Data": rows, "Old": [["text"], ["Draft"]]})
    book["Data"]["A2"].number_format = "000"
    book["Data"]["B3"].number_format = "mmm yyyy"
    book["Old"].sheet_state = "hidden"
    reading = read({"a.xlsx": saved(book.save)})
    assert facts(reading) == [["007", "1948-11-22", "Rain\nSun"], ["8", "1949-03", "Snow"]]
    assert str(reading.report) == "Left out a.xlsx, sheet Old (2 words): A hidden sheet."


def test_a_table_of_metadata_is_joined_by_file_name(read):
    table = "file,year,author\nA.txt,1901,Ann\n2/b,1902,Bob\nlost.txt,1903,Cy\n"
    reading = read({"list.csv": table, "1/a.txt": "Rain", "2/b.txt": "Snow", "c.txt": "Fog"})
    assert [(each.text, each.date, each.metadata.get("author")) for each in reading.documents] == [
        ("Rain", "1901", "Ann"),
        ("Snow", "1902", "Bob"),
        ("Fog", None, None),
    ]
    assert "list.csv, line 4: Names no file" in str(reading.report)
    assert "Has no row for c.txt" in str(reading.report)


def test_a_table_with_its_own_text_is_not_taken_for_metadata(read):
    assert texts(read({"a.csv": "id,text\n1,Rain\n", "1.txt": "Snow"})) == ["Rain", "Snow"]

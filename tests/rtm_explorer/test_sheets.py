import csv
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from rtm import InputError
from rtm_explorer.storage import sheets

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =1+1", "\t=1", "＝1+1", "-2+3", "\n=1"]


def csv_rows(frame):
    data = sheets.to_csv(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def xlsx_rows(frames):
    book = openpyxl.load_workbook(io.BytesIO(sheets.to_xlsx(frames)))
    return {sheet.title: [list(row) for row in sheet.values] for sheet in book}


def test_csv_keeps_text_and_numbers():
    texts = ['He said "no", twice;\nthen left.', "東京 😀", "007", "-5", "NA", None]
    frame = pd.DataFrame({"text": texts, "share": np.float32([0.1, -2, np.nan, 1, 0, 3])})
    header, *rows = csv_rows(frame.set_axis([5, 5, 3, 2, 1, 0]))
    assert header == ["text", "share"]
    assert [row[0] for row in rows] == [*texts[:-1], ""]
    assert [row[1] for row in rows] == ["0.1", "-2", "", "1", "0", "3"]


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_no_csv_cell_or_header_starts_a_formula(dtype):
    rows = csv_rows(pd.DataFrame({"=header": pd.Series(FORMULAS, dtype=dtype)}))
    assert rows == [[f"'{text}"] for text in ["=header", *FORMULAS]]


def test_xlsx_keeps_text_as_typed_with_no_formula_or_link():
    texts = [*FORMULAS, "{=1+1}", "http://127.0.0.1:9/", "007", "<r><t>x</t></r>", "1641-11-22"]
    frames = {"t": pd.DataFrame({"=header": texts})}
    assert xlsx_rows(frames)["t"] == [[text] for text in ["=header", *texts]]
    xml = zipfile.ZipFile(io.BytesIO(sheets.to_xlsx(frames))).read("xl/worksheets/sheet1.xml")
    assert b"<f" not in xml
    assert b"<hyperlink" not in xml


def test_another_reader_finds_every_character_and_row(monkeypatch):
    monkeypatch.setattr("rtm_explorer.storage.sheet_rows._CELLS_AT_ONCE", 6)
    texts = [" a & b ", "]]>", "line\r\nbreak", "bell\x07", "_x0041_x0042_", "東京 😀", "\ttab"]
    frame = pd.DataFrame({"text": texts, "n": np.float32(1e-7) * np.arange(1, 8), "none": None})
    frame = pd.concat([frame, frame])
    data = sheets.to_xlsx({"t": frame, "empty": frame[:0], "bare": pd.DataFrame()})
    found = pd.read_excel(io.BytesIO(data), engine="calamine")
    assert found["text"].tolist() == texts * 2
    assert found["n"].tolist() == frame["n"].tolist()
    assert openpyxl.load_workbook(io.BytesIO(data), read_only=True)["t"].max_row == 15


def test_xlsx_keeps_types_and_leaves_missing_values_empty():
    frame = pd.DataFrame(
        {
            "share": np.float32([0.1, np.nan, -np.inf]),
            "count": pd.array([1, None, 3], "Int64"),
            "hidden": [True, False, True],
            "mixed": [1, "one", None],
        }
    )
    assert xlsx_rows({"t": frame})["t"][1:] == [
        [0.1, 1, True, "1"],
        [None, None, False, "one"],
        ["-inf", 3, True, None],
    ]


@pytest.mark.parametrize("text", ["word " * 24_000, "😀" * 20_000], ids=["words", "emoji"])
def test_text_too_long_for_a_cell_runs_on(text):
    frame = pd.DataFrame({"text": ["short", text], "n": [1, 2]})
    for header, short, long in csv_rows(frame), xlsx_rows({"t": frame})["t"]:
        assert header[:2] == ["text", "text (part 2)"]
        assert short[0] == "short"
        assert not any(short[1:-1])
        assert "".join(long[:-1]) == text
        assert max(len(cell.encode("utf-16-le")) // 2 for cell in long[:-1]) <= 32_767


def test_rows_past_a_sheet_go_on_to_further_sheets(monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_ROWS", 2)
    assert xlsx_rows({"t": pd.DataFrame({"n": range(5)})}) == {
        "t": [["n"], [0], [1]],
        "t (2)": [["n"], [2], [3]],
        "t (3)": [["n"], [4]],
    }


def test_too_many_columns_are_refused(monkeypatch):
    monkeypatch.setattr(sheets, "SHEET_COLUMNS", 2)
    with pytest.raises(InputError, match="3 columns"):
        sheets.to_xlsx({"t": pd.DataFrame(np.zeros((1, 3)))})


def test_any_title_makes_a_sheet_and_an_empty_table_keeps_its_header():
    titles = ["a/b: [c]?", "x" * 40, "X" * 41, "", "History"]
    book = xlsx_rows({title: pd.DataFrame({"text": []}) for title in titles})
    assert list(book.values()) == [[["text"]]] * len(titles)
    assert csv_rows(pd.DataFrame({"text": pd.Series([], dtype="str")})) == [["text"]]


def test_file_names_hold_no_path():
    assert sheets.file_name("../a\\b: 東京?", "csv") == "a-b-東京.csv"
    assert sheets.file_name("..", "csv") == "export.csv"

"""What is done to running text in any format: apparatus, chapters, and scripts without spaces."""

import pytest

import rtm
from tests.rtm.reading.checking import EXPORTS, assert_accounted_for, fuzz, read_export
from tests.rtm.reading.test_documents import THREE


def test_gutenbergs_header_and_licence_are_counted():
    reading = read_export("gutenberg.txt")
    (book,) = reading.documents
    assert book.text == f"{THREE}\n\nShe was _very_ tired of the _old ferry_."
    assert book.metadata == {"title": "The Ferry"}
    whole = (EXPORTS / "gutenberg.txt").read_text()
    assert reading.report.left_out[0].count == len(whole.split()) - len(book.text.split())
    assert read_export("gutenberg.txt", apparatus=True).documents[0].text == whole


@pytest.mark.parametrize(
    ("start", "end"),
    [
        (
            "***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***",
            "***END OF THIS PROJECT GUTENBERG",
        ),
        (
            "*END*THE SMALL PRINT! FOR ETEXTS*END*\n\nProduced by Ann",
            "End of Project Gutenberg's Ferry",
        ),
    ],
)
def test_older_gutenberg_books_and_several_in_a_file(read, start, end):
    book = f"Project Gutenberg's Ferry\n\n{start}\n\n{THREE}[Illustration]\n\n{end}\n\nLicence\n\n"
    assert read({"a.txt": book * 2}).documents[0].text.split() == THREE.split() * 2


def test_aozora_loses_its_readings_notes_and_colophon():
    reading = read_export("aozora-ruby.txt", split="chapter")
    assert reading.documents[-1].text.split() == [
        "一",
        "漁師は毎朝灯台の下で網を繕った。蜜柑を積んだ船が港に入った。",
    ]
    pieces = ["港の朝", "りょうし", "字下げ", "見本書房", "記号"]
    assert assert_accounted_for(reading, pieces) == pieces[1:]


def test_aozoras_rare_characters_are_restored_and_chinese_titles_kept(read):
    text = "※［＃「木＋世」、U+67BB］と※［＃「魚＋師のつくり」、第4水準2-93-37］《かます》"
    assert read({"a.txt": text}).documents[0].text == "枻と魳"
    assert read({"a.txt": "我读了《红楼梦》。"}).documents[0].text == "我读了《红楼梦》。"


LISTS = [
    "References\n\nLee, A. (2019). Ferries in winter. Harbour Studies, 4(2), 1-9.\n\n"
    "Chan, B., & Lee, A. (2021). Why the library closes early and what the town\n"
    "could do about it. Quay Press.",
    "7. REFERENCES\n[1] A. Lee, “Ferries in winter,” Harbour Studies, vol. 4,\npp. 1-9, 2019.\n"
    "[2] B. Chan. Libraries. Quay Press, 2021.",
    "Works Cited\n\nLee, Ann. The Ferry. Quay Press, 2019.",
    "参考文献\n山田太郎（2019）『港の歴史』見本書房．\n佐藤花子（2021）『図書館』見本書房．",
]


@pytest.mark.parametrize(
    "after", ["", "\n\nAppendix A\n\nIn 2020, Lee (2019) was read.", f"\n\n{THREE}"]
)
@pytest.mark.parametrize("listed", LISTS)
def test_a_reference_list_is_counted_and_what_follows_is_kept(read, listed, after):
    reading = read({"a.txt": f"{THREE}\n\n{listed}{after}"})
    assert reading.documents[0].text.split() == (THREE + after).split()
    (note,) = reading.report.left_out
    assert note.place.startswith("reference list") and note.count >= len(listed.split())


@pytest.mark.parametrize(
    "text",
    [
        f"{THREE}\n\nReferences\n\nMy employer gave me one in 2019, and it helped me to find work.",
        f"{THREE}\n\nLiterature\n\nFerries have been studied (Lee, 2019; Chan, 2021).\n\n{THREE}",
        f"Reading list\n{LISTS[0]}",
    ],
)
def test_a_heading_alone_makes_no_reference_list(read, text):
    assert read({"a.txt": text}).documents[0].text == text


@pytest.mark.parametrize(
    "titles",
    [
        ["CHAPTER I.", "CHAPTER II. The Quay"],
        ["Chapter One", "Chapter 2: Books"],
        ["Erstes Kapitel", "Zweites Kapitel"],
        ["Глава 1", "Глава 2"],
        ["第一章 港", "第二章 本"],
        ["I", "II"],
        ["1. Introduction", "2. Methods"],
        ["THE FERRY", "THE LIBRARY"],
    ],
)
def test_chapter_lines_divide_plain_text(read, titles):
    body = f"{THREE}\n\nChapter 3 shows why.\n\n1. Rain\n2. Snow"
    text = "".join(f"{title}\n\n{body}\n\n" for title in titles)
    parts = read({"a.txt": text}, split="chapter").documents
    assert [each.text for each in parts] == [f"{title}\n\n{body}" for title in titles]


def test_a_table_of_contents_makes_no_chapters(read):
    titles = ["Chapter 1", "Chapter 2", "Chapter 3"]
    text = "\n".join(titles) + "".join(f"\n\n{title}\n\n{THREE}" for title in titles)
    parts = read({"a.txt": text}, split="chapter").documents
    assert [each.metadata.get("chapter") for each in parts] == [None, *titles]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("wrapped-japanese.txt", {"図書館", "大学"}),
        ("letter-spaced-chinese.txt", {"大学", "经济", "政策"}),
    ],
)
def test_words_are_whole_across_line_ends_and_spaces(name, words):
    assert words <= set(rtm.read(EXPORTS / name).forms)


@pytest.mark.parametrize(
    "text",
    [
        "我们 在 大学 研究 经济 问题。 学生 每天 讨论 经济 政策。 政府 支持 大学 发展。",
        "図書館の開館時間を延ばしてほしい\n駅前が暗い。\n港の近くに子どもが遊べる公園がもっとあるとよいと思う\n道路が狭くて自転車が危ない\n以上",
        "田中：昨日は図書館で本を借りた\n佐藤：私は大学で論文を読んだよ\n田中：そうですか。",
    ],
)
def test_spaces_and_line_ends_that_mean_something_stay(read, text):
    assert read({"a.txt": text}).documents[0].text == text


def test_damage_is_only_ever_named():
    for name in ("gutenberg.txt", "aozora-ruby.txt", "wrapped-japanese.txt"):
        fuzz(name, (EXPORTS / name).read_bytes(), 30)
    fuzz("a.txt", f"{THREE}\n\n{LISTS[1]}".encode(), 30)

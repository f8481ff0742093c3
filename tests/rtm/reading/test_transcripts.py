import itertools
import json
import random

import pytest

import rtm
from rtm.reading.speakers import find_turns
from rtm.text import Fate, token_fates
from tests.rtm.reading.checking import EXPORTS, assert_accounted_for, fuzz, read_export

SAID = [
    "How do you get to work?",
    "The ferry is late on most winter mornings and nobody tells us why.",
    "And what about the evenings?",
    "Our library closes too early for anyone who works in the harbour.",
    "Has anything improved?",
    "The new cycle lane made the school run much safer for my children.",
]
EXPORTED = {
    "zoom-pronouns.vtt": ("Host Person (she/her)", "Guest Person (he/him)", 5),
    "zoom-comma-names.vtt": ("Person, Host", "Person, Guest", 5),
    "zoom-lower-case-name.vtt": ("Host Person", "guest person", 5),
    "teams-comma-names.docx": ("Person, Host", "Person, Guest", 3),
    "teams-arrows.docx": ("Host Person", "Guest Person", 3),
    "zoom-captions.txt": ("Host Person", "Guest Person", 9 * 3600 + 3),
    "whisperx.srt": ("SPEAKER_00", "SPEAKER_01", 3),
    "bracket-speakers.txt": ("host", "guest", None),
}
TIMING = "00:00:{s:02}.000 --> 00:00:{s:02}.900"
LAYOUTS = [
    ("a.vtt", f"{{n}}\n{TIMING}\n{{name}}: {{words}}\n\n"),
    ("a.vtt", f"{TIMING} align:start\n<v {{name}}>{{words}}</v>\n\n"),
    ("a.vtt", f'{{n}} "{{name}}" (4711)\n{TIMING}\n{{words}}\n\n'),
    ("a.srt", f"{{n}}\n{TIMING}\n[{{name}}]: {{words}}\n\n"),
    ("a.srt", f"{{n}}\n{TIMING}\n[{{name}}] {{words}}\n\n"),
    ("a.srt", f"{{n}}\n{TIMING}\n({{name}})\n{{words}}\n\n"),
    ("a.sbv", "0:00:{s:02}.000,0:00:{s:02}.900\n>> {name}: {words}\n\n"),
    ("a.txt", f"{{n}}\n\n{TIMING}\n\n{{name}}: {{words}}\n\n"),
    ("a.txt", f"{{n}}\n{TIMING}\n{{name}}: {{words}}\n"),
    ("a.txt", f"[{TIMING}]  [{{name}}]: {{words}}\n"),
    ("a.txt", "0:0:{s}.0 --> 0:0:{s}.9\n{name}\n{words}\n\n"),
    ("a.txt", "{name}: {words}\n"),
    ("a.txt", "{name}:\n{words}\n\n"),
    ("a.txt", "[{name}] {words}\n\n"),
    ("a.txt", "[{name}]: {words}\n"),
    ("a.txt", "{name}  0:{s:02}  \n{words}\n\n"),
    ("a.txt", "{name} 0:{s:02} {words}\n\n"),
    ("a.txt", "{name} (00:{s:02}):\n{words}\n\n"),
    ("a.txt", "{name} [00:00:{s:02}] {words}\n\n"),
    ("a.txt", "[{name}] 00:00:{s:02}\n{words}\n\n"),
    ("a.txt", "00:00:{s:02} {name}\n{words}\n"),
    ("a.txt", "[00:00:{s:02}.00] - {name}\n{words}\n\n"),
    ("a.txt", "00:00:{s:02}\t{name}:\t{words}\n"),
    ("a.txt", "00:00:{s:02} From {name} to Everyone:\n\t{words}\n"),
    ("a.txt", "{name}\n00:{s:02}\n{words}\n\n"),
    ("a.txt", "00:{s:02}\n{name}\n{words}\n\n"),
]
NAMES = [
    "guest person",
    "Diaz, Carla (she/her)",
    "Dr. J. O'Neill-Smith, PhD | Example University",
    "P07",
    "+44 7700 900123",
    "ann's iPhone 12",
    "Meeting room",
    "山田 太郎",
    "محمد علي",
    "Ольга П.",
    "Bo 🌻",
]


def said(document):
    return [(t.speaker, document.text[t.start : t.end]) for t in document.turns]


def spoken_words(document):
    corpus = rtm.prepare([document])
    return [corpus.forms[f] for f in corpus.token_form[token_fates(corpus) != Fate.SPEAKER_LABEL]]


def transcript(layout, turns):
    return "".join(
        layout.format(n=n, s=3 * n, name=name, words=words)
        for n, (name, words) in enumerate(turns, 1)
    )


def captions(*cues):
    return "WEBVTT\n\n" + transcript(f"{TIMING}\n{{words}}\n\n", [("", cue) for cue in cues])


@pytest.mark.parametrize("name", EXPORTED)
def test_an_exported_interview_has_six_turns_and_no_label_among_its_words(name):
    host, guest, first_time = EXPORTED[name]
    (document,) = read_export(name).documents
    assert said(document) == list(zip([host, guest] * 3, SAID, strict=True))
    assert document.turns[0].start_time == first_time
    assert spoken_words(document) == spoken_words(rtm.Document("", " ".join(SAID)))


def test_teams_header_is_metadata_or_reported():
    reading = read_export("teams-comma-names.docx")
    assert reading.documents[0].date == "2024-03-13"
    pieces = ["Town interview", "1m 5s", "started transcription"]
    assert assert_accounted_for(reading, pieces) == pieces[1:]


@pytest.mark.parametrize(("file", "layout"), LAYOUTS)
def test_a_display_name_can_be_anything_in_any_layout(read, file, layout):
    for name in NAMES:
        turns = list(zip(["Ann Lee", name] * 3, SAID, strict=True))
        (document,) = read({file: transcript(layout, turns)}).documents
        assert said(document) == turns
        assert document.turns[1].start_time == (6 if "{s" in layout else None)


@pytest.mark.parametrize(("file", "layout"), LAYOUTS)
def test_someone_who_speaks_once_keeps_their_words(read, file, layout):
    for name in NAMES:
        turns = list(zip(["Ann", "Bo", "Ann", name, "Bo", "Ann"], SAID, strict=True))
        assert said(read({file: transcript(layout, turns)}).documents[0]) == turns


@pytest.mark.parametrize(
    "layout",
    [
        "{name} - {words}\n",
        "{name}\n\n{words}\n\n",
        "{name}\t{words}\n",
        "{n} {name}: {words}\n",
        "{name}: {words} ",
        "{name}:{words}\n",
    ],
)
def test_transcripts_typed_by_hand(read, layout):
    turns = list(zip(["Interviewer", "Ann"] * 3, SAID, strict=True))
    assert said(read({"a.txt": transcript(layout, turns)}).documents[0]) == turns


def test_a_transcript_in_a_cell(read):
    turns = list(zip(["agent", "Diaz, Carla"] * 3, SAID, strict=True))
    rows = [{"id": "a", "text": transcript("{name}: {words}\n", turns)}, {"id": "b", "text": "No."}]
    first, second = read({"a.json": json.dumps(rows)}).documents
    assert (said(first), second.turns) == (turns, ())


def test_wrapped_speech_is_not_taken_for_labels(read):
    wrapped = (
        "We had agreed with the harbour master that the boat would leave at 10:30\n"
        "and it did not, so that we were all late for the meeting which was held in\n"
        "London: a long way.\nThe thing is: nobody said."
    )
    turns = [("Ann", SAID[0]), ("Bo", wrapped), ("Ann", SAID[2]), ("Bo", SAID[3])]
    for layout in ("{name}: {words}\n", "{name} 0:{s:02}\n{words}\n"):
        assert said(read({"a.txt": transcript(layout, turns)}).documents[0]) == turns


@pytest.mark.parametrize(
    "text",
    [
        "Ingredients: eggs\nMethod: boil\n\nIngredients: rice\nMethod: steam",
        "Name: Ann\nBreed: collie\nAge: 3\nName: Bo\nBreed: pug\nAge: 5",
        "Background: Rain.\nResults: Wet.\nBackground: Sun.\nResults: Dry.",
        "John replied: go.\nMary added: no.\nJohn replied: why?\nMary added: rain.",
        "他说：走吧。\n她说：不。\n他说：为什么？\n她说：下雨了。",
        "Il a dit : va.\nElle a dit : non.\nIl a dit : si.\nElle a dit : jamais.",
        "1914: The war began.\n1918: It ended.\n1939: Another.\n1945: Peace.",
        "1: Rain\n2: Snow\n\n1: Wind\n2: Hail",
        "09:00 Welcome\n09:30 Keynote: ferries\n10:30 Coffee\n11:00 Panel: libraries\n12:30 Coffee",
        "John 3:16\nFor so it was.\nJohn 3:18\nAnd so it is.\nMark 4:12\nSo it will be.",
        "[1] Lee, A. Ferries.\n[2] Chan, B. Libraries.\n[1] Lee, A. Again.\n[2] Chan, B. Again.",
        "[Laughter] So we left.\n[Applause] Thanks.\n[Laughter] Really.\n[Applause] Good night.",
        "See https://example.org\nhttps://example.org/a\nhttp://example.org/b\nhttp://example.org",
        "'type': 'int',\n'name': 'a',\n'type': 'str',\n'name': 'b',",
        "Rain --> floods\nSun --> drought",
    ],
)
def test_prose_gains_no_speakers(read, text):
    (document,) = read({"a.txt": text}).documents
    assert (document.text, document.turns) == (text, ())


def test_a_third_speaker_is_not_the_second():
    (document,) = read_export("zoom-three-speakers.vtt").documents
    assert [turn.speaker for turn in document.turns] == ["Ann Lee", "Bo Chan", "Diaz, Carla"] * 2


def test_where_every_cue_is_named_one_with_no_name_is_nobodys(read):
    text = captions("Ann: One.", "Ann: Two.", "Three.", "Bo: Four.", "Bo: Five.")
    speakers = [turn.speaker for turn in read({"a.vtt": text}).documents[0].turns]
    assert speakers == ["Ann", "Ann", "", "Bo", "Bo"]


def test_where_all_cues_have_a_label_any_label_is_a_name(read):
    names = ["Ann", "Bo", "Who am I?", "Ann", "Date", "123"]
    text = captions(*(f"{name}: Yes." for name in names))
    assert [turn.speaker for turn in read({"a.vtt": text}).documents[0].turns] == names


@pytest.mark.parametrize(
    "cues",
    [
        ["the plan is: go", "we went", "and then: stop", "ok"],
        ["No.\nI said so.", "No.\nNever.", "No.\nGo."],
        ["Oh Harbour\nmy home", "Oh Ferry\nmy way"] * 3,
        ["[Music] la", "(music)", "(music)", "[Applause] so"],
    ],
)
def test_captions_without_names_gain_none(read, cues):
    assert said(read({"a.vtt": captions(*cues)}).documents[0]) == [
        ("", cue.replace("\n", " ")) for cue in cues
    ]


def test_a_deposition_with_an_interruption(read):
    (document,) = read({"a.txt": "Q. Where?\nA. Here.\nMR. LEE: No.\nQ. Why?\nA. So."}).documents
    assert [turn.speaker for turn in document.turns] == ["Q", "A", "MR. LEE", "Q", "A"]


def test_two_speakers_in_one_cue(read):
    text = captions("- ANN: One\nmore.\n- BO: Two.", "Still.", ">> Who?", "ANN: Three.", "BO: So.")
    assert said(read({"a.vtt": text}).documents[0])[:4] == [
        ("ANN", "One more."),
        ("BO", "Two."),
        ("BO", "Still."),
        ("", ">> Who?"),
    ]


def test_unpadded_times_lose_no_cue():
    (document,) = read_export("teams-unpadded-times.vtt").documents
    assert [turn.start_time for turn in document.turns] == list(range(0, 600, 4))


def test_angle_brackets_in_speech_are_not_tags():
    (document,) = read_export("zoom-angle-brackets.vtt").documents
    assert said(document)[0] == ("Jane van der Berg", "We had <5 people and >20 chairs.")


def test_every_part_of_webvtt(read):
    text = (
        "WEBVTT - a title\n\nREGION\nid:left\n\nSTYLE\n::cue { color: red }\n\n"
        "NOTE checked\ntwice\n\nintro\n00:01.000 --> 00:02.000 line:0 region:left\n"
        "<v.loud Ann &amp; Co><i>Fish</i> &lt;&nbsp;<c.a.b>Q&notes</c></v> <lang fr>oui</lang>\n"
        "100:00:02.000-->100:00:03.000\n"
        "<ruby>漁師<rt>りょうし</rt></ruby><00:02.500> <inaudible>\n\n"
        "NOTE last\n"
    )
    reading = read({"a.vtt": text})
    assert said(reading.documents[0]) == [
        ("Ann & Co", "Fish <\xa0Q&notes"),
        ("", "oui"),
        ("", "漁師 <inaudible>"),
    ]
    assert reading.documents[0].turns[2].start_time == 360_002
    assert [note.count for note in reading.report.left_out] == [8, 4]


def test_an_arrow_that_is_not_understood_is_reported_and_its_words_kept(read):
    text = captions("<v Ann>One.", "<v Bo>Two.", "<v Ann>Rain --> floods.")
    reading = read({"a.vtt": text.replace("00:00:06.000", "00:00:O6,x")})
    assert said(reading.documents[0]) == [
        ("Ann", "One."),
        ("Bo", "Two."),
        ("Ann", "Rain --> floods."),
    ]
    assert [note.place for note in reading.report.left_out] == ["line 6"]
    assert [note.place for note in reading.report.notes] == ["line 10"]


def test_scrolling_lines_are_read_once_and_repeated_speech_twice(read):
    assert read_export("youtube-rolling.srt").documents[0].text == SAID[1].lower().rstrip(".")
    assert read({"a.vtt": captions("No.", "No.", "Yes.")}).documents[0].text == "No. No. Yes."


def test_whispers_json_is_one_document():
    (document,) = read_export("whisper.json").documents
    assert [words for _, words in said(document)] == SAID[1::2]
    assert [(turn.start_time, turn.end_time) for turn in document.turns][1] == (5, 9.5)


@pytest.mark.parametrize(
    ("file", "written"),
    [
        ("a.json", lambda t: {"segments": [{"start": s, "end": s + 1, "text": w} for s, w in t]}),
        ("a.json", lambda t: {"chunks": [{"timestamp": [s, None], "text": w} for s, w in t]}),
        ("a.json", lambda t: [{"text": w, "start": s, "duration": 1} for s, w in t]),
        (
            "a.json",
            lambda t: {
                "transcription": [{"offsets": {"from": s * 1000, "to": 0}, "text": w} for s, w in t]
            },
        ),
        (
            "a.json",
            lambda t: {"events": [{"tStartMs": s * 1000, "segs": [{"utf8": w}]} for s, w in t]},
        ),
        ("a.tsv", lambda t: "start\tend\ttext\n" + "".join(f"{s}000\t0\t{w}\n" for s, w in t)),
        ("a.txt", lambda t: "".join(f"[00:{s:02}.000 --> 00:59.000]  {w}\n" for s, w in t)),
        ("a.txt", lambda t: "".join(f"[{s}.00s -> 59.00s] {w}\n" for s, w in t)),
        ("a.txt", lambda t: "".join(f"0:{s:02}\n{w}\n" for s, w in t)),
        ("a.txt", lambda t: "".join(f"[00:00:{s:02}] {w}\n" for s, w in t)),
    ],
)
def test_timed_speech_with_no_names(read, file, written):
    timed = list(enumerate(SAID, 1))
    data = written(timed)
    (document,) = read({file: data if isinstance(data, str) else json.dumps(data)}).documents
    assert [(t.start_time, document.text[t.start : t.end]) for t in document.turns] == timed


def test_whisperx_json_names_its_speakers(read):
    segments = [{"start": 0, "end": 1, "text": " Hi.", "speaker": "SPEAKER_01"}]
    segments.append({"start": 1, "end": 2, "text": " Who?"})
    (document,) = read({"a.json": json.dumps({"segments": segments})}).documents
    assert said(document) == [("SPEAKER_01", "Hi."), ("", "Who?")]


def test_records_with_a_start_are_still_a_table(read):
    rows = [{"start": 1990 + n, "party": "A", "text": words} for n, words in enumerate(SAID)]
    assert len(read({"a.json": json.dumps(rows)}).documents) == 6


def test_otters_header_and_footer_are_not_speech(read):
    turns = list(zip(["Ann", "Unknown Speaker"] * 3, SAID, strict=True))
    text = (
        "Harbour\n\nWed, Mar 13, 2024 9:00AM • 45:12\n\nSUMMARY KEYWORDS\n\nferry, library\n\n"
        + transcript("{name}  00:{s:02}\n\n{words}\n\n", turns)
        + "Transcribed by https://otter.ai\n"
    )
    (document,) = read({"a.txt": text}).documents
    assert (said(document), document.date) == (turns, "2024-03-13")


@pytest.mark.parametrize(("file", "layout"), LAYOUTS)
def test_no_word_vanishes_from_a_transcript_with_lines_missing(read, file, layout):
    chance = random.Random(0)
    for _ in range(10):
        turns = [(chance.choice(NAMES[:3]), f"Said w{n}x.") for n in range(12)]
        lines = transcript(layout, turns).split("\n")
        text = "\n".join(line for line in lines if chance.random() > 0.15)
        pieces = [words for _, words in turns if words in text]
        assert assert_accounted_for(read({file: text}), pieces) == []


@pytest.mark.parametrize(
    "name",
    [
        "whisperx.srt",
        "youtube-rolling.srt",
        "zoom-pronouns.vtt",
        "zoom-captions.txt",
        "whisper.json",
    ],
)
def test_damage_is_only_ever_named(name):
    fuzz(name, (EXPORTS / name).read_bytes())


def test_a_manuals_lists_of_arguments_are_no_speakers():
    names = ["len", "str", "flags", "element", "value", "source tree", "buf", "tag", "size", "key"]
    entry = "This reads a value.\nIt may fail.\n{}: what is read\n{}: its length\nNULL: none\n"
    text = "".join(entry.format(*pair) for pair in itertools.pairwise(names * 3))
    assert not find_turns(text)

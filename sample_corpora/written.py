"""The samples that are written out in full."""

from importlib.resources import files

from rtm.document import Document, Turn

_SLIDES = (
    "aaaaaabaacbaabaaaaabbbbbabababaabababbabbbbabcaccc"
    "cbcacaccccccccccccccaccccaccccccccccccacaaaacbbbbb"
)
_TEXTS = files("sample_corpora") / "texts"
_INTERVIEWS = {
    "baker": "trade",
    "bus-driver": "transport",
    "care-worker": "care",
    "nurse": "care",
    "train-signaller": "transport",
    "warehouse-picker": "trade",
}
_WORDS_PER_SECOND = 2.5
_PAUSE_SECONDS = 1.0


def abc() -> list[Document]:
    return [Document("abcababc", "abcababc")]


def slides() -> list[Document]:
    return [Document("Letters", _SLIDES)]


def text(name: str, title: str) -> list[Document]:
    return [Document(title, (_TEXTS / f"{name}.txt").read_text(encoding="utf-8").strip())]


def interviews() -> list[Document]:
    return [_interview(name, sector) for name, sector in _INTERVIEWS.items()]


def _interview(name: str, sector: str) -> Document:
    """The script has one turn a line, and a blank line where the subject changes."""
    script = (_TEXTS / "interviews" / f"{name}.txt").read_text(encoding="utf-8")
    speeches, turns, joins = [], [], []
    offset, clock = 0, 0.0
    for line in script.splitlines():
        if not line:
            joins.append(offset)
            continue
        speaker, speech = line.split(": ", 1)
        end_time = clock + round(len(speech.split()) / _WORDS_PER_SECOND)
        speeches.append(speech)
        turns.append(Turn(offset, offset + len(speech), speaker, clock, end_time))
        offset += len(speech) + 2
        clock = end_time + _PAUSE_SECONDS
    return Document(
        id=name.replace("-", " ").capitalize(),
        text="\n\n".join(speeches),
        metadata={"sector": sector},
        turns=tuple(turns),
        joins=tuple(joins),
    )

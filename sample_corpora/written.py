"""The samples that are written out in full."""

from rtm.document import Document

_SLIDES = (
    "aaaaaabaacbaabaaaaabbbbbabababaabababbabbbbabcaccc"
    "cbcacaccccccccccccccaccccaccccccccccccacaaaacbbbbb"
)


def abc() -> list[Document]:
    return [Document("abcababc", "abcababc")]


def slides() -> list[Document]:
    return [Document("Letters", _SLIDES)]

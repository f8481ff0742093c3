"""A paper without its reference list, whose names and journals would make topics of their own.

A heading alone is not enough: citations must follow it, and the list ends where they do.
"""

import re

from rtm.reading.content import SourceFile, Text

_TITLES = """References|Reference list|List of references|References cited|References and notes
Bibliography|Select bibliography|Selected bibliography|Works cited|Literature cited|Literature
Literatur|Literaturverzeichnis|Quellenverzeichnis|Bibliographie|Bibliografie|Références
Références bibliographiques|Referencias|Referencias bibliográficas|Bibliografía|Bibliografia
Referências|Referências bibliográficas|Riferimenti bibliografici|Literatuur|Referenties|Referenser
Kaynakça|Литература|Список литературы|Література|参考文献|引用文献|參考文獻|참고문헌"""
_INITIALS = "".join({title[0] for title in re.split(r"[|\n]", _TITLES)})
# This is tried on every line of every text, so it gives up at the first letter if it can.
_TITLE = re.compile(
    rf"\n[ \t#*\[【\d.IVX]{{0,60}}+(?=[{_INITIALS}])(?i:"
    + _TITLES.replace("\n", "|")
    + r")[ \t*:：.\]】]{0,20}(?=\n)"
)
_NEXT_SECTION = re.compile(
    r"(?i)\W{0,9}(?:\w{1,3}\.? )?(?:appendi|annex|anhang|acknowledg|supplementa|chapter \d"
    r"|(?:table|figure) \d|(?:end|foot)?notes$|about the author|author bio|付録|附录)"
)
_DATED = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)|\bn\.d\.|in press|forthcoming|doi[:.]|://")
# A number, or a name as lists have it: "Lee, A", "Lee AB", "A. Lee", "Ann Lee,", "UNESCO (".
_ENTRY = re.compile(
    r"\s{0,60}+[-*•]?\s?(?:\[\w{1,20}\]|\(?\d{1,3}[.)]?\s|[^\W\d]\. ?\w|[\u3040-\ud7af]"
    r"|(?:[^\s,.(]{1,30} ){0,4}?[^\s,.(]{1,30}"
    r"(?:[,.:] | [A-Z]{1,3}\b| \(\d{4}\w?\)[.,:]?(?! ?[a-z])))"
)
_CITED_IN_PASSING = re.compile(r"\((?:see |e\.g\.,? )?[^\W\d][^()\d:]{1,60}\d{4}[^()]{0,200}\)")
_PLAIN_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?!\S)")
_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*")
_LONGEST_ENTRY = 600
_SHORTEST_PAPER = 60


def apply(source: SourceFile, content: Text) -> Text:
    if source.settings.apparatus or content.turns:
        return content
    text, spans, at = content.text, [], _SHORTEST_PAPER
    while title := _TITLE.search(text, at):
        at = _end_of_list(text, title.end())
        if at > title.end():
            spans.append((title.start() + 1, at))
    if not spans:
        return content
    place = "reference lists" if spans[1:] else "reference list"
    pieces = (text[start:end] for start, end in spans)
    source.leave_out_text("Citations, not part of the running text.", place, pieces)
    paper = content.without(spans)
    return paper.part(0, len(paper.text))


def _end_of_list(text: str, start: int) -> int:
    """The end of the last citation, or `start` if none follows."""
    if not _ENTRY.match(text, start):
        return start
    end = previous_end = start
    for line in _LINE.finditer(text, start):
        if line.start() - end > _LONGEST_ENTRY or _NEXT_SECTION.match(line[0]):
            break
        # The rest of a wrapped entry follows a line with no full stop, or is indented.
        is_wrapped = start < end == previous_end == line.start() - 1
        is_rest = is_wrapped and (text[end - 1] != "." or line[0][0].isspace())
        if _is_citation(line[0]) or (is_rest and len(line[0]) < 130 and not _is_title(line[0])):
            end = line.end()
        elif len(line[0]) > 200 and not _DATED.search(line[0]):
            break
        previous_end = line.end()
    return end


def _is_title(line: str) -> bool:
    return line[0].isupper() and all(map(str.isalpha, line.split())) and len(line) < 40


def _is_citation(line: str) -> bool:
    """It has a date, and is thick with names, numbers and stops, where prose has plain words."""
    if len(line) > 2 * _LONGEST_ENTRY or not _DATED.search(line := _CITED_IN_PASSING.sub("", line)):
        return False
    n_words = len(line.split())
    n_plain = sum(not word[0].isupper() for word in _PLAIN_WORD.findall(line))
    n_stops = sum(map(line.count, ".,:;()[]（）「」『』，．"))
    return n_stops >= max(2, n_words / 4, len(line) / 30) and n_plain < 0.7 * n_words

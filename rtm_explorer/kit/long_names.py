"""Telling apart documents whose names begin alike, where only the first letters can be seen."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rtm._core.wording import shortened

_WORD = re.compile(r"\d+|[^\W\d_]+")


def told_apart(names: Sequence[str], visible: int) -> list[str]:
    """Names that look alike in `visible` letters keep their start and the words that differ."""
    shown = list(names)
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(names):
        alike[shortened(name, visible)].append(index)
    for indices in (group for group in alike.values() if len(group) > 1):
        words = {index: _WORD.findall(names[index]) for index in indices}
        shared = set.intersection(*map(set, words.values()))
        for index in indices:
            own = " ".join(word for word in words[index] if word not in shared)
            shown[index] = f"{names[index][: max(visible - len(own) - 1, visible // 3)]}…{own}"
    return shown


def short_names(names: Sequence[str], most: int, first_number: int = 1) -> list[str]:
    """Each in at most `most` letters. Any that still look alike get their numbers."""
    short = [shortened(name, most) for name in told_apart(names, most)]
    uses = Counter(short)
    return [
        cut if uses[cut] == 1 else shortened(f"{number}. {name}", most)
        for number, (name, cut) in enumerate(zip(names, short, strict=True), first_number)
    ]

"""Documents' names, cut to fit a margin and still told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from rtm._core.wording import shortened

_WORD = re.compile(r"\d+|[^\W\d_]+")


def short_names(names: Sequence[str], most: int, first_number: int = 1) -> list[str]:
    """Names that would be cut alike keep the words that differ, or else get their numbers."""
    short = [shortened(name, most) for name in names]
    alike: defaultdict[str, list[int]] = defaultdict(list)
    for index, name in enumerate(short):
        alike[name].append(index)
    for indices in (group for group in alike.values() if len(group) > 1):
        words = {index: _WORD.findall(names[index]) for index in indices}
        shared = set.intersection(*map(set, words.values()))
        for index in indices:
            own = " ".join(word for word in words[index] if word not in shared)
            start = names[index][: max(most - len(own) - 1, most // 3)]
            short[index] = shortened(f"{start}…{own}", most)
    uses = Counter(short)
    return [
        cut if uses[cut] == 1 else shortened(f"{number}. {name}", most)
        for number, (name, cut) in enumerate(zip(names, short, strict=True), first_number)
    ]

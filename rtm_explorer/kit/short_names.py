"""Long names cut to fit a list, keeping the parts that tell them apart."""

import re
from collections import defaultdict
from collections.abc import Sequence

_PART = re.compile(r"[^\W_]{1,12}[\W_]{0,3}|[\W_]{1,3}")


def short_names(names: Sequence[str], most: int) -> list[str]:
    """Each name in about `most` characters, with an ellipsis wherever something is left out."""
    split = [tuple(_PART.findall(name)) for name in names]
    following: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for parts in split:
        for at, part in enumerate(parts):
            following[parts[:at]].add(part)
    return [
        name
        if len(name) <= most
        else _cut(parts, [at for at in range(len(parts)) if len(following[parts[:at]]) > 1], most)
        for name, parts in zip(names, split, strict=True)
    ]


def _cut(parts: tuple[str, ...], forks: list[int], most: int) -> str:
    """Keeps the parts at which names fork, and then as many as fit of those nearest to a fork."""
    forks = forks or [0]
    kept = set(forks)
    for at in sorted(range(len(parts)), key=lambda at: min(abs(at - fork) for fork in forks)):
        if sum(len(parts[each]) for each in kept | {at}) > most - 2:
            break
        kept.add(at)
    return re.sub("…+", "…", "".join(part if at in kept else "…" for at, part in enumerate(parts)))

"""Re-Pair's engine: linear time, with no hash table and no linked list.

The text is never rewritten. Gap `p` lies before word `p`, and `gaps[p]` names the pair of symbols
that meet there. Merging `(a, b)` closes its gaps, and changes only the gaps `length[a]` words to
the left and `length[b]` to the right. Three facts keep this cheap:

1. Every occurrence of a pair is born in the step that makes its newer symbol, so a pair's gaps fill
   one slice of `slots`, once, in text order. Pairs are numbered by birth, which is the tie rule.
2. A new pair is never more frequent than the pair whose gaps it takes over. So a gap whose pair is
   too rare can never close, and is treated just as a barrier is.
3. The top count never rises. So the search for a winner looks only at a shortlist: the pairs within
   a factor of two of the top.
"""

import numpy as np

from rtm._core.arrays import Bools, Ints
from rtm._core.kernel import inline_kernel, kernel
from rtm.corpus import Corpus
from rtm.grammar.reading_order import ReadingOrder
from rtm.progress import Progress, silent

NEVER = np.iinfo(np.int32).max
"""In `joins`, a gap that no rule closes."""

# In `gaps`, besides pair numbers from 1 up. A gap closed by rule r holds ~r.
_BLOCKED = 0
# Columns of `pairs`. The last two serve one step: how many of the pair's gaps get the new symbol on
# their right or left, and then minus the number of the new pair that takes those gaps over.
_LEFT, _RIGHT, _COUNT, _START, _STOP, _NEW_ON_RIGHT, _NEW_ON_LEFT = range(7)
# Entries of `used`.
_PAIRS, _SLOTS, _RULES = range(3)


class Merger:
    """Re-Pair part of the way through a corpus."""

    def __init__(self, corpus: Corpus, min_count: int, is_sorted: bool = True) -> None:
        self._order = ReadingOrder(corpus, is_sorted)
        words = self._order.as_read(np.ascontiguousarray(corpus.kept.words, np.int32))
        n, n_words = len(words), len(corpus.vocabulary)
        self._n_words = n_words
        self._min_count = min_count
        # A merge closes one gap and renames at most two. Pages never touched cost no memory.
        self._gaps = np.zeros(n + 1, np.int32)
        self._slots = np.empty(3 * n, np.int32)
        self._pairs = np.zeros((3 * n // min_count + 1, 7), np.int32)
        self._made = np.empty((n // min_count + 1, 3), np.int32)
        self._lengths = np.empty(n_words + len(self._made), np.int32)
        self._lengths[:n_words] = 1
        self._used = np.array([1, 0, 0])
        self._shortlist = np.empty(len(self._pairs), np.int32)
        self._touched = np.empty((n + 1, 2), np.int32)
        _group_word_pairs(
            words,
            self._order.as_read(corpus.barriers),
            min_count,
            np.zeros(n_words + 1, np.int32),
            np.zeros(n_words, np.int32),
            self._touched,
            self._gaps,
            self._shortlist,
        )
        _number_word_pairs(words, self._shortlist, self._gaps, self._pairs, self._slots, self._used)

    @property
    def n_rules(self) -> int:
        return int(self._used[_RULES])

    def advance(self, n_rules: int | None = None, progress: Progress = silent) -> None:
        """Merge until there are `n_rules` rules in all, or no pair is frequent enough."""
        limit = len(self._made) if n_rules is None else n_rules
        first_top = top = int(self._pair_counts().max())
        while top >= self._min_count and self.n_rules < limit:
            progress(1 - top.bit_length() / first_top.bit_length())
            top = _merge_down_to(
                max(top // 2 + 1, self._min_count),
                limit,
                self._min_count,
                self._n_words,
                self._gaps,
                self._pairs,
                self._slots,
                self._lengths,
                self._made,
                self._used,
                self._shortlist,
                self._touched,
            )
        progress(1.0)

    def leaders(self, n: int) -> tuple[Ints, int]:
        """The next winner and its runners-up as (left, right, count), and how many are tied."""
        counts = self._pair_counts()
        floor = np.partition(counts, -n)[-n] if n < len(counts) else 0
        close = np.flatnonzero(counts >= max(floor, self._min_count))
        best = close[np.argsort(-counts[close], kind="stable")]
        tied = np.count_nonzero(counts[best] == counts[best[:1]]) if len(best) else 0
        return self._pairs[best[:n], : _COUNT + 1], int(tied)

    def rules(self) -> Ints:
        return self._made[: self.n_rules, :_COUNT].copy()

    def counts(self) -> Ints:
        return self._made[: self.n_rules, _COUNT].copy()

    def joins(self) -> Ints:
        """For each word, the rule that joined it to the word before, or `NEVER`."""
        # As unsigned, the complement of anything but a closed gap is above NEVER.
        joins = ~self._gaps[:-1].view(np.uint32)
        return self._order.as_listed(np.minimum(joins, NEVER, out=joins).view(np.int32))

    def _pair_counts(self) -> Ints:
        return self._pairs[: self._used[_PAIRS], _COUNT]


@kernel
def _group_word_pairs(
    words: Ints,
    barriers: Bools,
    min_count: int,
    ends: Ints,
    tally: Ints,
    by_left: Ints,
    gaps: Ints,
    sizes: Ints,
) -> None:
    """Give the gaps of each frequent pair of words one group number, and count them in `sizes`."""
    for p in range(1, len(words)):
        ends[words[p - 1] + 1] += not barriers[p]
    for word in range(1, len(ends)):
        ends[word] += ends[word - 1]
    for p in range(1, len(words)):
        if not barriers[p]:
            at = ends[words[p - 1]]
            by_left[at, 0] = p
            by_left[at, 1] = words[p]
            ends[words[p - 1]] = at + 1
    n_groups = 0
    stop = 0
    for word in range(len(tally)):
        start, stop = stop, ends[word]
        if stop - start < min_count:
            continue
        for at in range(start, stop):
            tally[by_left[at, 1]] += 1
        for at in range(start, stop):
            right = by_left[at, 1]
            if tally[right] >= min_count:
                n_groups += 1
                sizes[n_groups] = tally[right]
                tally[right] = -n_groups
            gaps[by_left[at, 0]] = max(-tally[right], _BLOCKED)
        for at in range(start, stop):
            tally[by_left[at, 1]] = 0


@kernel
def _number_word_pairs(
    words: Ints, sizes: Ints, gaps: Ints, pairs: Ints, slots: Ints, used: Ints
) -> None:
    """Turn the groups into pairs, numbered by first occurrence."""
    for p in range(1, len(words)):
        group = gaps[p]
        if group != _BLOCKED:
            if sizes[group] > 0:
                sizes[group] = -_new_pair(words[p - 1], words[p], sizes[group], pairs, used)
            _place(-sizes[group], p, gaps, pairs, slots)
    for pair in range(1, used[_PAIRS]):
        if pairs[pair, _LEFT] == pairs[pair, _RIGHT]:
            _discount_overlaps(pair, 1, pairs, slots)


@kernel
def _merge_down_to(
    floor: int,
    limit: int,
    min_count: int,
    n_words: int,
    gaps: Ints,
    pairs: Ints,
    slots: Ints,
    lengths: Ints,
    made: Ints,
    used: Ints,
    shortlist: Ints,
    touched: Ints,
) -> int:
    """Make rules while some pair occurs `floor` times. Returns a bound on the counts left."""
    n_listed = 0
    for pair in range(used[_PAIRS]):
        shortlist[n_listed] = pair
        n_listed += pairs[pair, _COUNT] >= floor
    while n_listed:
        top = n_kept = 0
        for at in range(n_listed):
            pair = shortlist[at]
            top = max(top, pairs[pair, _COUNT])
            shortlist[n_kept] = pair
            n_kept += pairs[pair, _COUNT] >= floor
        n_listed = n_kept
        # The shortlist is in order of birth, so one sweep settles every tie at this count.
        at = 0
        while at < n_listed:
            winner = shortlist[at]
            at += 1
            if pairs[winner, _COUNT] != top:
                continue
            rule = used[_RULES]
            if rule >= limit:
                return top
            used[_RULES] += 1
            left, right = pairs[winner, _LEFT], pairs[winner, _RIGHT]
            made[rule, _LEFT], made[rule, _RIGHT], made[rule, _COUNT] = left, right, top
            lengths[n_words + rule] = lengths[left] + lengths[right]
            first_new = used[_PAIRS]
            n_touched = _close_gaps(winner, rule, gaps, pairs, slots, lengths, touched)
            _rename_gaps(n_words + rule, n_touched, min_count, gaps, pairs, slots, used, touched)
            for pair in range(first_new, used[_PAIRS]):
                if pairs[pair, _LEFT] == pairs[pair, _RIGHT]:
                    _discount_overlaps(pair, lengths[n_words + rule], pairs, slots)
                shortlist[n_listed] = pair
                n_listed += pairs[pair, _COUNT] >= floor
    return floor - 1


@inline_kernel
def _close_gaps(
    winner: int, rule: int, gaps: Ints, pairs: Ints, slots: Ints, lengths: Ints, touched: Ints
) -> int:
    """Merge each occurrence, and list the gaps beside them as (gap, 2 * old pair + side).

    A gap between two occurrences is listed under row `_BLOCKED`, which no pair uses.
    """
    reach_left, reach_right = lengths[pairs[winner, _LEFT]], lengths[pairs[winner, _RIGHT]]
    # Dropping stale slots without a branch lets the processor fetch many gaps at once.
    start = stop = pairs[winner, _START]
    for at in range(start, pairs[winner, _STOP]):
        p = slots[at]
        slots[stop] = p
        stop += gaps[p] == winner
    n = 0
    last_end = -1
    for at in range(start, stop):
        p = slots[at]
        begin = p - reach_left
        if begin < last_end:
            continue
        gaps[p] = ~rule
        old = gaps[begin]
        if old != _BLOCKED:
            if begin == last_end:
                pairs[old, _NEW_ON_LEFT] -= 1
                pairs[_BLOCKED, _NEW_ON_RIGHT] += 1
                touched[n - 1, 1] = 2 * _BLOCKED
            else:
                pairs[old, _COUNT] -= _is_counted(old, begin, -reach_left, gaps, pairs)
                pairs[old, _NEW_ON_RIGHT] += 1
                touched[n, 0], touched[n, 1] = begin, 2 * old
                n += 1
        last_end = p + reach_right
        old = gaps[last_end]
        if old != _BLOCKED:
            if old != winner:
                pairs[old, _COUNT] -= _is_counted(old, last_end, reach_right, gaps, pairs)
            pairs[old, _NEW_ON_LEFT] += 1
            touched[n, 0], touched[n, 1] = last_end, 2 * old + 1
            n += 1
    pairs[winner, _COUNT] = 0
    return n


@inline_kernel
def _rename_gaps(
    symbol: int,
    n_touched: int,
    min_count: int,
    gaps: Ints,
    pairs: Ints,
    slots: Ints,
    used: Ints,
    touched: Ints,
) -> None:
    """Give the listed gaps to the new symbol's pairs, or block those that are too rare."""
    for at in range(n_touched):
        p, old, side = touched[at, 0], touched[at, 1] >> 1, touched[at, 1] & 1
        tally = pairs[old, _NEW_ON_RIGHT + side]
        if tally >= min_count:
            left = symbol if side == 1 or old == _BLOCKED else pairs[old, _LEFT]
            right = pairs[old, _RIGHT] if side == 1 else symbol
            tally = -_new_pair(left, right, tally, pairs, used)
            pairs[old, _NEW_ON_RIGHT + side] = tally
        if tally < 0:
            _place(-tally, p, gaps, pairs, slots)
        else:
            gaps[p] = _BLOCKED
    for at in range(n_touched):
        pairs[touched[at, 1] >> 1, _NEW_ON_RIGHT + (touched[at, 1] & 1)] = 0


@inline_kernel
def _new_pair(left: int, right: int, size: int, pairs: Ints, used: Ints) -> int:
    pair = used[_PAIRS]
    pairs[pair, _LEFT], pairs[pair, _RIGHT], pairs[pair, _COUNT] = left, right, size
    pairs[pair, _START] = pairs[pair, _STOP] = used[_SLOTS]
    used[_PAIRS] += 1
    used[_SLOTS] += size
    return pair


@inline_kernel
def _place(pair: int, p: int, gaps: Ints, pairs: Ints, slots: Ints) -> None:
    gaps[p] = pair
    slots[pairs[pair, _STOP]] = p
    pairs[pair, _STOP] += 1


@inline_kernel
def _discount_overlaps(pair: int, length: int, pairs: Ints, slots: Ints) -> None:
    """Count only every other gap in each run of a doubled symbol."""
    overlapping = -1
    for at in range(pairs[pair, _START], pairs[pair, _STOP]):
        if slots[at] == overlapping:
            pairs[pair, _COUNT] -= 1
        else:
            overlapping = slots[at] + length


@inline_kernel
def _is_counted(pair: int, p: int, stride: int, gaps: Ints, pairs: Ints) -> bool:
    """Whether losing gap `p` lowers its pair's count: in a run, only if the run's length is even.

    The walk is paid for: a symbol's runs hold at most three symbols for each occurrence of the
    doubled pair, which is no more frequent than the winner.
    """
    counted = True
    if pairs[pair, _LEFT] == pairs[pair, _RIGHT]:
        while gaps[p + stride] == pair:
            counted = not counted
            p += stride
    return counted

"""Many different partitions that share few tables, for a search to choose among.

The idea of a collection is from Clausecker's program 24puzzle. These are made by rule, for any
shape and goal: tiles get in each other's way most when their homes touch, so the aim is that each
such pair shares a group in some good partition.
"""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from heapq import nlargest
from itertools import combinations

import numpy as np

from fastsearch._core.puzzles.patterns import partitions
from fastsearch._core.puzzles.patterns.partitions import Partition

Split = tuple[int, ...]
"""The homes of each group, in rising order."""

# What it is worth to have these in one group. Whole numbers give every machine the same tables.
_TOUCHING, _IN_LINE, _AROUND_BLANK = 10_000, 1_000, 20_000
_FADING = 70  # percent of a pair's worth that is left once a chosen split has joined it
_TABLE_COST = 2  # percent of a split's worth, for each new table that it needs

_SWAPPED = 50  # of the best splits, in each round
_CANDIDATES = 400
_MOST_VIEWS = 96  # each one costs the search a trial


@lru_cache(maxsize=16)
def collection(rows: int, columns: int, blank: int, size: int, tables: int) -> Partition:
    """Views with groups of up to `size` tiles, which need at most so many tables of that size.

    The views of `partition` come first. A smaller collection's tables are among a larger one's.
    """
    group = cache(partial(partitions.group_for, rows, columns, blank=blank))
    plain = partitions.partition(rows, columns, blank, size)
    pairs, worths = np.array(list(_pairs(rows, columns)), np.int64).T
    around = partitions.cells_around(rows, columns, blank)

    @cache
    def worth(homes: int) -> int:
        return int(worths[homes & pairs == pairs].sum()) + _AROUND_BLANK * (
            homes & around == around
        )

    def ranking(split: Split) -> tuple[int, Split]:
        return sum(map(worth, split)), split

    splits = {tuple(sorted(cut)) for cut in partitions.cuts(rows, columns, blank, size)}
    for _ in range(2):
        splits.update(*map(_swaps, nlargest(_SWAPPED, splits, key=ranking)))
    best = nlargest(_CANDIDATES, splits, key=ranking)
    joins = np.array([sum(homes & pairs == pairs for homes in split) for split in best])
    needs = [{group(homes).pattern for homes in split} for split in best]

    chosen, faded = set(partitions.patterns_of(plain)), worths
    while (new := np.array([len(patterns - chosen) for patterns in needs])).any():
        at = np.argmax(joins @ faded * (100 - _TABLE_COST * new) * (new > 0))
        if sum(pattern.tiles == size for pattern in chosen | needs[at]) > tables:
            break
        chosen |= needs[at]
        faded = np.where(joins[at], faded * _FADING // 100, faded)

    # The chosen tables serve more views than those that they were chosen for.
    images = {homes for one in chosen for homes in partitions.images_of(rows, columns, one)}
    usable = [at for at in images if not at >> blank & 1 and group(at).pattern in chosen]
    covers = _covers(usable, (1 << rows * columns) - 1 ^ 1 << blank, len(plain[0]))
    found = nlargest(_MOST_VIEWS, (tuple(sorted(cover)) for cover in covers), key=ranking)
    return tuple(dict.fromkeys([*plain, *(tuple(map(group, split)) for split in found)]))


def _pairs(rows: int, columns: int) -> Iterator[tuple[int, int]]:
    """Each two cells of one row or column, and their worth."""
    for one, other in combinations(range(rows * columns), 2):
        down, across = other // columns - one // columns, abs(other % columns - one % columns)
        if not down or not across:
            yield 1 << one | 1 << other, _TOUCHING if down + across == 1 else _IN_LINE


def _swaps(split: Split) -> Iterator[Split]:
    """The splits in which two tiles have changed groups."""
    bits = [[1 << at for at in range(homes.bit_length()) if homes >> at & 1] for homes in split]
    for one, other in combinations(range(len(split)), 2):
        rest = [homes for at, homes in enumerate(split) if at not in (one, other)]
        for both in (first | second for first in bits[one] for second in bits[other]):
            yield tuple(sorted([*rest, split[one] ^ both, split[other] ^ both]))


def _covers(groups: list[int], cells: int, count: int) -> Iterator[list[int]]:
    """Every way to make up the cells from exactly so many of the groups."""
    if not count:
        if not cells:
            yield []
        return
    inside, lowest = [homes for homes in groups if homes & cells == homes], cells & -cells
    for homes in inside:
        if homes & lowest:
            yield from ([homes, *rest] for rest in _covers(inside, cells ^ homes, count - 1))

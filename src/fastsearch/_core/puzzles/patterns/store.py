"""Gets pattern databases from wherever is cheapest: this process, the cache, or the builder."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from weakref import WeakValueDictionary

from fastsearch._core.monitor import Halt, Monitor, OutOfTime
from fastsearch._core.puzzles.patterns import cache
from fastsearch._core.puzzles.patterns.builder import Builder
from fastsearch._core.puzzles.patterns.lookup import Patterns
from fastsearch._core.puzzles.patterns.partitions import Partition, Pattern, patterns_of
from fastsearch._core.puzzles.patterns.ranking import Ranking
from fastsearch._core.threads import locked_by, popped, run_on_threads, worker_count
from fastsearch._model.options import Options
from fastsearch._runtime.progress import Progress
from fastsearch._runtime.resources import usable_memory

LARGEST_UNASKED = 10**9
"""Bytes. Only `fastsearch cache build` makes a larger set of tables."""

# Rough times on one core. Only their ratios to the time of a search matter.
_SECONDS_PER_PLACEMENT = 12e-9
_SECONDS_PER_SET = 1e-7  # of cells, to number the blocks
_SECONDS_PER_BYTE_READ = 1e-9

_FEWEST_STORED = 3_000_000  # placements; a smaller table takes less time to build than to store
_WORDS_PER_TASK = 1 << 16


@dataclass(eq=False)
class PatternDatabase:
    ranking: Ranking
    words: cache.Words


_tables: WeakValueDictionary[Pattern, PatternDatabase] = WeakValueDictionary()
_damaged: set[Pattern] = set()  # their files are there, but count as missing

# What a deadline has cut short.
_unfinished_sets: dict[Partition, dict[Pattern, PatternDatabase]] = {}
_unfinished_builds: dict[Pattern, "_Build"] = {}


def tables_for(
    views: Partition, options: Options, deadline: float = math.inf
) -> dict[Pattern, PatternDatabase]:
    """Raises MemoryError if there is no room for them."""
    found = _unfinished_sets.pop(views, {})
    try:
        for pattern in patterns_of(views):
            found[pattern] = table_for(pattern, options, deadline)
    except OutOfTime:
        _unfinished_sets[views] = found
        raise
    return found


def patterns_for(views: Partition, options: Options, deadline: float = math.inf) -> Patterns:
    return Patterns(views, tables_for(views, options, deadline))


def may_get(views: Partition) -> bool:
    """Whether `auto` may have these tables: they, and building them, take a share of the memory."""
    share, patterns = usable_memory() // 4, patterns_of(views)
    limit = share if all(map(_is_at_hand, patterns)) else min(share, LARGEST_UNASKED)
    if sum(map(_placements, patterns)) // 8 > limit:  # spares numbering the blocks
        return False
    return sum(map(table_bytes, patterns)) <= limit and peak_bytes(views) <= share


def peak_bytes(views: Partition) -> int:
    """The builder needs twice a table's size for itself."""
    patterns = patterns_of(views)
    missing = [table_bytes(pattern) for pattern in patterns if not _is_at_hand(pattern)]
    return sum(map(table_bytes, patterns)) + 2 * max(missing, default=0)


def seconds_to_get(views: Partition) -> float:
    return sum(map(_seconds_to_get, patterns_of(views)))


def _seconds_to_get(pattern: Pattern) -> float:
    if pattern in _tables:
        return 0
    numbering = math.comb(pattern.rows * pattern.columns, pattern.tiles) * _SECONDS_PER_SET
    if is_worth_storing(pattern) and (size := _stored_bytes(pattern)):
        return numbering + size * _SECONDS_PER_BYTE_READ
    return numbering + _placements(pattern) * _SECONDS_PER_PLACEMENT


def _is_at_hand(pattern: Pattern) -> bool:
    return pattern in _tables or not is_worth_storing(pattern) or _stored_bytes(pattern) > 0


def _stored_bytes(pattern: Pattern) -> int:
    return 0 if pattern in _damaged else cache.stored_bytes(pattern)


def read_stored(views: Partition, deadline: float) -> bool:
    """Read the tables that were priced as files, for `tables_for`. False if one is damaged."""
    found = _unfinished_sets.pop(views, {})
    for pattern in patterns_of(views):
        if pattern not in _tables and is_worth_storing(pattern) and _stored_bytes(pattern):
            if (table := _read(pattern)) is None:
                _damaged.add(pattern)
                return False
            found[pattern] = _tables.setdefault(pattern, table)
            if time.monotonic() >= deadline:
                _unfinished_sets[views] = found
                raise OutOfTime
    _unfinished_sets[views] = found
    return True


def is_worth_storing(pattern: Pattern) -> bool:
    return _placements(pattern) >= _FEWEST_STORED


def table_bytes(pattern: Pattern) -> int:
    return 8 * ranking_for(pattern).table_words


def ranking_for(pattern: Pattern) -> Ranking:
    try:
        return _ranking(pattern.rows, pattern.columns, pattern.tiles)
    except Halt:
        raise MemoryError("there is no room for a pattern database") from None


@lru_cache(maxsize=8)
def _ranking(rows: int, columns: int, tiles: int) -> Ranking:
    return Ranking(rows, columns, tiles, Monitor())


def _placements(pattern: Pattern) -> int:
    return math.perm(pattern.rows * pattern.columns, pattern.tiles)


def table_for(pattern: Pattern, options: Options, deadline: float = math.inf) -> PatternDatabase:
    with locked_by(deadline, pattern):
        table = _tables.get(pattern)
        if table is None:
            if is_worth_storing(pattern):
                table = stored_table(pattern, options, deadline=deadline)
            else:
                alone = options._replace(workers=1)
                table = PatternDatabase(ranking_for(pattern), _build(pattern, alone, deadline))
            _tables[pattern] = table
        return table


def stored_table(
    pattern: Pattern, options: Options, must_store: bool = False, deadline: float = math.inf
) -> PatternDatabase:
    """Read a table from the cache, or build it and put it there if the disk allows."""
    if table := _read(pattern):
        return table
    patience = 10 + 10 * _placements(pattern) * _SECONDS_PER_PLACEMENT
    with cache.turn_to_build(pattern, min(patience, max(deadline - time.monotonic(), 0))):
        if table := _read(pattern):
            return table
        words = _build(pattern, options, deadline)
        with suppress(*() if must_store else (OSError,)):
            cache.save(pattern, words)
            _damaged.discard(pattern)
    return PatternDatabase(ranking_for(pattern), words)


def _read(pattern: Pattern) -> PatternDatabase | None:
    ranking, file = ranking_for(pattern), cache.load(pattern)
    if file is None or len(file.words) != ranking.table_words:
        return None
    _damaged.discard(pattern)
    _unfinished_builds.pop(pattern, None)
    return PatternDatabase(ranking, file.words)


def _build(pattern: Pattern, options: Options, deadline: float = math.inf) -> cache.Words:
    build = _unfinished_builds.pop(pattern, None) or _Build(pattern)
    ranking, title = ranking_for(pattern), f"building a table of {pattern.tiles} tiles"
    threads = min(worker_count(options), len(build.begins))
    work = partial(build.advance, deadline)
    with Progress(options.progress, title, ranking.count * ranking.orders, "entries") as progress:
        while True:
            run_on_threads(work, threads, lambda: progress.reach(sum(build.grown)))
            if not build.waiting and not build.begin_layer():
                return build.builder.table
            if time.monotonic() >= deadline:
                _unfinished_builds[pattern] = build
                raise OutOfTime


class _Build:
    """A table under way. Each layer is a list of tasks, and work may pause between any two."""

    def __init__(self, pattern: Pattern) -> None:
        ranking = ranking_for(pattern)
        self.builder = Builder(ranking, pattern.homes, pattern.region)
        self.begins = range(
            0, ranking.count, max(1, _WORDS_PER_TASK * ranking.count // ranking.table_words)
        )
        self.waiting = list(self.begins[::-1])
        self.grown: list[int] = []
        self._distance = 1

    def advance(self, deadline: float, check: Callable[..., object]) -> None:
        """Does at least one task, so that even the shortest timeouts add up to a table."""
        for begin in popped(self.waiting):
            check()
            self.grown.append(self.builder.advance(self._distance, begin, begin + self.begins.step))
            if time.monotonic() >= deadline:
                return

    def begin_layer(self) -> bool:
        """False if the last one found nothing, so that the table is full."""
        self._distance += 1
        self.waiting = list(self.begins[::-1])
        return any(self.grown[-len(self.begins) :])

"""Gets pattern databases from wherever is cheapest: this process, the cache, or the builder."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import count
from weakref import WeakValueDictionary

from fastsearch._core.puzzles import cache
from fastsearch._core.puzzles.builder import Builder
from fastsearch._core.puzzles.partitions import Partition, Pattern, patterns_of
from fastsearch._core.puzzles.patterns import Patterns
from fastsearch._core.puzzles.zones import Zones
from fastsearch._core.threads import popped, run_on_threads, worker_count
from fastsearch._core.watch import Halt, Watch
from fastsearch.locks import lock_for
from fastsearch.options import Options
from fastsearch.progress import Progress
from fastsearch.resources import usable_memory

LARGEST_UNASKED = 10**9
"""Bytes. Only `fastsearch cache build` makes a larger set of tables."""

# Rough times on one core. Only their ratios to the time of a search matter.
_SECONDS_PER_PLACEMENT = 12e-9
_SECONDS_PER_SET = 1e-7  # of cells, to number the zones
_SECONDS_PER_BYTE_READ = 5e-10

_FEWEST_STORED = 3_000_000  # placements; a smaller table takes less time to build than to store
_WORDS_PER_TASK = 1 << 16


@dataclass(eq=False)
class Table:
    zones: Zones
    words: cache.Words
    file: cache.Mapped | None = None

    def is_intact(self) -> bool:
        return self.file is None or self.file.is_intact()


_tables: WeakValueDictionary[Pattern, Table] = WeakValueDictionary()
_damaged: set[Pattern] = set()  # their files are there, but count as missing


class TableSet:
    """The tables of one partition. Raises MemoryError if there is no room for them."""

    def __init__(self, views: Partition, options: Options) -> None:
        self._tables = {pattern: table_for(pattern, options) for pattern in patterns_of(views)}
        self.patterns = Patterns(views, self._tables)

    def is_intact(self) -> bool:
        return all(map(Table.is_intact, self._tables.values()))


def may_get(views: Partition) -> bool:
    """Whether `auto` may have these tables: they, and building them, take a share of the memory."""
    share, patterns = usable_memory() // 4, patterns_of(views)
    limit = share if all(map(_is_at_hand, patterns)) else min(share, LARGEST_UNASKED)
    if sum(map(_placements, patterns)) // 8 > limit:  # spares numbering the zones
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


def read_stored(views: Partition) -> list[Table] | None:
    """The tables that were priced as files to read, or None if one turns out to be damaged."""
    found = []
    for pattern in patterns_of(views):
        if pattern not in _tables and is_worth_storing(pattern) and _stored_bytes(pattern):
            if (table := _read(pattern)) is None:
                _damaged.add(pattern)
                return None
            found.append(_tables.setdefault(pattern, table))
    return found


def is_worth_storing(pattern: Pattern) -> bool:
    return _placements(pattern) >= _FEWEST_STORED


def table_bytes(pattern: Pattern) -> int:
    return 8 * zones_for(pattern).table_words


def zones_for(pattern: Pattern) -> Zones:
    try:
        return _zones(pattern.rows, pattern.columns, pattern.tiles)
    except Halt:
        raise MemoryError("there is no room for a pattern database") from None


@lru_cache(maxsize=8)
def _zones(rows: int, columns: int, tiles: int) -> Zones:
    return Zones(rows, columns, tiles, Watch())


def _placements(pattern: Pattern) -> int:
    return math.perm(pattern.rows * pattern.columns, pattern.tiles)


def table_for(pattern: Pattern, options: Options) -> Table:
    with lock_for(pattern):
        table = _tables.get(pattern)
        if table is None or not table.is_intact():
            if is_worth_storing(pattern):
                table = stored_table(pattern, options)
            else:
                table = Table(zones_for(pattern), _build(pattern, options._replace(workers=1)))
            _tables[pattern] = table
        return table


def stored_table(pattern: Pattern, options: Options, must_store: bool = False) -> Table:
    """Read a table from the cache, or build it and put it there if the disk allows."""
    zones = zones_for(pattern)
    if table := _read(pattern):
        return table
    with cache.turn_to_build(pattern, 10 + 10 * _placements(pattern) * _SECONDS_PER_PLACEMENT):
        if table := _read(pattern):
            return table
        words = _build(pattern, options)
        with suppress(*() if must_store else (OSError,)):
            cache.save(pattern, words)
    # Mapped, the memory is shared with other processes.
    return _read(pattern) or Table(zones, words)


def _read(pattern: Pattern) -> Table | None:
    zones, file = zones_for(pattern), cache.load(pattern)
    if file is None or len(file.words) != zones.table_words:
        return None
    _damaged.discard(pattern)
    return Table(zones, file.words, file)


def _build(pattern: Pattern, options: Options) -> cache.Words:
    zones = zones_for(pattern)
    builder = Builder(zones, pattern.homes, pattern.region)
    size = max(1, _WORDS_PER_TASK * zones.count // zones.table_words)
    begins = range(0, zones.count, size)
    threads = min(worker_count(options), len(begins))
    grown: list[int] = []

    def advance(distance: int, waiting: list[int], check: Callable[..., object]) -> None:
        for begin in popped(waiting):
            check()
            grown.append(builder.advance(distance, begin, begin + size))

    title = f"building a table of {pattern.tiles} tiles"
    with Progress(options.progress, title, zones.count * zones.orders, "entries") as progress:
        for distance in count(1):
            before = len(grown)
            work = partial(advance, distance, list(begins[::-1]))
            run_on_threads(work, threads, lambda: progress.reach(sum(grown)))
            if not any(grown[before:]):
                break
    return builder.table

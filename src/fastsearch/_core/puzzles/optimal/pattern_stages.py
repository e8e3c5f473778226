"""The sets of pattern databases that `auto` may earn, and `fastsearch cache build` may store."""

import math
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.policy import Make
from fastsearch._core.monitor import Monitor
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.pattern_search import PatternSearch
from fastsearch._core.puzzles.optimal.stages import SECONDS_PER_RUN
from fastsearch._core.puzzles.patterns import cache, partitions, store
from fastsearch._core.puzzles.patterns.expander import Expander
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options
from fastsearch._runtime.cache import size_text
from fastsearch._runtime.resources import usable_memory


class PatternStage(NamedTuple):
    layout: Layout
    blank: int  # its cell in the goal
    tiles: int  # in the largest group
    effort: int  # of the automaton

    @property
    def views(self) -> partitions.Partition:
        return partitions.partition(self.layout.rows, self.layout.columns, self.blank, self.tiles)

    def seconds_to_get(self) -> float:
        return self.effort * SECONDS_PER_RUN + store.seconds_to_get(self.views)

    def fits(self) -> bool:
        if partitions.is_outdone(self.layout.rows, self.layout.columns, self.tiles):
            return False
        return store.may_get(self.views)

    def build(self, options: Options, deadline: float = math.inf) -> Make | None:
        if (_kept_alive := store.read_stored(self.views)) is None:
            return None
        patterns = store.TableSet(self.views, options, deadline).patterns
        expander = Expander(patterns, Automaton(self.layout, self.effort, Monitor()))
        return partial(PatternSearch, expander=expander)


def pattern_stages(layout: Layout, blank: int) -> Iterator[PatternStage]:
    for tiles in range(4 + (layout.cells <= 16), 9):
        # An automaton is worth a small share of the time that its tables take.
        effort = math.perm(layout.cells, tiles) // 50
        yield PatternStage(layout, blank, tiles, min(max(effort, 30_000), 1_000_000))


def store_tables(layout: Layout, blank: int, tiles: int | None, options: Options) -> Iterator[Path]:
    """Put a set of tables in the cache, by default the strongest that `auto` would build."""
    views = _chosen(layout, blank, tiles).views
    if (needed := store.peak_bytes(views)) > usable_memory():
        raise ValueError(
            f"these tables take {size_text(needed)} of memory to build, and there is only "
            f"{size_text(usable_memory())}; try fewer --tiles"
        )
    for pattern in filter(store.is_worth_storing, partitions.patterns_of(views)):
        store.stored_table(pattern, options, must_store=True)
        if path := cache.path_of(pattern):
            yield path


def _chosen(layout: Layout, blank: int, tiles: int | None) -> PatternStage:
    rows, columns = layout.rows, layout.columns
    if layout.cells > MAX_PATTERN_CELLS or min(rows, columns) == 1:
        raise ValueError(
            f"a {rows}x{columns} board has no tables: they are for two rows and columns or more, "
            f"and up to {MAX_PATTERN_CELLS} cells"
        )
    most = partitions.largest_group(layout.cells)
    stages = {size: PatternStage(layout, blank, size, 0) for size in range(min(4, most), most + 1)}
    if tiles is None:
        return next(filter(PatternStage.fits, reversed(stages.values())), stages[min(stages)])
    if tiles not in stages:
        raise ValueError(f"--tiles must be from {min(stages)} to {most}, not {tiles}")
    if partitions.is_outdone(rows, columns, tiles):
        raise ValueError(
            f"on a {rows}x{columns} board, groups of {tiles} tiles search more slowly than groups "
            f"of {tiles - 1}, so nothing would use them; leave out --tiles"
        )
    return stages[tiles]

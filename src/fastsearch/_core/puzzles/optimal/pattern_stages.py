"""The sets of pattern databases that `auto` may earn, and `fastsearch cache build` may store."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.policy import Make
from fastsearch._core.monitor import Monitor
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.choosing_search import ChoosingSearch
from fastsearch._core.puzzles.optimal.pattern_search import PatternSearch
from fastsearch._core.puzzles.optimal.stages import SECONDS_PER_RUN
from fastsearch._core.puzzles.patterns import cache, partitions, store
from fastsearch._core.puzzles.patterns.collection import collection
from fastsearch._core.puzzles.patterns.expander import Expander
from fastsearch._core.puzzles.patterns.lookup import Patterns
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options
from fastsearch._runtime.cache import size_text
from fastsearch._runtime.resources import usable_memory

_Tables = dict[partitions.Pattern, store.PatternDatabase]

_LARGEST_PLAIN = 16  # cells; up to here the largest tables fit, and no collection is needed
_COLLECTION_BYTES = 700_000_000
_MOST_TABLES = 28
_ENTRIES_PER_PLACEMENT = 2.2  # at most, since the blank may be in one of several regions
_UNLISTED_SECONDS = 2.0  # the price of a collection until its tables have been listed


@dataclass(eq=False)
class PatternStage:
    """The tables of one partition, and of its mirror image or a second one."""

    layout: Layout
    blank: int  # its cell in the goal
    tiles: int  # in the largest group

    @property
    def views(self) -> partitions.Partition:
        return partitions.partition(self.layout.rows, self.layout.columns, self.blank, self.tiles)

    @property
    def effort(self) -> int:
        """Of the automaton, which is worth a small share of the time that the tables take."""
        return min(max(math.perm(self.layout.cells, self.tiles) // 50, 30_000), 1_000_000)

    def seconds_to_get(self) -> float:
        return self.effort * SECONDS_PER_RUN + store.seconds_to_get(self.views)

    def fits(self) -> bool:
        return store.may_get(self.views)

    def build(self, options: Options, deadline: float = math.inf) -> Make | None:
        if not store.read_stored(self.views, deadline):
            return None
        tables = store.tables_for(self.views, options, deadline)
        return self._searches(tables, _automaton(self.layout, self.effort))

    def _searches(self, tables: _Tables, automaton: Automaton) -> Make:
        return partial(PatternSearch, expander=Expander(Patterns(self.views, tables), automaton))


@dataclass(eq=False)
class CollectionStage(PatternStage):
    """Up to so many tables, from whose views each board picks its own."""

    tables: int
    is_priced: bool = False  # even listing the tables takes time, which must first be earned

    @property
    def views(self) -> partitions.Partition:
        shape = self.layout.rows, self.layout.columns
        return collection(*shape, self.blank, self.tiles, self.tables)

    def seconds_to_get(self) -> float:
        # It saves about half of the time, so it takes twice the work to repay.
        return 2 * super().seconds_to_get() if self.is_priced else _UNLISTED_SECONDS

    def fits(self) -> bool:
        self.is_priced = True
        return super().fits()

    def _searches(self, tables: _Tables, automaton: Automaton) -> Make:
        return partial(ChoosingSearch, views=self.views, tables=tables, automaton=automaton)


@lru_cache(maxsize=1)
def _automaton(layout: Layout, effort: int) -> Automaton:
    return Automaton(layout, effort, Monitor())


def pattern_stages(layout: Layout, blank: int) -> list[PatternStage]:
    """From the weakest to the strongest."""
    plain = {tiles: PatternStage(layout, blank, tiles) for tiles in range(4, 9)}
    if layout.cells <= _LARGEST_PLAIN:
        return list(plain.values())[1:]
    sevens = int(_COLLECTION_BYTES / (math.perm(layout.cells, 7) * _ENTRIES_PER_PLACEMENT / 8))
    sixes = [CollectionStage(layout, blank, 6, tables) for tables in (10, _MOST_TABLES)]
    # One partition into groups of 7 is no stage: two into groups of 6 are mostly faster.
    stages = [plain[4], plain[5], plain[6], *sixes, plain[8]]
    if sevens >= 3:
        stages.insert(len(stages) - (layout.cells > 20), CollectionStage(layout, blank, 7, sevens))
    return stages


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
    least = min(4, most)
    if tiles is None:
        stages = [stage for stage in pattern_stages(layout, blank) if stage.tiles <= most]
        return next(filter(PatternStage.fits, reversed(stages)), PatternStage(layout, blank, least))
    if not least <= tiles <= most:
        raise ValueError(f"--tiles must be from {least} to {most}, not {tiles}")
    if tiles == 7 and layout.cells > _LARGEST_PLAIN:  # the strongest collection
        return [stage for stage in pattern_stages(layout, blank) if stage.tiles <= 7][-1]
    return PatternStage(layout, blank, tiles)

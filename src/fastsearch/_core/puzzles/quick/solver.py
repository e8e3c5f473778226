"""The plan for `quick`: which lines to place first, and the beam for the core that is left.

Its tables are small enough to build on the spot, so its answers owe nothing to the cache.
"""

from functools import lru_cache, partial

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.monitor import Monitor
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.stages import ConflictStage
from fastsearch._core.puzzles.patterns.expander import Expander
from fastsearch._core.puzzles.patterns.partitions import largest_group, partition
from fastsearch._core.puzzles.patterns.store import TableSet
from fastsearch._core.puzzles.quick.pattern_beam import PatternBeam
from fastsearch._core.puzzles.quick.quick_search import QuickSearch
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options

_LONGEST_SIDE = 6  # of the core: in a long corridor, a beam loses its way
_GROUP = 4
_AUTOMATON_EFFORT = 30_000


def quick_pool(layout: Layout, goal: bytes) -> Pool:
    columns = layout.columns
    blank_row, blank_column = divmod(goal.index(0), columns)
    downs, acrosses = list(range(layout.rows)), list(range(columns))
    lines = bytearray()
    while _is_too_large(len(downs), len(acrosses)):
        if len(downs) >= len(acrosses):
            row = _pop_far_end(downs, blank_row)
            line = [row * columns + across for across in acrosses]
        else:
            column = _pop_far_end(acrosses, blank_column)
            line = [down * columns + column for down in downs]
        lines += bytes([len(line), *line])
    core = bytes(down * columns + across for down in downs for across in acrosses)
    make_beam = partial(_beam, len(downs), len(acrosses), bytes(goal[cell] for cell in core))
    exact = partial(ConflictStage(layout).build(), layout, WorkCounter())
    return Pool(lambda: QuickSearch(exact(), bytes(lines), core, make_beam))


def _is_too_large(rows: int, columns: int) -> bool:
    if min(rows, columns) == 1:
        return False  # the exact search goes straight to the goal
    return rows * columns > MAX_PATTERN_CELLS or max(rows, columns) > _LONGEST_SIDE


def _pop_far_end(places: list[int], blank: int) -> int:
    return places.pop(0 if blank - places[0] >= places[-1] - blank else -1)


def _beam(rows: int, columns: int, goal: bytes) -> PatternBeam:
    layout, expander = _expander(rows, columns, goal)
    return PatternBeam(layout, expander, width=layout.cells**3 // 12)


@lru_cache(maxsize=8)
def _expander(rows: int, columns: int, goal: bytes) -> tuple[Layout, Expander]:
    layout = Layout(rows, columns, goal)
    views = partition(rows, columns, goal.index(0), min(_GROUP, largest_group(layout.cells)))
    patterns = TableSet(views, Options(max_memory=0, progress=False)).patterns
    return layout, Expander(patterns, Automaton(layout, _AUTOMATON_EFFORT, Monitor()))

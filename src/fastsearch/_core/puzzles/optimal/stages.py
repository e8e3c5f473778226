"""The ever stronger heuristics that `auto` may earn on a sliding puzzle, and what each costs."""

import math
from functools import lru_cache, partial
from typing import NamedTuple

from fastsearch._core.domains.kernel_tiles import KernelTiles
from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.policy import Make, Stage, TablePolicy
from fastsearch._core.idastar.solver import RestartingSolver
from fastsearch._core.monitor import Monitor
from fastsearch._core.puzzles.optimal.automaton import Automaton
from fastsearch._core.puzzles.optimal.conflict_search import ConflictSearch
from fastsearch._model.engine import MAX_PATTERN_CELLS
from fastsearch._model.options import Options

ADVICE = "try timeout or quick"
SECONDS_PER_RUN = 8e-8  # of moves, that an automaton looks at

_SECONDS_PER_NODE = 1.5e-8


class ConflictStage(NamedTuple):
    """Linear conflict, with an automaton that prunes duplicate paths."""

    layout: Layout
    effort: int = 0  # of the automaton

    def seconds_to_get(self) -> float:
        return self.effort * SECONDS_PER_RUN

    def fits(self) -> bool:
        return True

    def build(self, options: Options | None = None, deadline: float = math.inf) -> Make:
        return partial(ConflictSearch, automaton=Automaton(self.layout, self.effort, Monitor()))


def _stages(layout: Layout, blank: int) -> list[Stage]:
    if min(layout.rows, layout.columns) == 1:
        return []  # Manhattan distance is exact there
    if layout.cells > MAX_PATTERN_CELLS:
        return [ConflictStage(layout, 400_000), ConflictStage(layout, 3_000_000)]
    from fastsearch._core.puzzles.optimal.pattern_stages import pattern_stages

    return [*pattern_stages(layout, blank)]


@lru_cache(maxsize=8)
def policy_for(rows: int, columns: int, blank: int) -> TablePolicy:
    """Goals that differ only by the names of their tiles share one."""
    tiles = bytes(range(1, rows * columns))
    layout = Layout(rows, columns, tiles[:blank] + b"\0" + tiles[blank:])
    first = ConflictStage(layout).build()
    return TablePolicy(first, partial(_stages, layout, blank), _SECONDS_PER_NODE)


def optimal_solver(layout: Layout, goal: bytes) -> RestartingSolver:
    return RestartingSolver(
        layout,
        policy_for(layout.rows, layout.columns, goal.index(0)),
        ADVICE,
        lambda boards: KernelTiles(layout, "linear-conflict").measure_all(boards),
    )

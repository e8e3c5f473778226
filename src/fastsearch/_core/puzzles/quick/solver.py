"""Sets `quick` up for one shape and goal. It reads and writes no cache."""

from collections.abc import Callable, Sequence

from fastsearch._core.domains.layout import Layout
from fastsearch._core.idastar.search import WorkCounter
from fastsearch._core.pool import Pool, Tick
from fastsearch._core.puzzles.optimal.stages import ConflictStage
from fastsearch._core.puzzles.quick.beam import Beam
from fastsearch._core.puzzles.quick.features import Geometry
from fastsearch._core.puzzles.quick.quick_search import ONE_THREAD, QuickSearch
from fastsearch._core.puzzles.quick.score import Score
from fastsearch._core.puzzles.quick.tables import score_tables
from fastsearch._core.puzzles.quick.weights import WEIGHTS
from fastsearch._model.engine import Boards, Outcome, Outcomes, Routes
from fastsearch._model.options import Options


class QuickPool(Pool):
    """Fills in the width. Threads share a lone board's beam, and otherwise take a board each."""

    def __init__(self, make: Callable[[], QuickSearch], width: int) -> None:
        super().__init__(make, advice="a smaller width is faster")
        self._width = width

    def solve(self, start: bytes | int, goals: Sequence[int], options: Options) -> Outcome:
        return super().solve(start, goals, options._replace(width=options.width or self._width))

    def solve_batch(
        self, queries: Boards | Routes, options: Options, on_tick: Tick = lambda _: None
    ) -> Outcomes:
        method = ONE_THREAD if len(queries) > 1 else ""
        options = options._replace(width=options.width or self._width, method=method)
        return super().solve_batch(queries, options, on_tick)


def quick_pool(layout: Layout, goal: bytes) -> Pool:
    blank = goal.index(0)
    geometry = Geometry(layout.rows, layout.columns, blank)
    score = Score(layout, score_tables(geometry, WEIGHTS))
    exact, lines = ConflictStage(layout).build(), outer_lines(layout, blank)
    return QuickPool(
        lambda: QuickSearch(exact(layout, WorkCounter()), Beam(score), lines), default_width(layout)
    )


def default_width(layout: Layout) -> int:
    """Wide enough to be all but exact on small boards, and narrower as solutions grow long."""
    cells = layout.cells
    moves = cells * (layout.rows + layout.columns) // 2  # roughly
    if cells <= 12 and min(layout.rows, layout.columns) == 2:
        return 2000  # the score is at its weakest between two walls
    if cells <= 25:
        return max(2 * cells**2, 500)
    return min(max(150_000 // moves, 250), 1_000_000 // moves)


def outer_lines(layout: Layout, blank: int) -> bytes:
    """Peels the board down to the blank's home, a shortest edge at a time."""
    columns = layout.columns
    blank_row, blank_column = divmod(blank, columns)
    downs, acrosses = list(range(layout.rows)), list(range(columns))
    lines = bytearray()
    while len(downs) * len(acrosses) > 1:
        if len(downs) >= len(acrosses):
            row = _pop_far_end(downs, blank_row)
            line = [row * columns + across for across in acrosses]
        else:
            column = _pop_far_end(acrosses, blank_column)
            line = [down * columns + column for down in downs]
        lines += bytes([len(line), *line])
    return bytes(lines)


def _pop_far_end(places: list[int], blank: int) -> int:
    return places.pop(0 if blank - places[0] >= places[-1] - blank else -1)

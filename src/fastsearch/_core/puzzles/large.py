"""`auto` past 10 cells. A search that stops for better tables, or for more threads, starts again.

It finds the same moves either way.
"""

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from fastsearch._core.domains.layout import Layout
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.ladder import Footing, ladder_for
from fastsearch._core.puzzles.shortest import Shortest, Team
from fastsearch._core.threads import run_on_threads, worker_count
from fastsearch.engine import Boards, Ending, Outcome, Outcomes
from fastsearch.options import Options
from fastsearch.outcomes import filled_in, gather
from fastsearch.progress import Progress

ADVICE = "try timeout or quick"

_PUT_OFF = Ending.MAX_EXPANSIONS  # the user cannot set that limit on `auto`
_EXPANSIONS_ALONE = 50_000  # before one board is worth starting threads for
_FEWEST_SHARED_OUT = 16  # boards; with fewer, the hardest would keep the other threads waiting


class LargeBoards:
    def __init__(self, layout: Layout, goal: bytes) -> None:
        self._layout = layout
        self._ladder = ladder_for(layout.rows, layout.columns, goal.index(0))
        self._current: tuple[Footing, Pool] | None = None

    def _prepare(self) -> tuple[Footing, Pool]:
        footing, current = self._ladder.footing(), self._current
        if current is None or current[0] is not footing:
            pool = Pool(partial(footing.make, self._layout), advice=ADVICE)
            self._current = current = footing, pool
        return current

    def solve(self, board: bytes, options: Options) -> Outcome:
        expanded = generated = 0
        attempt, threads = options._replace(max_expansions=_EXPANSIONS_ALONE), 1
        while True:
            _, pool = self._prepare()
            began = time.monotonic()
            if threads == 1:
                outcome = pool.solve(board, (0,), attempt)
            else:
                outcome = _solve_together(pool, board, attempt, threads)
            if outcome.ending != _PUT_OFF and not generated:
                return outcome
            expanded += outcome.expanded
            generated += outcome.generated
            if outcome.ending != _PUT_OFF:
                return outcome._replace(expanded=expanded, generated=generated)
            timeout = max(attempt.timeout - (time.monotonic() - began), 0)
            attempt, threads = options._replace(timeout=timeout), worker_count(options)
            self._ladder.climb_if_due(options)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        threads = worker_count(options)
        if threads > 1 and len(boards) < max(threads, _FEWEST_SHARED_OUT):
            return self._solve_in_turn(boards, options)
        footing, pool = self._prepare()
        footing.meter.waiting = len(boards)
        try:
            outcomes = pool.solve_batch(boards, options)
            if len(rows := np.flatnonzero(outcomes.ending == _PUT_OFF)):
                self._ladder.climb_if_due(options)  # while the forecast counts the boards left
        finally:
            footing.meter.waiting = 0
        if not len(rows):
            return outcomes
        return filled_in(outcomes, rows, self.solve_batch(boards[rows], options))

    def _solve_in_turn(self, boards: Boards, options: Options) -> Outcomes:
        outcomes = [self.solve(board.tobytes(), options) for board in boards]
        return gather(outcomes, np.uint8, options.paths)


def _solve_together(pool: Pool, board: bytes, options: Options, threads: int) -> Outcome:
    team, members = Team(), []
    ends: list[tuple[int, Outcome]] = []
    share = options._replace(max_memory=options.max_memory // threads)

    def work(check: Callable[..., object]) -> None:
        searcher = pool.borrow(share)
        assert isinstance(searcher, Shortest)
        searcher.team, searcher.watch.on_tick = team, check
        members.append(searcher.watch)
        outcome = searcher.solve(board)
        ends.append((searcher.ticket, outcome))
        pool.give_back(searcher)

    def report() -> None:
        bound = max((watch.bound for watch in members), default=0)
        progress.reach(sum(watch.work for watch in members), f"bound {bound:g}; {ADVICE}")

    with Progress(options.progress, "searching", None, "nodes") as progress:
        run_on_threads(work, threads, report)
    _, first = min(ends, key=lambda end: end[0])
    return first._replace(
        expanded=sum(outcome.expanded for _, outcome in ends),
        generated=sum(outcome.generated for _, outcome in ends),
    )

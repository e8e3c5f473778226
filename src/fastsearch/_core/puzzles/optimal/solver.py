"""`auto` past 10 cells. A search that stops for better tables, or for more threads, starts again.

It finds the same moves either way.
"""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.kernel_tiles import KernelTiles
from fastsearch._core.domains.layout import Layout
from fastsearch._core.pool import Pool
from fastsearch._core.puzzles.optimal.hard_rows import RowClock
from fastsearch._core.puzzles.optimal.ladder import Footing, ladder_for
from fastsearch._core.puzzles.optimal.shortest import Shortest, Team
from fastsearch._core.threads import run_on_threads, worker_count
from fastsearch._model.engine import Boards, Ending, Outcome, Outcomes
from fastsearch._model.options import Options
from fastsearch._model.outcomes import UNFINISHED, filled_in, gather, rows_put_off
from fastsearch._model.patience import Patience
from fastsearch._runtime.interrupts import holding_interrupt, is_interrupted
from fastsearch._runtime.progress import Progress

ADVICE = "try timeout or quick"

_PUT_OFF = Ending.MAX_EXPANSIONS  # the user cannot set that limit on `auto`
_EXPANSIONS_ALONE = 50_000  # before one board is worth starting threads for
_FEWEST_SHARED_OUT = 16  # boards; with fewer, the hardest would keep the other threads waiting
_TABLES_AT_HAND = "tables at hand"  # a method: the search does not stop for better ones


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

    def solve(self, board: bytes, options: Options, in_batch: bool = False) -> Outcome:
        """Tables get at most half of the time that is left, but in a batch their time is free."""
        deadline = time.monotonic() + options.timeout
        expanded = generated = 0
        attempt, threads = options._replace(max_expansions=_EXPANSIONS_ALONE), 1
        while True:
            _, pool = self._prepare()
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
            now = time.monotonic()
            has_climbed = self._ladder.climb_if_due(
                options, math.inf if in_batch else (now + deadline) / 2
            )
            timeout = max(deadline - (now if in_batch else time.monotonic()), 0)
            deadline = time.monotonic() + timeout
            attempt = options._replace(
                timeout=timeout, method="" if has_climbed else _TABLES_AT_HAND
            )
            threads = worker_count(options)

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        patience = Patience(options, boards)
        outcomes = self._share_out(boards, np.arange(len(boards)), options, patience)
        if not len(rows := rows_put_off(outcomes)):
            return outcomes
        # These are the hard ones. Each has all the threads in turn, the likeliest to end first.
        later = [UNFINISHED] * len(rows)
        with holding_interrupt():
            estimates = KernelTiles(self._layout, "linear-conflict").measure_all(boards[rows])
            for place in np.argsort(estimates, kind="stable").tolist():
                row = rows.item(place)
                rest = options._replace(timeout=max(options.timeout - outcomes.cost.item(row), 0))
                with patience.watching(row):
                    later[place] = self.solve(boards[row].tobytes(), rest, in_batch=True)
        return filled_in(outcomes, rows, gather(later, np.uint8, options.paths))

    def _share_out(
        self, boards: Boards, rows: NDArray[np.intp], options: Options, patience: Patience
    ) -> Outcomes:
        """A thread to each board. One left unfinished has as its cost the timeout that it used."""
        threads = worker_count(options)
        footing, pool = self._prepare()
        if threads > 1 and len(boards) < max(threads, _FEWEST_SHARED_OUT):
            brief = options._replace(max_expansions=_EXPANSIONS_ALONE, workers=1)
            outcomes = pool.solve_batch(boards, brief)
            outcomes.ending[outcomes.ending == _PUT_OFF] = Ending.INTERRUPTED
            return outcomes
        footing.meter.waiting = len(boards)
        try:
            outcomes = pool.solve_batch(boards, options, RowClock(patience, rows).put_off_or_warn)
            stopped = np.flatnonzero(outcomes.ending == _PUT_OFF)
            outcomes.ending[stopped] = Ending.INTERRUPTED
            if len(stopped) and not is_interrupted():
                with holding_interrupt():
                    self._ladder.climb_if_due(options)  # while the forecast counts the boards left
        finally:
            footing.meter.waiting = 0
        again = stopped[outcomes.cost[stopped] == 0]
        if not len(again) or is_interrupted():
            return outcomes
        later = self._share_out(boards[again], rows[again], options, patience)
        return filled_in(outcomes, again, later)


def _solve_together(pool: Pool, board: bytes, options: Options, threads: int) -> Outcome:
    team, members = Team(), []
    ends: list[tuple[int, Outcome]] = []
    share = options._replace(max_memory=options.max_memory // threads)

    def work(check: Callable[..., object]) -> None:
        searcher = pool.borrow(share)
        assert isinstance(searcher, Shortest)
        searcher.team, searcher.monitor.on_tick = team, check
        members.append(searcher.monitor)
        outcome = searcher.solve(board)
        ends.append((searcher.ticket, outcome))
        pool.give_back(searcher)

    def report() -> None:
        bound = max((monitor.bound for monitor in members), default=0)
        progress.reach(sum(monitor.work for monitor in members), f"bound {bound:g}; {ADVICE}")

    with Progress(options.progress, "searching", None, "nodes") as progress:
        run_on_threads(work, threads, report)
    _, first = min(ends, key=lambda end: end[0])
    return first._replace(
        expanded=sum(outcome.expanded for _, outcome in ends),
        generated=sum(outcome.generated for _, outcome in ends),
    )

"""Runs IDA* under a policy. A search that stops for better tables or more threads starts again.

It finds the same moves either way.
"""

import math
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.idastar.hard_rows import RowClock
from fastsearch._core.idastar.policy import Current, Make, TablePolicy
from fastsearch._core.idastar.search import RESTART, IdaStar, Team, WorkCounter
from fastsearch._core.pool import Pool
from fastsearch._core.threads import run_on_threads, worker_count
from fastsearch._model.engine import Boards, Ending, Outcome, Outcomes
from fastsearch._model.options import Options
from fastsearch._model.outcomes import UNFINISHED, filled_in, gather, rows_put_off
from fastsearch._model.patience import Patience
from fastsearch._runtime.interrupts import holding_interrupt, is_interrupted
from fastsearch._runtime.progress import Progress

_EXPANSIONS_ALONE = 50_000  # before one board is worth starting threads for
_FEWEST_SHARED_OUT = 16  # boards; with fewer, the hardest would keep the other threads waiting


class RestartingSolver:
    """For one domain, from which the policy's searchers are made.

    Args:
        advice: What a progress bar tells someone who waits for a single search.
        hardness: A rough measure for each of some states, by which the hard ones are ordered.
    """

    def __init__(
        self,
        domain: object,
        policy: TablePolicy,
        advice: str,
        hardness: Callable[[Boards], NDArray[np.int64]],
        step_type: type = np.uint8,
    ) -> None:
        self._domain, self._policy = domain, policy
        self._advice, self._hardness, self._step_type = advice, hardness, step_type
        self._last: tuple[Current, Pool] | None = None

    def _current(self) -> tuple[Current, Pool]:
        current, last = self._policy.current, self._last
        if last is None or last[0] is not current:
            self._last = last = current, self._pool(*current)
        return last

    def _pool(self, make: Make, counter: WorkCounter) -> Pool:
        return Pool(
            partial(make, self._domain, counter), advice=self._advice, step_type=self._step_type
        )

    def solve(self, board: bytes, options: Options, in_batch: bool = False) -> Outcome:
        """Tables get at most half of the time that is left, but in a batch their time is free."""
        deadline = time.monotonic() + options.timeout
        expanded = generated = 0
        attempt, threads = options._replace(max_expansions=_EXPANSIONS_ALONE), 1
        _, pool = self._current()
        while True:
            if threads == 1:
                outcome = pool.solve(board, (0,), attempt)
            else:
                outcome = _solve_together(pool, board, attempt, threads, self._advice)
            # The user cannot set `max_expansions` on `auto`.
            is_over = outcome.ending not in (RESTART, Ending.MAX_EXPANSIONS)
            if is_over and not generated:
                return outcome
            expanded += outcome.expanded
            generated += outcome.generated
            if is_over:
                return outcome._replace(expanded=expanded, generated=generated)
            now = time.monotonic()
            is_ready = self._policy.upgrade_if_due(
                options, math.inf if in_batch else (now + deadline) / 2
            )
            timeout = max(deadline - (now if in_batch else time.monotonic()), 0)
            deadline = time.monotonic() + timeout
            if expanded < _EXPANSIONS_ALONE:
                attempt = attempt._replace(timeout=timeout)
            else:
                attempt, threads = options._replace(timeout=timeout), worker_count(options)
            current, pool = self._current()
            if not is_ready:  # a counter that never falls due lets the search go on
                pool = self._pool(current.make, WorkCounter())

    def solve_batch(self, boards: Boards, options: Options) -> Outcomes:
        patience = Patience(options, boards)
        outcomes = self._share_out(boards, np.arange(len(boards)), options, patience)
        if not len(rows := rows_put_off(outcomes)):
            return outcomes
        # These are the hard ones. Each has all the threads in turn, the likeliest to end first.
        later = [UNFINISHED] * len(rows)
        with holding_interrupt():
            for place in np.argsort(self._hardness(boards[rows]), kind="stable").tolist():
                row = rows.item(place)
                rest = options._replace(timeout=max(options.timeout - outcomes.cost.item(row), 0))
                with patience.watching(row):
                    later[place] = self.solve(boards[row].tobytes(), rest, in_batch=True)
        return filled_in(outcomes, rows, gather(later, self._step_type, options.paths))

    def _share_out(
        self, boards: Boards, rows: NDArray[np.intp], options: Options, patience: Patience
    ) -> Outcomes:
        """A thread to each board. One left unfinished has as its cost the timeout that it used."""
        threads = worker_count(options)
        (_, counter), pool = self._current()
        if threads > 1 and len(boards) < max(threads, _FEWEST_SHARED_OUT):
            brief = options._replace(max_expansions=_EXPANSIONS_ALONE, workers=1)
            outcomes = pool.solve_batch(boards, brief)
            is_stopped = (outcomes.ending == RESTART) | (
                outcomes.ending == Ending.MAX_EXPANSIONS.value
            )
            outcomes.ending[is_stopped] = Ending.INTERRUPTED
            return outcomes
        counter.waiting = len(boards)
        try:
            outcomes = pool.solve_batch(boards, options, RowClock(patience, rows).put_off_or_warn)
            stopped = np.flatnonzero(outcomes.ending == RESTART)
            outcomes.ending[stopped] = Ending.INTERRUPTED
            if len(stopped) and not is_interrupted():
                with holding_interrupt():
                    self._policy.upgrade_if_due(options)  # while the forecast counts the rest
        finally:
            counter.waiting = 0
        again = stopped[outcomes.cost[stopped] == 0]
        if not len(again) or is_interrupted():
            return outcomes
        later = self._share_out(boards[again], rows[again], options, patience)
        return filled_in(outcomes, again, later)


def _solve_together(
    pool: Pool, board: bytes, options: Options, threads: int, advice: str = ""
) -> Outcome:
    team, members = Team(), []
    ends: list[tuple[int, Outcome]] = []
    share = options._replace(max_memory=options.max_memory // threads)

    def work(check: Callable[..., object]) -> None:
        searcher = pool.borrow(share)
        assert isinstance(searcher, IdaStar)
        searcher.team, searcher.monitor.on_tick = team, check
        members.append(searcher.monitor)
        outcome = searcher.solve(board)
        ends.append((searcher.ticket, outcome))
        pool.give_back(searcher)

    def report() -> None:
        bound = max((monitor.bound for monitor in members), default=0)
        progress.reach(sum(monitor.work for monitor in members), f"bound {bound:g}; {advice}")

    with Progress(options.progress, "searching", None, "nodes") as progress:
        run_on_threads(work, threads, report)
    _, first = min(ends, key=lambda end: end[0])
    return first._replace(
        expanded=sum(outcome.expanded for _, outcome in ends),
        generated=sum(outcome.generated for _, outcome in ends),
    )

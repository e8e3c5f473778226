"""Times the rows of a batch of boards from the ticks of its searchers, which costs them nothing."""

import time

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.monitor import Halt, Monitor
from fastsearch._core.pool import Pool
from fastsearch._model.engine import Boards, Ending, Outcomes
from fastsearch._model.options import Options
from fastsearch._model.outcomes import filled_in, rows_put_off
from fastsearch._model.patience import Patience


class RowClock:
    """For one pass over some boards. `rows` gives their places in the user's batch."""

    def __init__(self, patience: Patience, rows: range | NDArray[np.intp]) -> None:
        self._patience = patience
        self._rows = rows
        self._running: dict[Monitor, tuple[int, float]] = {}  # the row, and when it was first seen

    def put_off_or_warn(self, monitor: Monitor) -> None:
        if self.warn(monitor) > self._patience.seconds:
            del self._running[monitor]
            self._patience.note_put_off()
            raise Halt(Ending.INTERRUPTED)

    def warn(self, monitor: Monitor) -> float:
        """Returns the seconds for which this searcher has been at its row."""
        now = time.monotonic()
        row, since = self._running.setdefault(monitor, (monitor.row, now))
        if row != monitor.row:
            self._patience.note_finished(now - since)
            self._running[monitor] = monitor.row, now
            return 0
        self._patience.warn_if_slow(range(self._rows[row], self._rows[row] + 1), now - since)
        return now - since


def solve_hard_rows_last(pool: Pool, boards: Boards, options: Options) -> Outcomes:
    patience = Patience(options, boards)
    clock = RowClock(patience, range(len(boards)))
    outcomes = pool.solve_batch(boards, options, clock.put_off_or_warn)
    if not len(rows := rows_put_off(outcomes)):
        return outcomes
    # A named algorithm's counts are those of one run.
    outcomes.expanded[rows] = outcomes.generated[rows] = 0
    rest = options._replace(timeout=max(options.timeout - outcomes.cost[rows].max(), 0))
    later = pool.solve_batch(boards[rows], rest, RowClock(patience, rows).warn)
    return filled_in(outcomes, rows, later)

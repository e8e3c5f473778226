"""Keeps a hard row from holding up a batch: when to put it off, and when to name it."""

import _thread
import math
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

import numpy as np

from fastsearch._model.algorithms import TRAITS
from fastsearch._model.options import Options
from fastsearch._runtime.interrupts import is_users_batch
from fastsearch._runtime.pickling import public_in

PUT_OFF_SECONDS = 1.0
WARNING_SECONDS = 4.0

_OUTLIER = 10  # times as long as the rows that have finished
_SHARE_OF_TIMEOUT = 0.05  # the most that a row may lose by being put off


@public_in("fastsearch")
class SlowRowWarning(RuntimeWarning):
    """A search of a batch is taking long. `rows` is the range of rows that it is in.

    To silence it:

    >>> import warnings
    >>> warnings.simplefilter("ignore", fs.SlowRowWarning)
    """

    rows: range


class Patience:
    """For one batch. A row that is put off starts again, once the others have had their turn."""

    def __init__(self, options: Options, queries: object = None, on_boards: bool = False) -> None:
        self._is_on = is_users_batch()
        # A search that keeps an incumbent would lose it by starting again.
        self._timeout = 0 if TRAITS[options.algorithm].keeps_incumbent else options.timeout
        self._on_boards = on_boards or isinstance(queries, np.ndarray)
        self._put_off = self._finished = 0
        self._finished_seconds = 0.0
        warns = self._is_on and options.timeout == math.inf
        self._warning_seconds = WARNING_SECONDS if warns else math.inf

    @property
    def seconds(self) -> float:
        """How long a row may run. It grows if all are slow, so that little work is done twice."""
        usual = self._finished_seconds / max(self._finished, 1)
        least = PUT_OFF_SECONDS * 2 ** min(self._put_off / (2 + self._finished), 64)
        seconds: float = max(least, _OUTLIER * usual)
        return seconds if self._is_on and seconds <= _SHARE_OF_TIMEOUT * self._timeout else math.inf

    def note_finished(self, seconds: float) -> None:
        self._finished += 1
        self._finished_seconds += seconds

    def note_put_off(self) -> None:
        self._put_off += 1

    def warn_if_slow(self, rows: range, seconds: float) -> None:
        """Each warning doubles the wait for the next, so that they stay few."""
        if seconds < self._warning_seconds:
            return
        self._warning_seconds = 2 * seconds
        named = f"row {rows[0]}" if len(rows) == 1 else f"rows {rows[0]} to {rows[-1]}"
        quick = ", and on a sliding puzzle algorithm='quick' solves any board, in more moves"
        warning = SlowRowWarning(
            f"{named} of the batch: no answer after {seconds:.0f} s. timeout= limits each search"
            f"{quick * self._on_boards}. Ctrl-C keeps the finished rows, in the "
            "KeyboardInterrupt's .partial"
        )
        warning.rows = rows
        # This may be a worker's thread, on which no line of the user's is to blame.
        warnings.warn_explicit(warning, SlowRowWarning, "fastsearch", 0)

    @contextmanager
    def watching(self, row: int) -> Iterator[None]:
        """Warn if the block, which searches from this row, is slow."""
        seconds = self._warning_seconds
        with warning_after(seconds, partial(self.warn_if_slow, range(row, row + 1), seconds)):
            yield


@contextmanager
def warning_after(seconds: float, warn: Callable[[], object]) -> Iterator[None]:
    """Call `warn`, on another thread, if the block takes this long."""
    running = threading.Lock()

    def wait() -> None:
        if not running.acquire(timeout=seconds):
            warn()

    with running:  # not a `Timer`, in whose Python code Ctrl-C can be lost
        if seconds < math.inf:
            with suppress(RuntimeError):  # the system may refuse a thread
                _thread.start_new_thread(wait, ())
        yield

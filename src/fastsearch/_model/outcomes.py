"""Puts the outcomes of several searches together."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model import ragged
from fastsearch._model.engine import Ending, Outcome, Outcomes, Routes
from fastsearch._model.options import Options
from fastsearch._model.patience import Patience
from fastsearch._runtime.interrupts import holding_interrupt, is_interrupted
from fastsearch._runtime.progress import Progress

UNFINISHED = Outcome(Ending.INTERRUPTED)

_SHORTEST_TIMED = 0.03  # seconds; a row quicker than this would not change the patience
_NO_ROWS = np.empty(0, np.intp)


def solve_each(
    solve: Callable[..., Outcome],
    tasks: Sequence[Iterable[Any]],
    step_type: type,
    options: Options,
) -> Outcomes:
    """A batch as `solve(*task, options)` for each task, with the hard ones last."""
    outcomes, quiet = [UNFINISHED] * len(tasks), options._replace(progress=False)
    patience, put_off = Patience(options, on_boards=step_type is np.uint8), {}
    progress = Progress(options.progress, "solving", len(tasks), "searches")
    with holding_interrupt(), progress:
        trial, began = None, time.monotonic()
        for row, task in enumerate(tasks):
            trial = trial or quiet._replace(timeout=min(patience.seconds, options.timeout))
            outcome = solve(*task, trial)
            now = time.monotonic()
            seconds, began = now - began, now
            if outcome.ending == Ending.TIMEOUT and trial.timeout < options.timeout:
                patience.note_put_off()
                put_off[row], trial = seconds, None
            else:
                outcomes[row] = outcome
                if seconds > _SHORTEST_TIMED:
                    patience.note_finished(seconds)
                    trial = None
            progress.reach(row + 1 - len(put_off))
        for done, (row, seconds) in enumerate(put_off.items(), len(tasks) - len(put_off) + 1):
            with patience.watching(row):
                rest = quiet._replace(timeout=max(options.timeout - seconds, 0))
                outcomes[row] = solve(*tasks[row], rest)
            progress.reach(done)
    return gather(outcomes, step_type, options.paths)


def rows_put_off(outcomes: Outcomes) -> NDArray[np.intp]:
    """The rows that wait for a second attempt: none, after Ctrl-C."""
    if is_interrupted() or not np.count_nonzero(outcomes.ending):
        return _NO_ROWS
    return np.flatnonzero(outcomes.ending == Ending.INTERRUPTED)


def assembled(parts: Mapping[int, Outcomes], queries: Any, paths: bool) -> Outcomes:
    """Join runs of rows, each under its first row's number. Rows in none are unfinished."""
    is_routes = isinstance(queries, Routes)
    count = len(queries.starts if is_routes else queries)
    step_type = np.uint32 if is_routes else np.uint8 if isinstance(queries, np.ndarray) else object
    runs: list[Outcomes] = []
    reached = 0
    for begin in sorted(parts):
        runs += _unfinished(begin - reached, step_type), parts[begin]
        reached = begin + len(parts[begin].ending)
    runs.append(_unfinished(count - reached, step_type))
    *columns, offsets, steps, _ = zip(*runs, strict=True)
    joined: Any = map(np.concatenate, columns)
    bounds = None
    if any(run.bounds is not None for run in runs):
        bounds = np.concatenate(
            [np.zeros(len(run.ending)) if run.bounds is None else run.bounds for run in runs]
        )
    if not paths:
        return Outcomes._make([*joined, None, None, bounds])
    lengths = np.concatenate([*map(np.diff, offsets)])
    return Outcomes._make([*joined, ragged.offsets_of(lengths), np.concatenate(steps), bounds])


def _unfinished(count: int, step_type: type) -> Outcomes:
    ending, zeros = np.full(count, Ending.INTERRUPTED, np.uint8), np.zeros(count + 1, np.int64)
    return Outcomes(ending, np.zeros(count), zeros[1:], zeros[1:], zeros, np.empty(0, step_type))


def gather(outcomes: Sequence[Outcome], step_type: type, paths: bool) -> Outcomes:
    """Put searches that ran one at a time into arrays."""
    offsets: NDArray[np.int64] | None = None
    steps: NDArray[Any] | None = None
    if paths:
        found = [() if outcome.steps is None else outcome.steps for outcome in outcomes]
        offsets = ragged.offsets_of(list(map(len, found)))
        steps = np.fromiter((step for path in found for step in path), step_type, int(offsets[-1]))
    return Outcomes(
        np.array([outcome.ending for outcome in outcomes], np.uint8),
        np.array([outcome.cost for outcome in outcomes], np.float64),
        np.array([outcome.expanded for outcome in outcomes], np.int64),
        np.array([outcome.generated for outcome in outcomes], np.int64),
        offsets,
        steps,
        np.array([outcome.bound for outcome in outcomes], np.float64),
    )


def filled_in(outcomes: Outcomes, rows: NDArray[np.intp], later: Outcomes) -> Outcomes:
    """The outcomes, with those of a second attempt at some rows, which are in rising order."""
    outcomes.ending[rows], outcomes.cost[rows] = later.ending, later.cost
    outcomes.expanded[rows] += later.expanded
    outcomes.generated[rows] += later.generated
    if outcomes.bounds is not None and later.bounds is not None:
        outcomes.bounds[rows] = later.bounds
    if outcomes.offsets is None or later.offsets is None:
        return outcomes
    assert outcomes.steps is not None
    assert later.steps is not None
    old, new = (outcomes.offsets, outcomes.steps), (later.offsets, later.steps)
    offsets, steps = ragged.replaced(old, rows, new)
    return outcomes._replace(offsets=offsets, steps=steps)

"""Puts the outcomes of several searches together."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Outcome, Outcomes
from fastsearch.options import Options
from fastsearch.progress import Progress


def solve_each(
    solve: Callable[..., Outcome], tasks: Sequence[Iterable[Any]], step_type: type, options: Options
) -> Outcomes:
    """A batch as `solve(*task, options)` for each task in turn, under one progress bar."""
    outcomes, quiet = [], options._replace(progress=False)
    with Progress(options.progress, "solving", len(tasks), "searches") as progress:
        for task in tasks:
            outcomes.append(solve(*task, quiet))
            progress.reach(len(outcomes))
    return gather(outcomes, step_type, options.paths)


def gather(outcomes: Sequence[Outcome], step_type: type, paths: bool) -> Outcomes:
    """Put searches that ran one at a time into arrays."""
    offsets: NDArray[np.int64] | None = None
    steps: NDArray[Any] | None = None
    if paths:
        found = [() if outcome.steps is None else outcome.steps for outcome in outcomes]
        offsets = np.cumsum([0, *map(len, found)], dtype=np.int64)
        steps = np.fromiter((step for path in found for step in path), step_type, int(offsets[-1]))
    return Outcomes(
        np.array([outcome.ending for outcome in outcomes], np.uint8),
        np.array([outcome.cost for outcome in outcomes], np.float64),
        np.array([outcome.expanded for outcome in outcomes], np.int64),
        np.array([outcome.generated for outcome in outcomes], np.int64),
        offsets,
        steps,
    )


def filled_in(outcomes: Outcomes, rows: NDArray[np.intp], later: Outcomes) -> Outcomes:
    """The outcomes, with those of a second attempt at rows that had no path."""
    outcomes.ending[rows], outcomes.cost[rows] = later.ending, later.cost
    outcomes.expanded[rows] += later.expanded
    outcomes.generated[rows] += later.generated
    if outcomes.offsets is None or later.offsets is None:
        return outcomes
    assert outcomes.steps is not None
    assert later.steps is not None
    lengths, is_later = np.diff(outcomes.offsets), np.zeros(len(outcomes.ending), np.bool_)
    lengths[rows], is_later[rows] = np.diff(later.offsets), True
    is_later = np.repeat(is_later, lengths)
    steps = np.empty(len(is_later), outcomes.steps.dtype)
    steps[is_later], steps[~is_later] = later.steps, outcomes.steps
    np.cumsum(lengths, out=outcomes.offsets[1:])
    return outcomes._replace(steps=steps)

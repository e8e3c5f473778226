"""Queries on their way to a search, and answers on their way to the output."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._results.result import Status
from fastsearch.cli.records import Record
from fastsearch.cli.styles import Columns, Csv

STATUSES = [*(status.name.lower() for status in Status), "interrupted"]
UNFINISHED = STATUSES.index("interrupted")
COUNTS = "expanded", "generated"

Rows = slice | list[int]


class Work(NamedTuple):
    """Some queries on one space."""

    space: Any
    keys: Columns  # the fields that say what was asked
    ids: list[str] | None
    inputs: Callable[[Rows], tuple[Any, ...]]  # the arguments of `solve_batch` for some of them
    name: Callable[[int], str]  # of one, for a message
    chunk: int | None = None  # where the answers would change with the size of a chunk
    shares_threads: bool = False  # one hard search can keep every thread busy
    confirms: Callable[[int, Record], bool] | None = None  # an old record, without a search
    paths: Callable[[Any, list[int]], list[str]] | None = None  # as text, from states and offsets
    old_lines: list[int] | None = None  # of the output, which the answers are to replace

    def again(self, old_lines: dict[int, int]) -> "Work":
        """Just the queries that have one of these lines."""
        rows = list(old_lines)

        def inputs(some: Rows) -> tuple[Any, ...]:
            return self.inputs(rows[some] if isinstance(some, slice) else [rows[at] for at in some])

        return self._replace(
            keys={field: [values[row] for row in rows] for field, values in self.keys.items()},
            ids=self.ids and [self.ids[row] for row in rows],
            inputs=inputs,
            name=lambda row: self.name(rows[row]),
            old_lines=list(old_lines.values()),
        )


class Answers(NamedTuple):
    status: NDArray[Any]  # places in STATUSES
    cost: NDArray[np.float64]
    optimal: NDArray[np.bool_]
    steps: list[Any]
    expanded: NDArray[np.int64]
    generated: NDArray[np.int64]

    @classmethod
    def unfinished(cls, count: int) -> "Answers":
        status, cost = np.full(count, UNFINISHED), np.full(count, np.nan)
        return cls(
            status, cost, np.zeros(count, np.bool_), [None] * count, *np.zeros((2, count), np.int64)
        )

    def part(self, begin: int, end: int) -> "Answers":
        return Answers._make(column[begin:end] for column in self)

    def replace_rows(self, rows: list[int], others: "Answers") -> None:
        pairs: Iterable[tuple[Any, Any]] = zip(self, others, strict=True)
        for column, values in pairs:
            for row, value in zip(rows, values, strict=True):
                column[row] = value

    def columns(self, style: Csv, steps: str) -> Columns:
        """`steps` names the field for the moves or the path."""
        return {
            "status": _look_up(style.words(STATUSES), self.status),
            "cost": cost_texts(self.cost, style),
            "optimal": _look_up([style.null, "true"], self.optimal),
            steps: style.words(self.steps)
            if steps == "moves"
            else [path or style.null for path in self.steps],
        }


def _look_up(texts: list[str], indices: NDArray[Any]) -> list[str]:
    return np.array(texts, object).take(indices).tolist()  # type: ignore[no-any-return]


def cost_texts(costs: NDArray[np.float64], style: Csv) -> list[str]:
    """Few costs differ among many boards, so each is turned into text once."""
    costs = np.where(np.isfinite(costs), costs, -1.0)
    if (most := costs.max(initial=0)) < len(costs) and (
        (whole := costs.astype(int)) == costs
    ).all():
        return _look_up([*map(str, range(int(most) + 1)), style.null], whole)
    distinct = np.sort(costs)
    distinct = distinct[np.diff(distinct, prepend=-2) > 0]
    texts = [
        style.null if cost < 0 else str(int(cost)) if cost.is_integer() else repr(cost)
        for cost in distinct.tolist()
    ]
    return _look_up(texts, distinct.searchsorted(costs))

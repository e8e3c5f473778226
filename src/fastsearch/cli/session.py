"""Answers queries in chunks sized to the work, and writes each chunk as soon as it is done."""

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from fastsearch.batch import BatchResult
from fastsearch.cli.arguments import search_options
from fastsearch.cli.console import BAD_RECORDS, counted, say
from fastsearch.cli.output import Records
from fastsearch.cli.styles import Columns, Csv, Table
from fastsearch.options import checked_options, proves_optimal
from fastsearch.progress import Progress
from fastsearch.resources import usable_cores
from fastsearch.result import Result, Status

_CHUNK_SECONDS = 0.25
_LARGEST_CHUNK = 1 << 14
_STATUSES = [status.name.lower() for status in Status]

Rows = slice | list[int]


class Work(NamedTuple):
    """Some queries on one space."""

    space: Any
    keys: Columns  # the fields that say what was asked
    ids: list[str] | None
    inputs: Callable[[Rows], tuple[Any, ...]]  # the arguments of `solve_batch` for some of them
    chunk: int | None = None  # where the answers would change with the size of a chunk
    shares_threads: bool = False  # one hard search can keep every thread busy


class Session:
    """One run of `solve` or `route`. `steps` names the field for the moves or the path."""

    def __init__(self, arguments: argparse.Namespace, steps: str, nouns: tuple[str, str]) -> None:
        self.records = Records(arguments)
        self.style = self.records.style
        self.options = search_options(arguments)
        self.tally: Counter[str] = Counter()
        self.last_result: Result | None = None
        self._trace, self._steps, self._nouns = arguments.trace, steps, nouns
        self._threads = min(arguments.workers or usable_cores(), usable_cores())
        self._size = 1
        self._has_failed = False
        self._reasons: dict[Status, str | None] = {}
        self._began = time.perf_counter()
        # On a terminal the records themselves show how far the work is.
        wanted = arguments.progress or (False if self.records.is_terminal else arguments.progress)
        self._progress = Progress(wanted, "solved", None, nouns[1])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        self._progress.__exit__()
        self.records.__exit__()
        if kind is KeyboardInterrupt and self.records.path and not self.records.is_table:
            done = counted(self.tally.total() + self.records.kept, "record is", "records are")
            say(f"{done} kept in {self.records.path}; the same command with --resume goes on")

    def is_auto(self, space: Any) -> bool:
        options = checked_options(self.options, space._vocabulary, batch=True)
        return options.algorithm == "auto" and not self._trace

    def kept(self, space: Any, keys: Columns) -> list[str]:
        """The lines that the output has already, if these options could have given them."""
        lines = self.records.already_written(keys)
        records = (self.records.parse(line) for line in lines if "solved" in line)
        if record := next((each for each in records if each.get("status") == "solved"), None):
            options = checked_options(self.options, space._vocabulary, batch=True)
            if record.get("optimal"):
                if not proves_optimal(options, admissible=True, uniform=True):
                    raise self.records.mismatch(
                        "its paths are proved shortest, and these would not be"
                    )
            elif proves_optimal(options, admissible=False, uniform=False):
                raise self.records.mismatch("its paths are not proved shortest, and these would be")
        return lines

    def begin(self, keys: list[str], has_ids: bool) -> None:
        if not self.records.fields:
            self.records.begin([*keys, "status", "cost", self._steps, "optimal", *["id"] * has_ids])

    def fail(self, message: str, keys: Columns, name: str | None = None) -> None:
        """Put an error in the place of a query."""
        say(f"error: {message}")
        self._has_failed = True
        if not self.records.already_written(keys):
            record = {field: [self.style.null] for field in self.records.fields}
            record |= {"status": self.style.words(["error"]), "id": self.style.texts([name or ""])}
            self.records.add(record | keys)
            self.tally["error"] += 1

    def answer(self, work: Work, begin: int = 0) -> None:
        """Solve and write the queries from `begin` on."""
        count = len(next(iter(work.keys.values())))
        if isinstance(self.style, Table):
            self.style.make_room(work.keys | {"id": work.ids or []})
        threads = 1 if work.shares_threads else self._threads
        while begin < count:
            size = min(count - begin, 1 if self._trace else work.chunk or self._size)
            began = time.perf_counter()
            if size == 1 and not work.chunk:
                self._write(work, begin, self._solve_one(work, begin))
            else:
                self._solve_many(work, begin, begin + size, threads)
            fitting = int(size * _CHUNK_SECONDS / (time.perf_counter() - began + 1e-9))
            self._size = max(threads, min(fitting, 8 * self._size, _LARGEST_CHUNK))
            begin += size

    def _solve_one(self, work: Work, row: int) -> "_Answers":
        options = {name: value for name, value in self.options.items() if name != "paths"}
        inputs = (part[0] for part in work.inputs([row]))
        result = work.space.solve(*inputs, trace=self._trace, **options)
        if result.trace is not None:
            self.records.show(result.trace.to_text(max_rows=None, max_entries=None) + "\n")
        self.last_result = result
        self._reasons.setdefault(result.status, result.reason)
        steps = None if self.options.get("paths") is False else getattr(result, self._steps)
        status, optimal = np.array([result.status]), np.array([bool(result.optimal)])
        return _Answers(status, np.array([result.cost]), optimal, [steps])

    def _solve_many(self, work: Work, begin: int, end: int, threads: int) -> None:
        """A slow search must not hold back the answers before it, nor take them along at Ctrl-C.

        So a chunk is first tried with a short timeout, and what that cuts off is done again.
        """
        patience = min(1.0, 40 * _CHUNK_SECONDS * self._threads / (end - begin))
        is_trial = end - begin > threads and patience < self.options.get("timeout", np.inf)
        is_trial = is_trial and not work.chunk
        answers, late = self._batch(work, slice(begin, end), patience if is_trial else None)
        done = 0
        for at in range(0, len(late), threads):
            rows = late[at : at + threads]
            self._write(work, begin + done, answers.part(done, rows[0]))
            answers.replace_rows(rows, self._batch(work, [begin + row for row in rows], None)[0])
            done = rows[0]
        self._write(work, begin + done, answers.part(done, end - begin))

    def _batch(
        self, work: Work, rows: Rows, patience: float | None
    ) -> tuple["_Answers", list[int]]:
        """The answers, and the places of those that ran out of `patience`."""
        options = self.options | ({} if patience is None else {"timeout": patience})
        if options.get("progress"):
            del options["progress"]  # or every chunk would flash a bar of its own
        batch: BatchResult = work.space.solve_batch(*work.inputs(rows), **options)
        late = []
        for row in np.flatnonzero(batch.status >= Status.LIMIT).tolist():
            result = batch[row]
            if patience is not None and str(result.reason).startswith("timeout"):
                late.append(row)
            else:
                self._reasons.setdefault(result.status, result.reason)
        steps = batch.moves if self._steps == "moves" else batch.paths
        return _Answers(batch.status, batch.cost, batch.optimal, steps or [None] * len(batch)), late

    def _write(self, work: Work, begin: int, answers: "_Answers") -> None:
        count, style = len(answers.steps), self.style
        if not count:
            return
        rows = slice(begin, begin + count)
        columns = {field: values[rows] for field, values in work.keys.items()} | {
            "status": _look_up(style.words(_STATUSES), answers.status),
            "cost": _costs(answers.cost, style),
            "optimal": _look_up([style.null, "true"], answers.optimal),
            self._steps: (style.words if self._steps == "moves" else style.paths)(answers.steps),
        }
        if "id" in self.records.fields:
            columns["id"] = style.texts(work.ids[rows] if work.ids else [""] * count)
        self.records.add(columns)
        self.tally.update(dict(zip(_STATUSES, np.bincount(answers.status).tolist(), strict=False)))
        self._progress.reach(self.tally.total() + self.records.kept)

    def finish(self, setting: str) -> int:
        """Print the summary, and return the exit code."""
        self.records.finish()
        self._progress.__exit__()
        parts = [f"{self.records.kept:,} kept from before"] * bool(self.records.kept)
        parts += [
            f"{self.tally[name]:,} {name}" for name in (*_STATUSES, "error") if self.tally[name]
        ]
        total = counted(self.tally.total() + self.records.kept, *self._nouns)
        say(f"{total}, {setting}: {', '.join(parts)} in {time.perf_counter() - self._began:.2f} s")
        for status in Status.LIMIT, Status.STUCK:
            if status in self._reasons:
                say(f"{_STATUSES[status]}: {self._reasons[status]}")
        return BAD_RECORDS if self._has_failed else 0


class _Answers(NamedTuple):
    status: NDArray[Any]
    cost: NDArray[np.float64]
    optimal: NDArray[np.bool_]
    steps: list[Any]

    def part(self, begin: int, end: int) -> "_Answers":
        return _Answers._make(column[begin:end] for column in self)

    def replace_rows(self, rows: list[int], others: "_Answers") -> None:
        pairs: Iterable[tuple[Any, Any]] = zip(self, others, strict=True)
        for column, values in pairs:
            for row, value in zip(rows, values, strict=True):
                column[row] = value


def _look_up(texts: list[str], indices: NDArray[Any]) -> list[str]:
    return np.array(texts, object).take(indices).tolist()  # type: ignore[no-any-return]


def _costs(costs: NDArray[np.float64], style: Csv) -> list[str]:
    """Few costs differ among many boards, so each is turned into text once."""
    costs = np.where(np.isfinite(costs), costs, -1.0)
    distinct = np.sort(costs)
    distinct = distinct[np.diff(distinct, prepend=-2) > 0]
    texts = [
        style.null if cost < 0 else str(int(cost)) if cost.is_integer() else repr(cost)
        for cost in distinct.tolist()
    ]
    return _look_up(texts, distinct.searchsorted(costs))

"""Answers queries in chunks sized to the work, and writes each chunk as soon as it is done."""

import argparse
import signal
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Self

import numpy as np

from fastsearch._model.engine import Ending
from fastsearch._model.options import Options, checked_options
from fastsearch._results.batch import BatchResult, endings
from fastsearch._results.result import Result, Status
from fastsearch._runtime.progress import Progress
from fastsearch._runtime.resources import usable_cores
from fastsearch._spaces import inspection
from fastsearch.cli.arguments import search_options
from fastsearch.cli.checkpoint import Checkpoint
from fastsearch.cli.console import BAD_RECORDS, counted, say
from fastsearch.cli.records import Records
from fastsearch.cli.slow_queries import naming_slow
from fastsearch.cli.styles import Columns, Table
from fastsearch.cli.work import COUNTS, STATUSES, UNFINISHED, Answers, Rows, Work

_CHUNK_SECONDS = 0.25
_LARGEST_CHUNK = 1 << 14


class Session:
    """One run of `solve` or `route`. `steps` names the field for the moves or the path."""

    def __init__(self, arguments: argparse.Namespace, steps: str, nouns: tuple[str, str]) -> None:
        self.records = Records(arguments)
        self.style = self.records.style
        self.options = search_options(arguments)
        self.tally: Counter[str] = Counter()
        self.last_result: Result | None = None
        self._steps, self._nouns = steps, nouns
        self._trace = arguments.trace or arguments.full_trace
        self._threads = min(arguments.workers or usable_cores(), usable_cores())
        self._size = 1
        self._arguments = arguments
        self._has_failed = self._is_interrupted = False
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
        if kind is KeyboardInterrupt and self.records.is_resumable:
            finished = self.tally.total() - self.tally["interrupted"] + self.records.kept
            done = counted(finished, "record is", "records are")
            say(f"{done} kept in {self.records.path}; the same command with --resume goes on")

    def checked(self, space: Any) -> Options:
        return checked_options(self.options, inspection.vocabulary(space), batch=True)

    def is_auto(self, space: Any) -> bool:
        return self.checked(space).algorithm == "auto" and not self._trace

    def begin(self, keys: list[str], space: Any, has_ids: bool, file: str | None = None) -> None:
        """`file` describes the one that the space was read from."""
        if self.records.fields:
            return
        checkpoint = Checkpoint.of_run(self._arguments, self.checked(space), self._steps == "moves")
        if file is not None:
            checkpoint.settings["the map or graph"] = file
        counts = COUNTS if self._arguments.counts else ()
        fields = [*keys, "status", "cost", self._steps, "optimal", *counts, *["id"] * has_ids]
        self.records.begin(fields, checkpoint)

    def fail(self, message: str, keys: Columns, name: str | None = None) -> None:
        """Put an error in the place of a query."""
        say(f"error: {message}")
        self._has_failed = True
        if not self.records.has_error(keys, name):
            record = {field: [self.style.null] for field in self.records.fields}
            record |= {"status": self.style.words(["error"]), "id": self.style.texts([name or ""])}
            self.records.add(record | keys)
            self.tally["error"] += 1

    def answer(self, work: Work) -> None:
        """Solve and write the queries, but for those whose old records stand."""
        old_count, doubtful = self.records.review(work.keys, work.ids, work.confirms)
        if doubtful:
            self._answer_from(work.again(doubtful), 0)
        self.records.keep_the_rest()
        self._answer_from(work, old_count)

    def _answer_from(self, work: Work, begin: int) -> None:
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
            if self._is_interrupted:
                raise KeyboardInterrupt
            fitting = int(size * _CHUNK_SECONDS / (time.perf_counter() - began + 1e-9))
            self._size = max(threads, min(fitting, 8 * self._size, _LARGEST_CHUNK))
            begin += size

    def _solve_one(self, work: Work, row: int) -> Answers:
        options = {name: value for name, value in self.options.items() if name != "paths"}
        inputs = (part[0] for part in work.inputs([row]))
        with naming_slow(work.name, [row], is_lone="timeout" not in options):
            result = work.space.solve(*inputs, trace=self._trace, **options)
        if result.trace is not None:
            for page in result.trace.pages() if self._arguments.full_trace else [result.trace]:
                self.records.show(f"{page}\n")
        self.last_result = result
        self._reasons.setdefault(result.status, result.reason)
        steps = None if self.options.get("paths") is False else getattr(result, self._steps)
        if work.paths and steps:
            [steps] = work.paths(steps, [0, len(steps)])
        status, optimal = np.array([result.status]), np.array([bool(result.optimal)])
        counts = np.array([[result.expanded], [result.generated]])
        return Answers(status, np.array([result.cost]), optimal, [steps], *counts)

    def _solve_many(self, work: Work, begin: int, end: int, threads: int) -> None:
        """A slow search must not hold back the answers before it, nor take them along at Ctrl-C.

        So a chunk is first tried with a short timeout, and what that cuts off is done again.
        """
        patience = min(1.0, 40 * _CHUNK_SECONDS * self._threads / (end - begin))
        is_trial = end - begin > threads and patience < self.options.get("timeout", np.inf)
        is_trial = is_trial and not work.chunk
        answers = self._batch(work, slice(begin, end), patience if is_trial else None)
        late, done = np.flatnonzero(answers.status == UNFINISHED).tolist(), 0
        for at in range(0, len(late), threads):
            rows = late[at : at + threads]
            self._write(work, begin + done, answers.part(done, rows[0]))
            done = rows[0]
            if self._is_interrupted:
                break
            answers.replace_rows(rows, self._batch(work, [begin + row for row in rows], None))
        finished = np.flatnonzero(answers.status != UNFINISHED)
        self._write(work, begin + done, answers.part(done, finished.max(initial=-1) + 1))

    def _batch(self, work: Work, rows: Rows, patience: float | None) -> Answers:
        """Those that `patience` or Ctrl-C cuts off are UNFINISHED."""
        options = self.options | ({} if patience is None else {"timeout": patience})
        if options.get("progress"):
            del options["progress"]  # or every chunk would flash a bar of its own
        inputs = work.inputs(rows)
        places = range(rows.start, rows.stop) if isinstance(rows, slice) else rows
        batch: BatchResult | None
        try:
            with naming_slow(work.name, places, is_lone=False):
                batch = work.space.solve_batch(*inputs, **options)
        except KeyboardInterrupt as interrupt:
            batch, self._is_interrupted = getattr(interrupt, "partial", None), True
        if batch is None:
            return Answers.unfinished(len(places))
        status = batch.status.copy()
        undecided = np.flatnonzero(status >= int(Status.LIMIT))
        cut_off = [Ending.INTERRUPTED, *[Ending.TIMEOUT] * (patience is not None)]
        status[undecided[np.isin(endings(batch)[undecided], cut_off)]] = UNFINISHED
        for kind in {Status.LIMIT, Status.STUCK} - self._reasons.keys():
            for row in undecided[status[undecided] == kind][:1]:
                self._reasons[kind] = batch[row].reason
        steps: list[Any] | None = batch.moves
        if work.paths and batch.offsets is not None:
            steps = work.paths(batch.states, batch.offsets.tolist())
        counts = batch.expanded, batch.generated
        return Answers(status, batch.cost, batch.optimal, steps or [None] * len(batch), *counts)

    def _write(self, work: Work, begin: int, answers: Answers) -> None:
        count, status = len(answers.steps), answers.status
        if not count:
            return
        rows = slice(begin, begin + count)
        with self._putting_off_ctrl_c():
            columns = {field: values[rows] for field, values in work.keys.items()}
            columns |= answers.columns(self.style, self._steps)
            for field in COUNTS if self._arguments.counts else ():
                columns[field] = list(map(str, getattr(answers, field).tolist()))
            if "id" in self.records.fields:
                columns["id"] = self.style.texts(work.ids[rows] if work.ids else [""] * count)
            if work.old_lines is None:
                self.records.add(columns)
            else:
                status = status[self.records.amend(work.old_lines[rows], columns)]
            self.tally.update(dict(zip(STATUSES, np.bincount(status).tolist(), strict=False)))
        self._progress.reach(self.tally.total() + self.records.kept)

    @contextmanager
    def _putting_off_ctrl_c(self) -> Iterator[None]:
        """So that answers reach the file whole. A pipe may block for ever, so it gets no grace."""
        is_usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        is_main = threading.current_thread() is threading.main_thread()
        if not (self.records.is_resumable and is_usual and is_main):
            yield
            return
        signal.signal(signal.SIGINT, lambda *_: setattr(self, "_is_interrupted", True))
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)

    def finish(self, setting: str) -> int:
        """Print the summary, and return the exit code."""
        self.records.finish()
        self._progress.__exit__()
        parts = [f"{self.records.kept:,} kept from before"] * bool(self.records.kept)
        parts += [
            f"{self.tally[name]:,} {name}" for name in (*STATUSES, "error") if self.tally[name]
        ]
        total = counted(self.tally.total() + self.records.kept, *self._nouns)
        say(f"{total}, {setting}: {', '.join(parts)} in {time.perf_counter() - self._began:.2f} s")
        for status in Status.LIMIT, Status.STUCK:
            if status in self._reasons:
                say(f"{STATUSES[status]}: {self._reasons[status]}")
        return BAD_RECORDS if self._has_failed else 0

"""Writes records. With `--resume`, those of the old file are kept, checked or replaced first."""

import argparse
import math
import re
import sys
import time
from collections.abc import Callable, Sequence
from typing import Any

from fastsearch.cli.checkpoint import Checkpoint
from fastsearch.cli.old_file import OldFile
from fastsearch.cli.output import Output
from fastsearch.cli.styles import STYLES, Columns, Table

Record = dict[str, Any]

_CHECKPOINT_SECONDS = 1.0
_UNDECIDED = ("interrupted", "error", "limit")


class Records(Output):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        self.style = STYLES[self.format]()
        self.is_table = isinstance(self.style, Table)
        self.is_resumable = self.path is not None and not (self.is_table or self.is_device)
        self.fields: Sequence[str] = ()
        self.kept = 0
        self._header = ""
        self._resumes = arguments.resume
        self._old: OldFile | None = None
        self._checkpoint = Checkpoint({}, {})
        self._save_at = 0.0
        if arguments.resume and self.is_table:
            raise ValueError("--resume continues csv and jsonl, but not a table")

    def __exit__(self, *error: object) -> None:
        if self._old is not None:
            self._old.abandon(has_agreed=self.kept > 0)
        elif self._stream is not None:
            self._save()
        super().__exit__()

    def begin(self, fields: Sequence[str], checkpoint: Checkpoint) -> None:
        if self._resumes and self.path is not None and self.path.is_file():
            self._old = OldFile(self.path, checkpoint)
            if "path" in fields and re.search(
                r'(,optimal|"optimal": \w+})\n', self._old.first_line
            ):
                fields = [field for field in fields if field != "id"]  # as in version 0.1.0
        self.fields, self._header, self._checkpoint = fields, self.style.header(fields), checkpoint
        if self._old is not None and self._header and self._old.take([self._header]):
            self._old.pass_on()
            self._header = ""

    def add(self, columns: Columns) -> None:
        self.finish()
        written = self.write(self._header + self._lines(columns))
        lines = bool(self._header) + len(columns["status"])
        self._header = ""
        if self.is_resumable:
            self._checkpoint = self._checkpoint.after(written, lines)
            if time.monotonic() >= self._save_at:
                self._save()

    def _lines(self, columns: Columns) -> str:
        return self.style.lines({field: columns[field] for field in self.fields})

    def _save(self) -> None:
        if self.path is not None and self.is_resumable:
            self._checkpoint.save(self.path)
            self._save_at = time.monotonic() + _CHECKPOINT_SECONDS

    def show(self, text: str) -> None:
        """For a trace or a drawing, which must not get among records that a program reads."""
        if self.is_table:
            self.write(f"{text}\n")
        else:
            print(text, file=sys.stderr)

    def _take(self, keys: Columns, ids: list[str] | None) -> list[str]:
        """The old lines for the coming queries."""
        if self._old is None:
            return []
        lines = self._old.take(self.style.openings(keys))
        if lines and list(self._parse(lines[0])) != list(self.fields):
            raise self._old.refusal("its records have other fields")
        if lines and "id" in self.fields:
            endings = self.style.endings("id", self.style.texts(ids or [""] * len(lines)))
            if not all(map(str.endswith, lines, endings)):
                raise self._old.refusal("its records have other ids")
        return lines

    def _parse(self, line: str) -> Record:
        return self.style.parse(line, self.fields)

    def has_error(self, keys: Columns, name: str | None) -> bool:
        """Whether the old file has a record for a query that is at fault."""
        lines = self._take(keys, [name or ""])
        if self._old is not None and lines and self._parse(lines[0])["status"] != "error":
            raise self._old.refusal("it answers a query that is now an error")
        self.keep_the_rest()
        return bool(lines)

    def review(
        self, keys: Columns, ids: list[str] | None, confirms: Callable[[int, Record], bool] | None
    ) -> tuple[int, dict[int, int]]:
        """How many of these queries have old records, and the line of each to solve again."""
        lines, old = self._take(keys, ids), self._old
        if old is None:
            return 0, {}
        first = old.checkpoint.lines
        retried = _UNDECIDED if old.retries_limits else _UNDECIDED[:-1]
        text = "".join(lines)
        suspects = [status for status in retried if status in text]  # parsing is slow

        def stands(row: int) -> bool:
            if first + row >= old.vouched:
                return confirms is not None and confirms(row, self._parse(lines[row]))
            is_suspect = any(map(lines[row].__contains__, suspects))
            return not is_suspect or self._parse(lines[row])["status"] not in retried

        rows = range(0 if suspects else max(old.vouched - first, 0), len(lines))
        return len(lines), {row: first + row for row in rows if not stands(row)}

    def amend(self, indices: list[int], columns: Columns) -> list[int]:
        """Put new records in the place of old lines. Return which of them answer afresh."""
        old, amended, fresh = self._old, {}, []
        assert old is not None
        lines = self._lines(columns).split("\n")[:-1]
        for row, (index, line) in enumerate(zip(indices, lines, strict=True)):
            if old.line(index)[:-1] == line:
                continue
            before, now = self._parse(old.line(index)), self._parse(line)
            if now["status"] == "interrupted":
                continue
            if before["status"] in _UNDECIDED:
                fresh.append(row)
            elif not _agree(before, now):
                raise old.refusal(
                    f"line {index + 1} says {_gist(before)}, and this command gives {_gist(now)}"
                )
            amended[index] = f"{line}\n"  # even one that agrees, whose path may be out of date
        self.kept += old.pass_on(indices[-1] + 1, amended) - len(fresh)
        return fresh

    def keep_the_rest(self) -> None:
        """Of the old records that have been reviewed."""
        if self._old is not None:
            self.kept += self._old.pass_on()

    def finish(self) -> None:
        """Go on from the old records to new ones."""
        if self._old is not None:
            self._stream, self._checkpoint = self._old.finish(), self._old.checkpoint
            self._old = None


def _agree(one: Record, other: Record) -> bool:
    """Two ways to a path may add up its costs in different orders."""
    if all("moves" in r and r["status"] == "solved" and not r["moves"] for r in (one, other)):
        # A bare length that was never proved may differ from one version to the next.
        return not one["optimal"] or _gist(one) == _gist(other)
    costs = (float(record.get("cost") or 0) for record in (one, other))
    return _gist(one, with_cost=False) == _gist(other, with_cost=False) and math.isclose(*costs)


def _gist(record: Record, with_cost: bool = True) -> str:
    if record["status"] != "solved":
        return str(record["status"])
    cost = f" at cost {record.get('cost')}" * with_cost
    proof = "proved" if record.get("optimal") else "not proved"
    path = "with" if record.get("moves") or record.get("path") else "without"
    return f"solved{cost} ({proof} shortest, {path} a path)"

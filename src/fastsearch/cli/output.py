"""Where records go: never over a file unasked, and after those that a file already has."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any, Self

from fastsearch.cli.styles import STYLES, Columns, Table

_NOT_TEXT = re.compile(
    r"(\.(xl[st][xmb]?|ods|numbers|zip|t?gz|bz2|xz|zst|7z|rar|tar))+$", re.IGNORECASE
)


def refuse_loss(arguments: argparse.Namespace, inputs: Sequence[str] = ()) -> None:
    """Checked before any work, so that a mistake costs no time."""
    resume = getattr(arguments, "resume", None)
    if arguments.output in (None, "-"):
        if resume:
            raise ValueError("--resume needs the --output file to continue")
        return
    path = Path(arguments.output)
    if ending := _NOT_TEXT.search(path.name):
        plain = Path(path.name[: ending.start()] or "answers")
        is_named = plain.suffix.lower() in (".csv", ".jsonl", ".txt")
        raise ValueError(
            f"the output is plain text, and cannot be a {ending[0]} file; "
            f"write to {path.with_name(plain.name + '.csv' * (not is_named))}"
        )
    if not path.is_file():
        return
    for name in inputs:
        read = os.fstat(0) if name == "-" else Path(name).is_file() and Path(name).stat()
        if read and os.path.samestat(read, path.stat()):
            raise ValueError(f"{path} is the input too; write to another file")
    if not arguments.overwrite and not resume:
        choice = "" if resume is None else "--resume to continue it, or "
        raise ValueError(f"{path} exists; pass {choice}--overwrite to replace it")


class Output:
    """A file is opened at the first write, so a run that fails at once leaves it as it was."""

    def __init__(self, arguments: argparse.Namespace) -> None:
        self.path = None if arguments.output in (None, "-") else Path(arguments.output)
        self.is_terminal = self.path is None and sys.stdout.isatty()
        self._overwrite = arguments.overwrite
        self._stream: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.path is not None and self._stream is not None:
            self._stream.close()

    def write(self, text: str) -> None:
        if self._stream is None and self.path is not None:
            is_device = self.path.exists() and not self.path.is_file()
            self._stream = self.path.open("wb" if self._overwrite or is_device else "xb")
        stream = self._stream or sys.stdout.buffer
        stream.write(text.encode(sys.stdout.encoding if self.is_terminal else "utf-8", "replace"))
        stream.flush()


class Records(Output):
    def __init__(self, arguments: argparse.Namespace) -> None:
        super().__init__(arguments)
        is_read = self.is_terminal or (arguments.trace and self.path is None)
        is_json = self.path is not None and self.path.suffix.lower() in (
            ".jsonl",
            ".ndjson",
            ".json",
        )
        self.style = STYLES[
            arguments.format or ("table" if is_read else "jsonl" if is_json else "csv")
        ]()
        self.is_table = isinstance(self.style, Table)
        self.fields: Sequence[str] = ()
        self.kept = 0
        self._header = ""
        self._is_checking = False
        if arguments.resume and self.is_table:
            raise ValueError("--resume continues csv and jsonl, but not a table")
        if arguments.resume and self.path is not None and self.path.is_file():
            self._stream, self._is_checking = self.path.open("r+b"), True

    def begin(self, fields: Sequence[str]) -> None:
        self.fields, self._header = fields, self.style.header(fields)
        if self._header and self._is_checking and self._take([self._header]):
            self._header = ""

    def add(self, columns: Columns) -> None:
        self.write(
            self._header + self.style.lines({field: columns[field] for field in self.fields})
        )
        self._header = ""

    def show(self, text: str) -> None:
        """For a trace or a drawing, which must not get among records that a program reads."""
        if self.is_table:
            self.write(f"{text}\n")
        else:
            print(text, file=sys.stderr)

    def already_written(self, keys: Columns) -> list[str]:
        """The lines that the file has for the coming records, which begin with these fields."""
        lines = self._take(self.style.openings(keys)) if self._is_checking else []
        self.kept += len(lines)
        return lines

    def parse(self, line: str) -> dict[str, Any]:
        return self.style.parse(line, self.fields)

    def _take(self, openings: list[str]) -> list[str]:
        assert self._stream is not None
        raw = list(islice(self._stream, len(openings)))
        lines = [line.decode(errors="replace").replace("\r\n", "\n") for line in raw]
        cut = lines.pop().rstrip("\ufffd") if lines and not lines[-1].endswith("\n") else ""
        if not all(map(str.startswith, lines, openings)):
            raise self.mismatch("its records are for another input, or in another format")
        if len(lines) < len(openings):
            if not cut.startswith(openings[len(lines)][: len(cut)]):
                raise self.mismatch("its last line is not the start of the next record")
            self._is_checking = False
            self._stream.seek(-len(raw[-1]) if len(raw) > len(lines) else 0, os.SEEK_CUR)
            self._stream.truncate()
        return lines

    def finish(self) -> None:
        if self._is_checking and self._stream is not None and self._stream.read(1):
            raise self.mismatch("it has more records than the input")

    def mismatch(self, reason: str) -> ValueError:
        return ValueError(f"cannot resume {self.path}: {reason}")

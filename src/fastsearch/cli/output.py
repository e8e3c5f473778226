"""Where records go: never over a file unasked."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO, Self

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
        self.is_device = self.path is not None and self.path.exists() and not self.path.is_file()
        is_traced = getattr(arguments, "trace", False) or getattr(arguments, "full_trace", False)
        is_read = self.is_terminal or (is_traced and self.path is None)
        is_json = self.path and self.path.suffix.lower() in (".jsonl", ".ndjson", ".json")
        usual = "table" if is_read else "jsonl" if is_json else "csv"
        self.format: str = getattr(arguments, "format", None) or usual
        self._overwrite = arguments.overwrite
        self._stream: IO[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self.path is not None and self._stream is not None:
            self._stream.close()

    def write(self, text: str) -> bytes:
        """Return what was written."""
        if self._stream is None and self.path is not None:
            self._stream = self.path.open("wb" if self._overwrite or self.is_device else "xb")
        stream = self._stream or sys.stdout.buffer
        encoded = text.encode(sys.stdout.encoding if self.is_terminal else "utf-8", "replace")
        stream.write(encoded)
        stream.flush()
        return encoded

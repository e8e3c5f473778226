"""The file that `--resume` continues, read in step with the queries."""

import os
import shutil
from itertools import islice
from pathlib import Path
from typing import IO

from fastsearch.cli.checkpoint import Checkpoint


class OldFile:
    """Its lines are taken, and then passed: as they are, or amended.

    Amendments go to a copy that later takes the file's place, so a refusal changes nothing.
    """

    def __init__(self, path: Path, checkpoint: Checkpoint) -> None:
        self.path = path
        self.checkpoint = checkpoint  # of the lines passed
        self.is_exhausted = False
        self._saved = Checkpoint.load(path)
        self._is_refused = False
        if self._saved and (reason := checkpoint.conflict(self._saved)):
            raise self.refusal(reason)
        self.vouched = self._saved.lines if self._saved else 0
        self.retries_limits = not self._saved or checkpoint.lifts_a_limit(self._saved)
        self._stream = path.open("r+b")
        self.first_line = _text(self._stream.readline())
        self._stream.seek(0)
        self._target = path.resolve()
        self._copy: IO[bytes] | None = None
        self._waiting: list[bytes] = []
        self._passed_bytes = 0

    def refusal(self, reason: str) -> ValueError:
        self._is_refused = True
        return ValueError(
            f"cannot resume {self.path}: {reason}. "
            "Repeat the first command, or start again with --overwrite"
        )

    def take(self, openings: list[str]) -> list[str]:
        """The next lines, which must begin so. There are fewer where the file ends."""
        if self.is_exhausted:
            return []
        raw = list(islice(self._stream, len(openings)))
        lines = list(map(_text, raw))
        cut = lines.pop().rstrip("\ufffd") if lines and not lines[-1].endswith("\n") else ""
        if not all(map(str.startswith, lines, openings)):
            raise self.refusal("its records are for another input, or in another format")
        if len(lines) < len(openings):
            if not cut.startswith(openings[len(lines)][: len(cut)]):
                raise self.refusal("its last line is not the start of the next record")
            self.is_exhausted = True
        self._waiting += raw[: len(lines)]
        return lines

    def line(self, index: int) -> str:
        """One that is taken and not yet passed, by its place in the file."""
        return _text(self._waiting[index - self.checkpoint.lines])

    def pass_on(self, end: int | None = None, amended: dict[int, str] | None = None) -> int:
        """Pass the lines before the index `end`, or all that are taken. Return how many."""
        first = self.checkpoint.lines
        lines = self._waiting[: None if end is None else end - first]
        if amended and self._copy is None:
            self._begin_copy()
        self._passed_bytes += sum(map(len, lines))
        del self._waiting[: len(lines)]
        for index, line in (amended or {}).items():
            lines[index - first] = line.encode(errors="replace")
        text = b"".join(lines)
        if self._copy is not None:
            self._copy.write(text)
        self.checkpoint = self.checkpoint.after(text)
        return len(lines)

    def _begin_copy(self) -> None:
        copy = self._target.with_name(f".{self._target.name}.part")
        shutil.copy(self._target, copy)
        self._copy = copy.open("r+b")
        self._copy.truncate(self._copy.seek(self._passed_bytes))

    def finish(self) -> IO[bytes]:
        """After the last line is passed. Return the file, ready for more."""
        if not self.is_exhausted and self._stream.read(1):
            raise self.refusal("it has more records than the input")
        if self._copy is None:
            self._stream.truncate(self._stream.seek(self._passed_bytes))
            return self._stream
        self._swap(self._copy)
        return self._target.open("ab")

    def abandon(self, has_agreed: bool) -> None:
        """Before the end. Amendments stay if there is reason to think that they fit the rest."""
        if self._copy is None or self._is_refused or not (self._saved or has_agreed):
            self._stream.close()
            if self._copy is not None:
                self._copy.close()
                Path(self._copy.name).unlink()
            return
        self._stream.seek(self._passed_bytes)
        shutil.copyfileobj(self._stream, self._copy)
        self._swap(self._copy)
        if saved := self._saved:
            # Some rows have been tried under the old limits, and some under the new.
            now = self.checkpoint.limits
            limits = {name: min(saved.limits.get(name, 0), now[name]) for name in now}
            saved._replace(limits=limits).covering(self.path, saved.lines).save(self.path)

    def _swap(self, copy: IO[bytes]) -> None:
        copy.flush()
        os.fsync(copy.fileno())
        copy.close()
        self._stream.close()  # Windows cannot replace an open file
        Path(copy.name).replace(self._target)
        self._copy = None


def _text(line: bytes) -> str:
    return line.decode(errors="replace").replace("\r\n", "\n")

"""A hidden file beside the output, which says what settings gave its records.

It only saves time: `--resume` solves again whatever no checkpoint vouches for.
"""

import argparse
import json
import zlib
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self

from fastsearch._model.algorithms import TRAITS
from fastsearch._model.options import Options, proves_optimal

_LIMITS = ("timeout", "max_memory", "max_expansions")
_NEUTRAL = {
    *("output", "overwrite", "resume", "format", "workers", "progress", "trace", "full_trace"),
    # These choose the queries, and each record is matched with its query.
    *("inputs", "file", "ends", "shape", "column", "header", "encoding", "blank", "pairs", "ids"),
}
_DEFAULTS = {"algorithm": "auto", "paths": True}


class Checkpoint(NamedTuple):
    """The settings, and the first lines of the output, which were written under them."""

    settings: dict[str, Any]
    limits: dict[str, float]  # these decide whether a search ends, but not what it finds
    lines: int = 0
    checksum: int = 0

    @classmethod
    def of_run(cls, arguments: argparse.Namespace, options: Options, uniform: bool) -> Self:
        """Every argument counts unless it is known not to. `uniform` is whether steps cost 1."""
        is_exact = proves_optimal(options, admissible=True, uniform=uniform)
        # A search that improves on its first path finds a better one under a higher limit.
        improves = TRAITS[options.algorithm].keeps_incumbent
        limits = [] if improves else [*_LIMITS, *["max_cost"] * is_exact]
        settings = {
            f"--{name.replace('_', '-')}": value
            for name, value in vars(arguments).items()
            if name not in (*_NEUTRAL, *limits) and value != _DEFAULTS.get(name)
        }
        given = {name: value for name, value in settings.items() if value is not None}
        return cls(given, {name: getattr(options, name) for name in limits})

    @classmethod
    def load(cls, output: Path) -> Self | None:
        """None unless the output still begins with the lines that it was made for."""
        with suppress(OSError, ValueError, TypeError):
            saved = cls(**json.loads(_beside(output).read_bytes()))
            if saved.lines and saved == saved.covering(output, saved.lines):
                return saved
        return None

    def save(self, output: Path) -> None:
        with suppress(OSError):
            _beside(output).write_text(json.dumps(self._asdict()) + "\n")

    def after(self, text: bytes, lines: int | None = None) -> Self:
        """With more lines, which are counted unless the caller knows how many."""
        lines = text.count(b"\n") if lines is None else lines
        checksum = zlib.crc32(text, self.checksum)
        return self._replace(lines=self.lines + lines, checksum=checksum)

    def covering(self, output: Path, lines: int) -> Self:
        """For the first `lines` of a file."""
        covered = self._replace(lines=0, checksum=0)
        with output.open("rb") as stream:
            wanted = islice(stream, lines)
            while text := b"".join(islice(wanted, 1024)):
                covered = covered.after(text)
        return covered

    def conflict(self, old: Self) -> str | None:
        """Why records from the `old` run cannot stand beside those of this one."""
        for name in old.settings | self.settings:
            before, now = (each.settings.get(name, "not set") for each in (old, self))
            if before != now:
                return f"{name} was {before}, and now it is {now}"
        if self.limits.get("max_cost", 0) < old.limits.get("max_cost", 0):
            return f"--max-cost was {old.limits['max_cost']:g}, and now it is lower"
        return None

    def lifts_a_limit(self, old: Self) -> bool:
        return any(limit > old.limits.get(name, 0) for name, limit in self.limits.items())


def _beside(output: Path) -> Path:
    return output.with_name(f".{output.name}.resume")

"""A progress bar that costs nothing until the work turns out to be long."""

import sys
import time
from typing import Any, Self

PATIENCE = 2.0
"""Seconds of work before a bar appears unasked."""


class Progress:
    """`wanted` is the `progress` option: by default a bar shows on a terminal or in a notebook."""

    __slots__ = ("_bar", "_done", "_due", "_title", "_total", "_unit", "_wanted")

    def __init__(self, wanted: bool | None, title: str, total: int | None, unit: str) -> None:
        self._wanted = wanted
        self._title = title
        self._total = total
        self._unit = unit
        self._due = 0.0 if wanted else time.monotonic() + PATIENCE
        self._done = 0
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def reach(self, done: int, remark: str = "") -> None:
        """Say how much of the work is done in all."""
        if self._bar is not None:
            self._bar.set_postfix_str(remark, refresh=False)
            self._bar.update(done - self._done)
        elif self._wanted is not False and time.monotonic() >= self._due:
            self._wanted = self._wanted or _is_watched()
            if self._wanted:
                self._open(done, remark)
        self._done = done

    def _open(self, done: int, remark: str) -> None:
        from tqdm import tqdm

        self._bar = tqdm(
            desc=self._title,
            total=self._total,
            initial=done,
            postfix=remark or None,
            unit=f" {self._unit}",
            unit_scale=self._total is None or self._total > 9999,
            miniters=0,
            leave=False,
        )


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())

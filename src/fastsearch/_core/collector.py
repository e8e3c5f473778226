"""Joins the paths of a batch's chunks into one array, as the chunks finish."""

import threading

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.searcher import Batch


class PathCollector:
    """Copying each chunk at once, while it is in the cache, beats joining them all at the end."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._lock = threading.Lock()
        self._early: dict[int, tuple[int, bytes]] = {}  # chunks that wait for an earlier one
        self._rows = self._used = 0
        self._bytes = np.empty(0, np.uint8)

    def add(self, begin: int, end: int, paths: bytes) -> None:
        with self._lock:
            self._early[begin] = end, paths
            while self._rows in self._early:
                self._append(*self._early.pop(self._rows))

    def _append(self, end: int, paths: bytes) -> None:
        used = self._used + len(paths)
        if used > len(self._bytes):
            # Guess the rest from the rows so far. Pages that are never written cost nothing.
            rest = used * (self._batch.count - end) // end
            larger = np.empty(used + min(rest + rest // 8, 4 * used + (1 << 29)), np.uint8)
            larger[: self._used] = self._bytes[: self._used]
            self._bytes = larger
        self._bytes[self._used : used] = np.frombuffer(paths, np.uint8)
        self._batch.sum_lengths(self._rows, end)
        self._rows, self._used = end, used

    def joined(self) -> NDArray[np.uint8]:
        """After Ctrl-C, the rows that no chunk has brought are left unfinished."""
        if self._rows < self._batch.count:
            chunks = self._batch.cut_short | self._early | {self._batch.count: (0, b"")}
            for begin, (end, paths) in sorted(chunks.items()):
                if begin > self._rows:
                    self._batch.leave_unfinished(self._rows, begin)
                    self._append(begin, b"")
                if begin == self._rows < end:
                    self._append(end, paths)
        self._bytes.resize(self._used, refcheck=False)
        return self._bytes

"""What can be worked out from a grid alone. Each part is built when it is first needed."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.grid import find_exits
from fastsearch._core.grids.bitmaps import make_bitmaps, pack_rows, update_bitmaps
from fastsearch._core.grids.components import find_runs
from fastsearch._core.grids.landmarks import LANDMARK_COUNT, find_landmarks
from fastsearch._core.monitor import Monitor
from fastsearch._model.engine import States, Terrain
from fastsearch._model.revisions import Revision
from fastsearch._model.values import are_whole
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.progress import Progress

FORMAT = 1
"""Of what `GridTables.export` gives, which users store. Raise it if a table changes its meaning."""

MAX_LANDMARK_CELLS = 2**24
"""Landmarks take 32 bytes a cell, so a larger grid does without."""

_LINES_PER_UPDATE = 8  # updating the bitmaps for a cell takes as long as making this many lines

Landmarks = tuple[NDArray[np.int32], float]


class GridTables:
    """Two threads may both build a part, and then get equal ones."""

    _bitmaps_revision: Revision | None = None

    def __init__(self, terrain: Terrain, stored: dict[str, Any] | None) -> None:
        self.terrain = terrain
        self._runs: NDArray[np.uint32] | None = None
        self._landmarks: Landmarks | None = None
        # GridTables of another format are built again, as if the grid had only just been prepared.
        if stored is not None and stored["format"] == FORMAT:
            self._runs, self._landmarks = stored["runs"], stored["landmarks"]
            if terrain.costs is None:
                self.bitmaps = stored["bitmaps"]
            else:
                self.exits = stored["exits"]

    def inherit(self, older: "GridTables", changed: States) -> None:
        """Take what is quick to update from the tables of a terrain that differs in a few cells."""
        is_few = _LINES_PER_UPDATE * len(changed) < min(self.terrain.passable.shape)
        if is_few and "bitmaps" in vars(older):
            revision, stale = (older._bitmaps_revision or Revision(older.bitmaps)).next(changed)
            update_bitmaps(self.terrain, revision.array, stale)
            self._bitmaps_revision, self.bitmaps = revision, revision.array

    def export(self, progress: bool | None) -> dict[str, Any]:
        """Every table, in built-in types and arrays, so that any later version can load it."""
        moves = {"bitmaps": self.bitmaps} if self.terrain.costs is None else {"exits": self.exits}
        found = {"landmarks": self.landmarks(progress), "runs": self.runs(Monitor())}
        return {"format": FORMAT, **moves, **found}

    @cached_property
    def open_count(self) -> int:
        return int(np.count_nonzero(self.terrain.passable))

    @cached_property
    def has_whole_steps(self) -> bool:
        terrain = self.terrain
        may_have = terrain.neighbors == 4 and terrain.least_cost.is_integer()
        return may_have and (
            terrain.costs is None or (terrain.step == "enter" and are_whole(terrain.costs))
        )

    @cached_property
    def typical_cost(self) -> float:
        """The median of a sample of the open cells."""
        if (costs := self.terrain.costs) is None:
            return self.terrain.least_cost
        sample = np.sort(costs.ravel()[:: costs.size // 1000 | 1])
        count = sample.searchsorted(math.inf)
        return float(sample[count // 2]) if count else self.terrain.least_cost

    @cached_property
    def is_rough(self) -> bool:
        """Whether most cells cost clearly more than the least, which the heuristic assumes."""
        return self.typical_cost >= 1.1 * self.terrain.least_cost

    @cached_property
    def exits(self) -> NDArray[np.uint8]:
        return find_exits(self.terrain)

    @cached_property
    def bitmaps(self) -> NDArray[np.uint64]:
        return make_bitmaps(self.terrain)

    def runs(self, monitor: Monitor) -> NDArray[np.uint32]:
        if self._runs is None:
            self._runs = find_runs(self.terrain, pack_rows(self.terrain), monitor)
        return self._runs

    def landmarks(self, progress: bool | None) -> Landmarks | None:
        if self._landmarks is None and self.terrain.passable.size <= MAX_LANDMARK_CELLS:
            with Progress(progress, "preparing", LANDMARK_COUNT, "landmarks") as bar:
                monitor = Monitor(lambda monitor: bar.reach(monitor.work))
                self._landmarks = find_landmarks(self, monitor)
        return self._landmarks

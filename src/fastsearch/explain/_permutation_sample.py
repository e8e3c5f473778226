"""The states of a permutation puzzle on which a heuristic is checked."""

from typing import Any

import numpy as np

from fastsearch._model.engine import Arcs
from fastsearch._model.options import Heuristic
from fastsearch._results.result import Result
from fastsearch._runtime.progress import Progress
from fastsearch._spaces import Permutations, inspection
from fastsearch._spaces.inspection import Indices
from fastsearch._spaces.lookups import RowLookup
from fastsearch.explain._sample import SAMPLED_STATES, Sample

_WALK_LENGTH = 50
_SEARCH_SECONDS = 2


class PermutationSample(Sample[Permutations]):
    """All the states that can reach a goal, if they are few enough.

    Otherwise half of the sample is the states nearest the goals, and half is on random walks that
    go on from there. A walk's length is only a bound on the distance.
    """

    def __init__(
        self, puzzle: Permutations, max_states: int | None, seed: int | None, progress: bool | None
    ) -> None:
        super().__init__(puzzle, progress)
        self._undoing = np.argsort(list(puzzle.moves.values()))
        goals, limit = list(map(bytes, inspection.goal_rows(puzzle))), max_states or SAMPLED_STATES
        rows = self._nearest(goals, limit)
        self.exhaustive = len(rows) <= limit
        if not self.exhaustive:
            rows = rows[: max(limit // 2, len(goals))]
            rows += self._walks(rows, (limit - len(rows)) // _WALK_LENGTH, seed)
        self._rows = self._array(list(dict.fromkeys(rows)))
        self._lookup = RowLookup(puzzle, self._rows, reverse=False)
        self.count, self.goals = len(self._rows), np.arange(len(goals))

    def _array(self, rows: list[bytes]) -> Any:
        return np.frombuffer(b"".join(rows), np.uint8).reshape(-1, self._undoing.shape[1])

    def _nearest(self, goals: list[bytes], limit: int) -> list[bytes]:
        """Breadth first, until there are no more or the limit is passed."""
        rows, seen, done = list(goals), set(goals), 0
        with Progress(self._progress, "exploring", None, "states") as progress:
            while done < len(rows) <= limit:
                block = rows[done : done + 256]
                before = np.ascontiguousarray(self._array(block)[:, self._undoing])
                found = dict.fromkeys(before.view(f"V{before.shape[2]}").ravel().tolist())
                rows += (row for row in found if row not in seen)
                seen.update(found)
                done += len(block)
                progress.reach(len(rows))
        return rows

    def _walks(self, near: list[bytes], count: int, seed: int | None) -> list[bytes]:
        draw = np.random.default_rng(seed)
        rows: list[bytes] = []
        ends = self._array(near[::-1][: max(count, 0)])
        for _ in range(_WALK_LENGTH):
            moves = self._undoing[draw.integers(len(self._undoing), size=len(ends))]
            ends = np.take_along_axis(ends, moves, axis=1)
            rows += map(bytes, ends)
        return rows

    def state(self, index: int) -> Any:
        return self._lookup.states(np.array([index]))[0]

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        return inspection.row_estimates(self._space, heuristic, self._rows[indices])

    def arcs(self) -> Arcs:
        return Arcs(*map(np.concatenate, zip(*self._lookup.arcs(), strict=True)))

    def search_from(self, index: int) -> Result | None:
        if self.exhaustive:
            return None
        return self._space.solve(self.state(index), timeout=_SEARCH_SECONDS)

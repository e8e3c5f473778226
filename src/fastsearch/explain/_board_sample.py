"""The boards on which a heuristic is checked, with their exact distances from the goal."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Arcs, Boards
from fastsearch._model.options import Heuristic
from fastsearch._spaces import Puzzle
from fastsearch._spaces.inspection import Floats, Indices
from fastsearch._spaces.slides import keys_of, locate, neighbors_of, outward_moves
from fastsearch.explain._sample import SAMPLED_STATES, WHOLE_STATES, Sample


class BoardSample(Sample[Puzzle]):
    """Layers outwards from the goal.

    A sample has whole layers until it is half full. It goes on with boards that are no more moves
    out than their Manhattan distance, which is then exact. Random boards and their neighbours,
    whose distances are not known, make up the rest.
    """

    def __init__(
        self,
        puzzle: Puzzle,
        max_states: int | None,
        seed: int | None,
        progress: bool | None,
    ) -> None:
        super().__init__(puzzle, progress)
        self.shape = puzzle.shape
        self._generator = np.random.default_rng(seed)
        cells = len(puzzle.goal)
        total = cells if min(puzzle.shape) == 1 else math.factorial(cells) // 2
        self.exhaustive = total <= (max_states or WHOLE_STATES)
        self.goals = np.array([0])
        self.count = 0
        self._groups: list[Boards] = []
        self._group_distances: list[float] = []
        self._pairs: list[Indices] = []  # of boards one move apart, as two rows

        budget = max_states or SAMPLED_STATES
        self._spread(math.inf if self.exhaustive else budget / 2, budget // 4)
        if not self.exhaustive:
            self._scatter(max(budget - self.count, 0) // 5)
        self._boards = np.concatenate(self._groups)

    def _add(self, boards: Boards, distance: float) -> int:
        """The number of the first."""
        self._groups.append(boards)
        self._group_distances.append(distance)
        self.count += len(boards)
        return self.count - len(boards)

    def _spread(self, near: float, far: int) -> None:
        layer = np.array([self._space.goal], np.uint8)
        keys = older_keys = keys_of(layer)
        first = self._add(layer, 0)
        width = max(1, 2 * far // (layer.size * sum(self._space.shape)))
        depth, is_whole = 0, True
        while len(layer) and self.count < near + far:
            depth += 1
            rows, children, reached = outward_moves(layer, self._space.shape, older_keys)
            new_keys, chosen, places = np.unique(reached, return_index=True, return_inverse=True)
            is_whole = is_whole and self.count + len(chosen) <= near
            if not is_whole:
                chosen = self._thinned(chosen, 20 * width)
            boards = children.take(chosen, axis=0)
            if not is_whole:
                exact = np.flatnonzero(self._values(boards, "manhattan") == depth)
                kept = self._thinned(exact, width)
                boards, new_keys = boards[kept], reached[chosen[kept]]
                if not len(boards):
                    return
                places, joined = locate(new_keys, reached)
                rows, places = rows[joined], places[joined]
            self._pairs.append(np.stack([first + rows, self.count + places]))
            first = self._add(boards, depth)
            layer, keys, older_keys = boards, new_keys, keys

    def _thinned(self, items: NDArray[np.intp], most: int) -> NDArray[np.intp]:
        """In their order."""
        return items[np.sort(self._generator.permutation(len(items))[:most])]

    def _scatter(self, count: int) -> None:
        boards = self._space.random(count, seed=int(self._generator.integers(2**32)))
        boards = boards.reshape(count, len(self._space.goal))
        rows, neighbors = neighbors_of(boards, self._space.shape)
        first = self._add(boards, math.inf)
        beside = self._add(neighbors, math.inf)
        self._pairs.append(np.stack([first + rows, np.arange(beside, self.count)]))

    def _values(self, boards: Boards, heuristic: Heuristic) -> Any:
        return self._space.heuristic(boards.reshape(-1, *self._space.shape), heuristic)

    def state(self, index: int) -> tuple[int, ...]:
        return tuple(self._boards[index].tolist())

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        return self._values(
            self._boards.take(indices, axis=0), "manhattan" if heuristic is None else heuristic
        )

    def arcs(self) -> Arcs:
        pairs = np.hstack([np.empty((2, 0), np.intp), *self._pairs])
        return Arcs(pairs.ravel(), pairs[::-1].ravel(), np.broadcast_to(1.0, pairs.size))

    def distances(self) -> Floats:
        return np.array(self._group_distances, np.float64).repeat(list(map(len, self._groups)))

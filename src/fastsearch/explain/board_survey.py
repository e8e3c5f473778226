"""The boards on which a heuristic is checked, with their exact distances from the goal."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch.engine import Arcs, Boards
from fastsearch.explain.survey import SAMPLED_STATES, WHOLE_STATES, Survey
from fastsearch.options import Heuristic
from fastsearch.spaces import Puzzle
from fastsearch.spaces.insides import Floats, Indices


class BoardSurvey(Survey[Puzzle]):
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
        numbers = np.pad(np.arange(cells).reshape(puzzle.shape), 1, constant_values=-1)
        sides = numbers[:-2, 1:-1], numbers[1:-1, :-2], numbers[1:-1, 2:], numbers[2:, 1:-1]
        self._neighbors = np.stack(sides, axis=-1).reshape(cells, 4)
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

    def _moves(self, boards: Boards) -> tuple[Indices, Indices, Indices]:
        """For each move on each board: the board's row, and the blank's cell before and after."""
        blanks = boards.argmin(axis=1)
        rows, moves = np.nonzero(self._neighbors[blanks] >= 0)
        return rows, blanks[rows], self._neighbors[blanks[rows], moves]

    def _spread(self, near: float, far: int) -> None:
        layer = np.array([self._space.goal], np.uint8)
        weights = _key_weights(layer.size)
        keys = older_keys = layer @ weights
        first = self._add(layer, 0)
        width = max(1, 2 * far // (layer.size * sum(self._space.shape)))
        depth, is_whole = 0, True
        while len(layer) and self.count < near + far:
            depth += 1
            rows, blanks, cells = self._moves(layer)
            reached = keys[rows] + layer[rows, cells] * (weights[blanks] - weights[cells])
            order = reached.argsort(kind="stable")
            # A move changes the distance by one, so it goes back a layer or on to the next.
            order = order[~_locate(older_keys, reached[order])[1]]
            rows, blanks, cells, reached = (part[order] for part in (rows, blanks, cells, reached))
            new_keys, chosen = np.unique(reached, return_index=True)
            is_whole = is_whole and self.count + len(chosen) <= near
            if not is_whole:
                chosen = self._thinned(chosen, 20 * width)
            boards = _slid(layer[rows[chosen]], blanks[chosen], cells[chosen])
            if not is_whole:
                exact = np.flatnonzero(self._values(boards, "manhattan") == depth)
                kept = self._thinned(exact, width)
                boards, new_keys = boards[kept], reached[chosen[kept]]
            if len(boards):
                places, joined = _locate(new_keys, reached)
                self._pairs.append(np.stack([first + rows, self.count + places])[:, joined])
            first = self._add(boards, depth)
            layer, keys, older_keys = boards, new_keys, keys

    def _thinned(self, items: NDArray[np.intp], most: int) -> NDArray[np.intp]:
        """In their order."""
        return items[np.sort(self._generator.permutation(len(items))[:most])]

    def _scatter(self, count: int) -> None:
        boards = self._space.random(count, seed=int(self._generator.integers(2**32)))
        boards = boards.reshape(count, len(self._space.goal))
        rows, blanks, cells = self._moves(boards)
        first = self._add(boards, math.inf)
        beside = self._add(_slid(boards[rows], blanks, cells), math.inf)
        self._pairs.append(np.stack([first + rows, np.arange(beside, self.count)]))

    def _values(self, boards: Boards, heuristic: Heuristic) -> Any:
        return self._space.heuristic(boards.reshape(-1, *self._space.shape), heuristic)

    def state(self, index: int) -> tuple[int, ...]:
        return tuple(self._boards[index].tolist())

    def _estimate(self, heuristic: Heuristic | None, indices: Indices) -> Any:
        return self._values(self._boards[indices], "manhattan" if heuristic is None else heuristic)

    def arcs(self) -> Arcs:
        pairs = np.hstack([np.empty((2, 0), np.intp), *self._pairs])
        return Arcs(pairs.ravel(), pairs[::-1].ravel(), np.broadcast_to(1.0, pairs.size))

    def distances(self) -> Floats:
        return np.array(self._group_distances, np.float64).repeat(list(map(len, self._groups)))


def _locate(known: Indices, wanted: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    """The place of each wanted key among some sorted ones, and whether it is there at all."""
    places = known.searchsorted(wanted)
    return places, known.take(places, mode="clip") == wanted


def _key_weights(cells: int) -> NDArray[np.uint64]:
    """A board's key is its tiles times these: exact up to 16 cells, and beyond that a hash."""
    if cells <= 16:
        return np.uint64(16) ** np.arange(cells, dtype=np.uint64)
    return np.random.default_rng(0).integers(2**64, size=cells, dtype=np.uint64)


def _slid(boards: Boards, blanks: Indices, cells: Indices) -> Boards:
    """The same array, with each blank moved to its cell."""
    rows = np.arange(len(boards))
    boards[rows, blanks] = boards[rows, cells]
    boards[rows, cells] = 0
    return boards

"""Which states of a permutation puzzle can be seen, with no search, never to reach a goal."""

import math
import random
import time
from typing import NamedTuple

import numpy as np

from fastsearch._model.engine import Boards
from fastsearch._runtime.locks import Lock

_IDENTITY = bytes(range(256))
_SAMPLE = 10  # Schreier generators
_BLOCK = 4096  # states at a time


def _table(permutation: bytes) -> bytes:
    """`second.translate(_table(first))` is the one move that does as `first` and then `second`."""
    return permutation + _IDENTITY[len(permutation) :]


class _Level(NamedTuple):
    """A group in the chain. It fixes the base places of those before it."""

    base: int
    inverses: dict[int, bytes]  # of `members`, as tables
    members: dict[int, bytes]  # one for each place whose content the group can bring to the base
    generators: list[bytes]  # as tables


_Task = tuple[int, list[bytes]]
"""A level, and permutations that it must come to hold."""


class Group:
    """The permutations that some moves generate, as a chain of ever smaller groups.

    This is the Schreier-Sims method (Sims, "Computational methods in the study of permutation
    groups", 1970). Each level passes down the Schreier generators of the next. A few of them, at
    random, nearly always generate it all, so those go first and the rest are only checked.
    """

    def __init__(self, moves: Boards) -> None:
        self._identity = _IDENTITY[: moves.shape[1]]
        self._draw, self._lock = random.Random(0), Lock()
        given, mixed = list(map(bytes, moves)), [self._identity] * 2
        for move in given * (2 + 200 // len(given)):
            which = self._draw.randrange(2)
            mixed[which] = mixed[which].translate(_table(move)).translate(_table(mixed[which - 1]))
        # A chain as large as the orbits and the parity allow needs no checking.
        self._most = math.prod(map(math.factorial, np.bincount(orbits_of(moves)).tolist()))
        if self._most > 1 and all(map(_is_even, given)):
            self._most //= 2
        # Each step replaces the pair whole, so threads and Ctrl-C never meet it half made.
        self._state: tuple[list[_Level], list[_Task]] = [], [(0, mixed + given)]

    def complete(self, deadline: float) -> bool:
        """Work on the chain until it is whole, or until the deadline. Returns whether it is."""
        while self._state[1]:
            if time.monotonic() >= deadline:
                return False
            with self._lock():
                self._state = self._step(*self._state)
        return True

    def holds(self, permutation: bytes) -> bool:
        return self._sifts(permutation, self._state[0])

    def _sifts(self, permutation: bytes, levels: list[_Level]) -> bool:
        try:
            for base, inverses, _, _ in levels:
                permutation = permutation.translate(inverses[permutation[base]])
        except KeyError:
            return False
        return permutation == self._identity

    def _step(self, levels: list[_Level], tasks: list[_Task]) -> tuple[list[_Level], list[_Task]]:
        if not tasks or math.prod(len(level.members) for level in levels) == self._most:
            return levels, []
        *tasks, (depth, wanted) = tasks
        below = levels[depth:]
        missing = [permutation for permutation in wanted if not self._sifts(permutation, below)]
        if not missing:
            return levels, tasks
        if not below:
            base = next(place for place, source in enumerate(missing[0]) if source != place)
            below = [_Level(base, {base: _IDENTITY}, {base: self._identity}, [])]
        level, passed = self._extended(below[0], missing[:2])
        few = self._draw.sample(passed, min(len(passed), _SAMPLE))
        tasks = [(depth + 1, passed), *tasks, (depth, missing[2:]), (depth + 1, few)]
        return [*levels[:depth], level, *below[1:]], tasks

    def _extended(self, old: _Level, more: list[bytes]) -> tuple[_Level, list[bytes]]:
        """The level with more generators, and the Schreier generators that are new."""
        added = list(map(_table, more))
        level = _Level(old.base, {**old.inverses}, {**old.members}, old.generators + added)
        waiting, passed = [(member, added) for member in old.members.values()], []
        for member, generators in waiting:
            for product in map(member.translate, generators):
                if (source := product[old.base]) in level.members:
                    passed.append(product.translate(level.inverses[source]))
                else:
                    level.members[source] = product
                    level.inverses[source] = bytes.maketrans(product, self._identity)
                    waiting.append((product, level.generators))
        return level, passed


def _is_even(move: bytes) -> bool:
    sources, swaps = list(move), 0
    for place in range(len(sources)):
        while (source := sources[place]) != place:
            sources[place], sources[source] = sources[source], source
            swaps += 1
    return swaps % 2 == 0


def orbits_of(moves: Boards) -> Boards:
    """For each place, the first of the places that moves can connect it with."""
    first = np.arange(moves.shape[1], dtype=np.uint8)
    while (lower := np.minimum(first, first[moves].min(axis=0))).tobytes() != first.tobytes():
        first = lower[lower]
    return first


class Invariants:
    """Moves keep each orbit's labels. Where all labels differ, the group says all that is left."""

    def __init__(self, moves: Boards, goals: Boards) -> None:
        self._orbits = orbits_of(moves).astype(np.uint16) << 8
        self._group = Group(moves)
        # For each way of filling the orbits, a table from label to place for each goal that has it.
        # None stands for goals whose labels repeat.
        self._goals: dict[bytes, list[bytes] | None] = {}
        for filling, goal in zip(self._fillings(goals), map(bytes, goals), strict=True):
            tables = self._goals.setdefault(filling, [] if len(set(goal)) == len(goal) else None)
            if tables is not None:
                tables.append(bytes.maketrans(goal, _IDENTITY[: len(goal)]))

    def _fillings(self, states: Boards) -> list[bytes]:
        pairs = np.sort(np.bitwise_or(states, self._orbits, order="C"))
        return pairs.view(f"V{2 * states.shape[1]}").ravel().tolist()  # type: ignore[no-any-return]

    def fills_orbits(self, state: bytes) -> bool:
        """Whether some goal has the same labels as the state in each orbit."""
        return self._fillings(np.frombuffer(state, np.uint8)[None])[0] in self._goals

    def ruled_out(self, states: Boards, deadline: float) -> list[int]:
        """The numbers of those that cannot reach a goal. The group waits only for the deadline."""
        found = []
        for begin in range(0, len(states), _BLOCK):
            block = states[begin : begin + _BLOCK]
            rows = block.view(f"V{states.shape[1]}").ravel().tolist()
            for number, (filling, row) in enumerate(zip(self._fillings(block), rows, strict=True)):
                tables = self._goals.get(filling, [])
                if tables is not None and not self._may_reach(row, tables, deadline):
                    found.append(begin + number)
        return found

    def _may_reach(self, state: bytes, tables: list[bytes], deadline: float) -> bool:
        if tables and not self._group.complete(deadline):
            return True
        return any(map(self._group.holds, map(state.translate, tables)))

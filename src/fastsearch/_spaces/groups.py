"""Which states of a permutation puzzle can be seen, with no search, never to reach a goal."""

import random
import time
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fastsearch._model.engine import Boards
from fastsearch._runtime.locks import Lock

_IDENTITY = bytes(range(256))
_BLOCK = 4096  # states at a time


def _then(first: bytes, second: bytes) -> bytes:
    """The one move that does as these two do."""
    return second.translate(first + _IDENTITY[len(first) :])


class _Level(NamedTuple):
    """A group in the chain. It fixes the base places of those before it."""

    base: int
    generators: list[bytes]
    members: dict[int, bytes]  # one for each place whose content the group can bring to the base
    inverses: dict[int, bytes]  # of those, as tables for `bytes.translate`


class Group:
    """The permutations that some moves generate, as a chain of ever smaller groups.

    This is the Schreier-Sims method, in the form of Knuth, "Efficient representation of perm
    groups" (1991). Its time goes by about the third power of the places.
    """

    def __init__(self, moves: list[bytes]) -> None:
        self._identity = _IDENTITY[: len(moves[0])]
        self._levels: list[_Level] = []
        self._lock = Lock()
        # A few random products mostly generate it all, and few generators keep the work small.
        draw, products = random.Random(0), [self._identity] * 2
        for move in moves * 3:
            which = draw.randrange(2)
            products[which] = _then(_then(products[which], move), products[which - 1])
        # Each task is (whether it is a new generator, its level, the permutation).
        self._tasks = [(True, 0, move) for move in moves + products]

    def complete(self, deadline: float) -> bool:
        """Work on the chain until it is whole, or until the deadline. Returns whether it is."""
        while self._tasks and time.monotonic() < deadline:
            with self._lock():
                for _ in range(64):
                    self._do_task()
        return not self._tasks

    def _do_task(self) -> None:
        """It stays listed until it is done, and may be done twice, so Ctrl-C loses nothing."""
        if not self._tasks:
            return
        is_generator, depth, permutation = self._tasks[-1]
        more = (self._add_generator if is_generator else self._add_member)(depth, permutation)
        self._tasks[-1:] = more

    def _add_generator(self, depth: int, generator: bytes) -> list[tuple[bool, int, bytes]]:
        if self.holds(generator, depth):
            return []
        if depth == len(self._levels):
            base = next(place for place, source in enumerate(generator) if source != place)
            self._levels.append(_Level(base, [], {base: self._identity}, {base: _IDENTITY}))
        level = self._levels[depth]
        level.generators.append(generator)
        return [(False, depth, _then(generator, member)) for member in level.members.values()]

    def _add_member(self, depth: int, member: bytes) -> list[tuple[bool, int, bytes]]:
        level = self._levels[depth]
        source = member[level.base]
        if level.members.setdefault(source, member) is not member:
            return [(True, depth + 1, member.translate(level.inverses[source]))]
        level.inverses[source] = bytes.maketrans(member, self._identity)
        return [(False, depth, _then(generator, member)) for generator in level.generators]

    def holds(self, permutation: bytes, depth: int = 0) -> bool:
        for base, _, _, inverses in self._levels[depth:]:
            if (inverse := inverses.get(permutation[base])) is None:
                return False
            permutation = permutation.translate(inverse)
        return permutation == self._identity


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
        self._group = Group(list(map(bytes, moves)))
        # For each way of filling the orbits, a table from label to place for each goal that has it.
        # None stands for goals whose labels repeat.
        self._goals: dict[bytes, list[bytes] | None] = {}
        places = _IDENTITY[: goals.shape[1]]
        grouped = defaultdict(list)
        for filling, goal in zip(self._fillings(goals), map(bytes, goals), strict=True):
            grouped[filling].append(goal)
        for filling, alike in grouped.items():
            differ = len(set(alike[0])) == len(places)
            tables = [bytes.maketrans(goal, places) for goal in alike if differ]
            self._goals[filling] = tables or None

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

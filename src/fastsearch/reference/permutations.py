"""Permutation puzzles. A state is a tuple of bytes, and so is a move."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from fastsearch._model.engine import Ending
from fastsearch._model.options import Options
from fastsearch.reference.domain import Domain, Node
from fastsearch.reference.search import Search

Row = tuple[int, ...]


def moved(state: Row, move: Row) -> Row:
    return tuple([state[place] for place in move])


class PermutationPuzzle(Domain):
    def __init__(self, moves: list[Row], goals: set[Row], start: Row, options: Options) -> None:
        super().__init__(options)
        self.moves, self.goals, self.start = moves, goals, start
        self.inverses = [tuple(sorted(move, key=move.__getitem__)) for move in moves]
        self.scale = options.scale
        self.goes_backward = False

    def is_goal(self, state: Row) -> bool:
        return state in self.goals

    def successors(self, node: Node) -> Iterator[tuple[Row, float]]:
        if self.goes_backward:
            return self.predecessors(node)
        return ((moved(node.state, move), 1.0) for move in self.moves)

    def predecessors(self, node: Node) -> Iterator[tuple[Row, float]]:
        return ((moved(node.state, move), 1.0) for move in self.inverses)

    def named_estimate(self, state: Row) -> float:
        """Hamming distance, over the most that one move can mend."""
        misplaced = min(sum(map(int.__ne__, state, goal)) for goal in self.goals)
        return float(math.ceil(misplaced / self.scale))

    def steps(self, path: list[Node]) -> Any:
        codes = [
            [moved(old.state, move) for move in self.moves].index(new.state)
            for old, new in pairwise(path)
        ]
        return bytes(codes) if len(self.moves) <= 256 else np.array(codes, np.uint32)


def from_both_ends(puzzle: PermutationPuzzle, search: Search) -> Node | Ending:
    """Breadth-first search from the start and from the goals, a layer of the smaller at a time.

    The start's layers are in the order of their moves. So the first of their nodes that the goals'
    side knows is on the first shortest solution.
    """
    ahead, moves_made = [Node(puzzle.start)], {puzzle.start: 0}
    behind, moves_left = [Node(goal) for goal in puzzle.goals], dict.fromkeys(puzzle.goals, 0)
    while not (met := [node for node in ahead if node.state in moves_left]):
        if not ahead or not behind:
            return Ending.EXHAUSTED
        if ahead[0].depth + behind[0].depth + 1 > search.options.max_cost:
            return Ending.MAX_COST
        puzzle.goes_backward = len(behind) < len(ahead)
        if puzzle.goes_backward:
            behind = _next_layer(search, behind, moves_left, len(moves_made))
        else:
            ahead = _next_layer(search, ahead, moves_made, len(moves_left))
    node, puzzle.goes_backward = met[0], False
    for left in reversed(range(moves_left[node.state])):
        nearer = (step for step in puzzle.successors(node) if moves_left.get(step[0]) == left)
        node = node.child(*next(nearer))
    return node


def _next_layer(search: Search, layer: list[Node], depths: dict[Row, int], held: int) -> list[Node]:
    """`held` is how many states the other side has."""
    following = []
    for node in layer:
        for child in search.expand(node):
            if child.state not in depths:
                search.note_entry(child, (), held + len(depths) + 1)
                depths[child.state] = child.depth
                following.append(child)
    return following

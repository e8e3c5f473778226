"""The steps of a user's problem, for whatever follows them outside a search."""

from collections.abc import Hashable, Iterator

from fastsearch._model.engine import Successors
from fastsearch._model.values import (
    checked_iterator,
    checked_step,
    checked_successor,
    refuse_unhashable,
)


def checked_steps(successors: Successors, state: Hashable) -> Iterator[tuple[Hashable, float]]:
    """Each successor and its cost, refusing what a search would refuse."""
    for item in checked_iterator(successors(state), state):
        successor, cost = checked_successor(item, state)[:2]
        refuse_unhashable(successor, "a successor")
        yield successor, checked_step(cost, state, successor)

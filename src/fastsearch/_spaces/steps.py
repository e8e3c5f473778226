"""The steps of a user's problem, for whatever follows them outside a search."""

import math
from collections.abc import Hashable, Iterable, Iterator
from operator import itemgetter
from typing import Any

from fastsearch._model.engine import Successors
from fastsearch._model.values import (
    checked_iterator,
    checked_step,
    checked_successor,
    refuse_unhashable,
    show,
)


def checked_steps(successors: Successors, state: Hashable) -> Iterator[tuple[Hashable, float]]:
    """Each successor and its cost, refusing what a search would refuse."""
    return (step[:2] for step in _named_steps(successors, state))


def _named_steps(successors: Successors, state: Hashable) -> Iterator[tuple[Hashable, float, Any]]:
    for item in checked_iterator(successors(state), state):
        successor, cost, move = checked_successor(item, state)
        refuse_unhashable(successor, "a successor")
        yield successor, checked_step(cost, state, successor), move


def retraced(
    successors: Successors, state: Hashable, steps: Iterable[tuple[Hashable, float]]
) -> Iterator[tuple[Hashable, float, Any]]:
    """The (state, cost) steps that a search found backwards, as `successors` gives them.

    Only it knows the names of the moves in that direction, and whether they exist at all.
    """
    for wanted, cost in steps:
        named = _named_steps(successors, state)
        matches = [step for step in named if math.isclose(step[1], cost) and step[0] == wanted]
        if not matches:
            raise ValueError(
                f"the search from the goal found a step from {show(state)} to {show(wanted)} that "
                f"costs {cost:.15g}, but successors({show(state)}) gives no such step; "
                "predecessors must mirror successors, and so must a problem that is reversible"
            )
        yield (step := min(matches, key=itemgetter(1)))
        state = step[0]

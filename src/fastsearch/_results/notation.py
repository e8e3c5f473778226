"""How an engine's steps become the user's states and moves."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._runtime.pickling import stored_as


@stored_as("states")
class Notation:
    """Turns an engine's steps into the user's states and moves. Here the steps are the states."""

    steps_are_moves = False
    """Whether the steps are move codes. Otherwise each stands for a state, the start included."""

    needs_start = False
    """Whether `path` must be given the start, so that a batch has to keep them all."""

    @property
    def board_shape(self) -> tuple[int, int] | None:
        """(rows, columns), if the states are the boards of a sliding puzzle."""
        return None

    def state(self, state: Any) -> Any:
        """From a state as the engine describes it."""
        return state

    def path(self, start: Any, steps: Any) -> list[Any]:
        """`start` is None where a batch has not kept it."""
        return list(steps)

    def states(self, steps: NDArray[Any]) -> NDArray[Any]:
        return steps

    def moves(self, steps: Any) -> Any:
        """A string of letters, a list of names, or None if the moves have no names."""
        return None

    def moves_of_each(self, steps: NDArray[Any], offsets: NDArray[Any]) -> list[Any] | None:
        """For the paths of a batch."""
        return self._each(steps, offsets) if self.steps_are_moves else None

    def _each(self, steps: NDArray[Any], offsets: NDArray[Any]) -> list[Any]:
        return [self.moves(steps[begin:end]) for begin, end in pairwise(offsets.tolist())]

    def why_ruled_out(self, start: Any) -> str:
        return "the set of goals is empty"


StateNotation = Notation  # its name in the pickles of version 0.1.0

STATES = Notation()


@stored_as("named moves")
class PairNotation(Notation):
    """On a problem a step is a state, and the move that led to it or None."""

    def path(self, start: Any, steps: Any) -> list[Any]:
        return [state for state, _ in steps]

    def states(self, steps: NDArray[Any]) -> NDArray[Any]:
        return np.fromiter((state for state, _ in steps), object, len(steps))

    def moves(self, steps: Any) -> list[Any] | None:
        moves = [move for _, move in steps[1:]]
        return None if moves and all(move is None for move in moves) else moves

    def moves_of_each(self, steps: NDArray[Any], offsets: NDArray[Any]) -> list[Any] | None:
        is_named = any(move is not None for _, move in steps)
        return self._each(steps, offsets) if is_named else None


PAIRS = PairNotation()


class Walk(NamedTuple):
    """A path as a result holds it. Its states may be too many to list at once."""

    notation: Notation
    start: Any
    steps: Any

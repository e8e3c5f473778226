"""Checks the moves and states of a permutation puzzle, and turns them into rows of bytes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Boards
from fastsearch._model.values import is_integer, show
from fastsearch._runtime.pickling import stored_as

MAX_PLACES = 256


def in_order(items: Any, what: str, content: str) -> list[Any]:
    """As a list of plain Python values."""
    listed = items.tolist() if hasattr(items, "tolist") else items
    if not isinstance(listed, Iterable) or isinstance(listed, Set | Mapping):
        raise TypeError(f"{what} must be a sequence of {content}, not {show(items)}")
    return list(listed)


def checked_moves(moves: object, inverses: bool) -> dict[str, bytes]:
    if not isinstance(moves, Mapping):
        raise TypeError(f"moves must be a dict from names to permutations, not {show(moves)}")
    if not moves:
        raise ValueError("there must be at least one move")
    checked: dict[str, bytes] = {}
    for name, move in moves.items():
        if not isinstance(name, str):
            raise TypeError(f"the name of a move must be a string, not {show(name)}")
        sources = in_order(move, f"move {show(name)}", "places")
        first = next(iter(checked), None)
        if first is not None and len(sources) != len(checked[first]):
            raise ValueError(
                f"moves must all have the same length, but {show(name)} has {len(sources)} places "
                f"and {show(first)} has {len(checked[first])}"
            )
        checked[str(name)] = _checked_permutation(sources, f"move {show(name)}")
    known = set(checked.values())
    for name, move in list(checked.items()) if inverses else ():
        inverse = bytes(sorted(range(len(move)), key=move.__getitem__))
        if inverse in known:
            continue
        if (primed := f"{name}'") in checked:
            raise ValueError(
                f"the inverse of {show(name)} would be named {show(primed)}, but that is another "
                "move; rename it, or pass inverses=False"
            )
        checked[primed] = inverse
        known.add(inverse)
    return checked


def _checked_permutation(sources: list[Any], what: str) -> bytes:
    if not 1 <= (count := len(sources)) <= MAX_PLACES:
        raise ValueError(f"{what} has {count} places, and a puzzle may have 1 to {MAX_PLACES}")
    problem = f"{what} is not a permutation of 0 to {count - 1}"
    for source in sources:
        if not is_integer(source) or isinstance(source, bool):
            raise TypeError(f"{problem}: {show(source)} is not an integer")
    if missing := set(range(count)).difference(sources):
        outside = [source for source in sources if not 0 <= source < count]
        extra = show(outside[0]) if outside else f"{Counter(sources).most_common(1)[0][0]} repeated"
        raise ValueError(f"{problem}: it has {extra}, and no {min(missing)}")
    return bytes(sources)


@stored_as("labels of places")
class Labels:
    """Gives each of the goals' labels a byte. Integers from 0 to 255 are their own."""

    def __init__(self, goals: list[list[Any]], places: int) -> None:
        self.places = places
        try:
            labels = list(dict.fromkeys(chain.from_iterable(goals)))
        except TypeError as error:
            raise TypeError(f"the goal's labels must be hashable: {error}") from None
        if len(labels) > MAX_PLACES:
            raise ValueError(f"the goals have {len(labels)} labels, and may have {MAX_PLACES}")
        self.are_bytes = all(
            is_integer(label) and not isinstance(label, bool) and 0 <= label < 256
            for label in labels
        )
        self._labels = list(range(256)) if self.are_bytes else labels
        self._codes: dict[Hashable, int] = {
            label: int(label) if self.are_bytes else code for code, label in enumerate(labels)
        }

    def row(self, state: object, what: str = "the state") -> bytes:
        labels = state if isinstance(state, tuple | list | str) else in_order(state, what, "labels")
        if len(labels) != self.places:
            advice = "; each character of a string is a label, so split it if it has separators"
            raise ValueError(
                f"{what} has {len(labels)} places, but the moves have {self.places}"
                + advice * (isinstance(state, str) and len(labels) > self.places)
            )
        try:
            return bytes(map(self._codes.__getitem__, labels))
        except TypeError as error:
            raise TypeError(f"the labels of {what} must be hashable: {error}") from None
        except KeyError as error:
            label, known = show(error.args[0]), show(list(self._codes))
            raise ValueError(
                f"{what} has the label {label}, which is not among the goal's: {known}"
            ) from None

    def rows(self, states: Any) -> Boards:
        if hasattr(states, "__array__"):
            states = np.asanyarray(states)
            if self._fits_whole(states):
                return np.array(states, np.uint8, order="C")
            states = states.tolist()
        if isinstance(states, str | Mapping) or not isinstance(states, Iterable):
            raise TypeError(f"states must be an iterable of states, not {show(states)}")
        rows = (self.row(state, f"state {number}") for number, state in enumerate(states))
        return np.frombuffer(bytearray().join(rows), np.uint8).reshape(-1, self.places)

    def _fits_whole(self, array: NDArray[Any]) -> bool:
        """Whether it is good as it stands. If not, `row` will find what is wrong."""
        is_plain = type(array) is np.ndarray and array.dtype.kind in "iu"
        if not (self.are_bytes and is_plain and array.shape[1:] == (self.places,)):
            return False
        return bool(np.isin(array, list(self._codes.values()), kind="table").all())

    def state(self, row: Iterable[int]) -> tuple[Any, ...]:
        return tuple(row if self.are_bytes else map(self._labels.__getitem__, row))

    def array(self, rows: Boards) -> NDArray[Any]:
        """Of the labels: uint8 if they fit, and otherwise objects."""
        return rows if self.are_bytes else np.fromiter(self._labels, object)[rows]

    def states(self, rows: Boards) -> list[Any]:
        return list(zip(*self.array(rows).T.tolist(), strict=True))

    def packed(self, rows: Any) -> Any:
        """A batched heuristic's argument."""
        array = np.array(rows, np.uint8)  # a copy, which the function may change
        return array if self.are_bytes else self.states(array)

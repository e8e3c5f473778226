"""Reads the user's starts and goals as indices, on a graph or a grid."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import Routes, RouteSolver, States
from fastsearch._spaces.arrays import as_array, refuse_masked
from fastsearch._spaces.numbering import Numbering
from fastsearch._spaces.space import Space

_FLAGS = bool, np.bool_


class IndexedSpace(Space[RouteSolver]):
    _numbering: Numbering

    def _is_open(self, indices: Any) -> Any:
        """For an index, or an array or slice of them, whether a path may start or end there."""
        return True

    def _listed(self, states: Any, what: str) -> States:
        if self._numbering.is_one(states):
            return np.array([self._numbering.index(states, f"the {what}")], np.uint32)
        return self._numbering.indices(self._in_order(states, f"{what}s"), what)

    def _goal_indices(self, goal: Any, what: str) -> list[int]:
        if isinstance(goal, set):
            indices = np.unique(self._numbering.indices(list(goal), f"{what}'s member"))
            return indices[np.broadcast_to(self._is_open(indices), indices.shape)].tolist()  # type: ignore[no-any-return]
        try:
            index = self._numbering.index(goal, what)
        except (TypeError, ValueError) as error:
            if not self._numbering.are_several(goal):
                raise
            raise type(error)(f"{error}; for the nearest of several, pass a set") from None
        return [index] if self._is_open(index) else []

    def _routes(self, starts: Any, goals: Any) -> Routes:
        origins = self._listed(starts, "start")
        one_goal = isinstance(goals, set) or self._numbering.is_one(goals)
        targets, spans = self._goal_spans([goals] if one_goal else self._in_order(goals, "goals"))
        if one_goal:
            spans = spans.repeat(len(origins), axis=0)
        elif len(origins) == 1 and self._numbering.is_one(starts):
            origins = origins.repeat(len(spans))
        elif len(origins) != len(spans):
            raise ValueError(f"there are {len(origins)} starts, but {len(spans)} goals")
        if (is_open := self._is_open(origins)) is not True and np.count_nonzero(~is_open):
            spans[~is_open] = 0
        return Routes(origins, targets, spans)

    def _goal_spans(self, goals: Any) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
        plain = isinstance(goals, np.ndarray) and goals.dtype != object
        if plain or not any(issubclass(kind, set) for kind in set(map(type, goals))):
            with suppress(TypeError, ValueError):  # the loop below explains a bad goal
                targets = self._numbering.indices(goals, "goal")
                spans = np.empty((len(targets), 2), np.int64)
                spans[:, 0] = rows = np.arange(len(targets))
                spans[:, 1] = rows + self._is_open(targets)
                return targets, spans
        goals = list(goals)  # keeps each alive, so that no two share an identity
        flat: list[int] = []
        span_of: dict[int, tuple[int, int]] = {}  # by identity, so a shared set is stored once
        for row, goal in enumerate(goals):
            if id(goal) not in span_of:
                begin = len(flat)
                flat += self._goal_indices(goal, f"goal {row}")
                span_of[id(goal)] = begin, len(flat)
        return np.array(flat, np.uint32), np.array([span_of[id(goal)] for goal in goals], np.int64)

    def _in_order(self, states: Any, what: str) -> Sequence[Any] | NDArray[Any]:
        if isinstance(states, set | frozenset):
            raise TypeError(f"{what} must be in an order, which a {type(states).__name__} is not")
        is_pair = type(states) is tuple and len(states) == len(self._numbering.shape) == 2
        if is_pair and all(getattr(part, "ndim", 0) for part in states):
            raise TypeError(
                f"the {what} are two arrays, which may be rows and columns or two cells; for those "
                "of numpy.where pass numpy.column_stack of them, and for two cells a list"
            )
        if hasattr(states, "__array__"):
            listed: Any = as_array(states, what)
            first = listed.flat[0] if listed.size else None
        else:
            listed = states if isinstance(states, list | tuple) else list(states)
            refuse_masked(listed, what)
            first = listed[0] if listed else None
        if isinstance(first, _FLAGS):
            self._refuse_mask(first, what)
        return listed  # type: ignore[no-any-return]

    def _refuse_mask(self, flag: Any, what: str) -> None:
        """True and False would otherwise find the labels 1 and 0."""
        numbering = self._numbering
        with suppress(TypeError, ValueError):
            if isinstance(numbering.state(numbering.index(bool(flag), what)), _FLAGS):
                return
        advice = "numpy.argwhere(mask)"
        if len(numbering.shape) == 1:
            advice = "[graph.nodes[at] for at in numpy.flatnonzero(mask)]"
        raise TypeError(f"the {what} are booleans; for those that a mask marks, pass {advice}")

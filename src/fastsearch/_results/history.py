"""When each node of a traced search entered OPEN and left it. Every list of a trace follows."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastsearch._model import ragged
from fastsearch._model.algorithms import TRAITS
from fastsearch._model.engine import Record
from fastsearch._model.options import Options
from fastsearch._results.notation import STATES, Notation
from fastsearch._runtime.locks import cached_property
from fastsearch._runtime.pickling import stored_as

Numbers = NDArray[np.intp]

NEVER = np.iinfo(np.intp).max
"""As a step, later than any. As a node, none."""


@stored_as("history")
class History:
    """Arrays by node. Nodes are numbered as they entered, and steps from 1.

    A state that enters anew is a new node, so the nodes form a tree.
    """

    def __init__(
        self, record: Record | None, solved: bool, notation: Notation, options: Options
    ) -> None:
        states, parents, g, h, keys, taken, self._incumbents = record or Record.empty()
        self.algorithm, self.weight, self.width = options.algorithm, options.weight, options.width
        self.solved = solved
        self.shape = notation.board_shape
        self.count = len(states)
        self._states = states
        self._notation = notation
        self.parents, self.taken = np.asarray(parents, np.intp), np.asarray(taken, np.intp)
        self.g, self.h = np.asarray(g, np.float64), np.asarray(h, np.float64)
        self.keys = np.atleast_2d(np.asarray(keys).T)

    def state(self, node: int) -> Any:
        state = self._states[node]
        if isinstance(self._states, np.ndarray):
            state = tuple(state.tolist()) if state.ndim else state.item()
        return self._notation.state(state)

    def states(self, nodes: ArrayLike) -> list[Any]:
        known, numbers = self._states, np.asarray(nodes, np.intp)
        if not isinstance(known, np.ndarray):
            return [self._notation.state(known[node]) for node in numbers.tolist()]
        chosen = known.take(numbers, axis=0)
        if known.ndim == 1:
            return self._notation.path(None, chosen)
        rows = zip(*chosen.T.tolist(), strict=True)
        return list(rows if self.shape else map(self._notation.state, rows))

    @property
    def deepens(self) -> bool:
        return TRAITS[self.algorithm].keeps == "path"

    @property
    def has_layers(self) -> bool:
        return TRAITS[self.algorithm].keeps == "layers"

    @property
    def adds_g_and_h(self) -> bool:
        return TRAITS[self.algorithm].goes_by == "g and h"

    @cached_property
    def depths(self) -> Numbers:
        # Each round doubles how far up every node has looked.
        above = self.parents
        depths: Numbers = (above != np.arange(len(above))).astype(np.intp)
        while (more := depths[above]).any():
            depths, above = depths + more, above[above]
        return depths

    @cached_property
    def f(self) -> NDArray[np.float64]:
        """What the algorithm goes by."""
        if TRAITS[self.algorithm].goes_by == "depth":
            return self.depths.astype(np.float64)
        if TRAITS[self.algorithm].goes_by == "h":
            return self.h
        return self.g + self.weight * self.h if self.deepens else self.keys[0].astype(np.float64)

    @cached_property
    def taken_at(self) -> Numbers:
        steps = np.full(self.count, NEVER)
        steps[self.taken] = np.arange(1, len(self.taken) + 1)
        return steps

    @cached_property
    def goal_steps(self) -> list[int]:
        """Those that took the path's last node or, where there are incumbents, any of them."""
        incumbents = vars(self).get("_incumbents")  # version 0.1.0 stored none
        if not incumbents:
            return [len(self.taken)] * self.solved
        return sorted(step for step in self.taken_at[incumbents].tolist() if step != NEVER)

    @cached_property
    def entered_at(self) -> Numbers:
        """It never falls, unless the search deepens."""
        steps = self.taken_at[self.parents]
        steps[:1] = 0
        return steps

    @cached_property
    def earlier(self) -> Numbers:
        """The last node before this one with the same state, if this one supersedes it."""
        earlier = np.full(self.count, NEVER)
        if TRAITS[self.algorithm].keeps == "open":
            kinds = self._first_nodes()
            order = kinds.argsort(kind="stable")
            kinds = kinds[order]
            (again,) = (kinds[1:] == kinds[:-1]).nonzero()
            earlier[order[again + 1]] = order[again]
        return earlier

    def _first_nodes(self) -> Numbers:
        """For each node, the first one that has its state."""
        states = self._states
        if isinstance(states, np.ndarray):  # bytes hash faster than tuples
            states = states.view(f"V{states.strides[0]}").ravel().tolist()
        first: dict[Any, int] = {}
        return np.fromiter(map(first.setdefault, states, range(self.count)), np.intp, self.count)

    @cached_property
    def later(self) -> Numbers:
        later = np.full(self.count, NEVER)
        nodes = np.flatnonzero(self.earlier != NEVER)
        later[self.earlier[nodes]] = nodes
        return later

    @cached_property
    def superseded_at(self) -> Numbers:
        steps: Numbers = np.append(self.entered_at, NEVER).take(self.later, mode="clip")
        if TRAITS[self.algorithm].keeps_first_route:  # a first node stays until it is taken
            return np.where(self.earlier == NEVER, np.maximum(steps, self.taken_at), steps)
        return steps

    @cached_property
    def cut_at(self) -> Numbers:
        """A beam drops all but the best of a layer once it has taken the whole layer before."""
        steps = np.full(self.count, NEVER)
        if self.has_layers and self.count:
            sizes = np.bincount(self.depths)
            order = self.in_order(np.arange(len(steps)))
            places = ragged.positions(0, sizes)
            cut = order[places >= self.width]
            steps[cut] = np.cumsum(np.minimum(sizes, self.width))[self.depths[cut] - 1]
            steps[steps > len(self.taken) - self.solved] = NEVER
        return steps

    @cached_property
    def left_at(self) -> Numbers:
        return np.minimum(np.minimum(self.taken_at, self.superseded_at), self.cut_at)

    def in_order(self, nodes: Numbers) -> Numbers:
        """As OPEN would give them up."""
        if len(nodes) < 2:
            return nodes
        keys = [*self.keys[::-1, nodes], *([self.depths[nodes]] if self.has_layers else [])]
        return nodes[np.lexsort(keys)]

    def _entered(self, after: int, until: int) -> Numbers:
        return np.arange(*self.entered_at.searchsorted([after, until], "right"))

    def successors(self, step: int) -> Numbers:
        """Of two parallel edges that both entered, only the cheaper shows."""
        nodes = self._entered(step - 1, step)
        return nodes[self.superseded_at[nodes] > step]

    _last_open: tuple[int, Numbers] = -1, np.empty(0, np.intp)

    def open(self, step: int) -> Numbers:
        """It goes on from the last answer, so a walk through the steps costs only their lists."""
        known, nodes = self._last_open
        if known > step:
            known, nodes = History._last_open
        nodes = np.concatenate([nodes, self._entered(known, step)])
        nodes = self.in_order(nodes[self.left_at[nodes] > step])
        self._last_open = step, nodes
        return nodes

    def closed(self, step: int) -> Numbers:
        nodes = self.taken[:step]
        return nodes[self.superseded_at[nodes] > step]

    def _renewed(self, step: int, was_taken: bool) -> list[int]:
        """The successors whose states had a node before this step, which they supersede."""
        nodes = []
        for node in self.successors(step).tolist():
            other = node
            while other != NEVER and self.entered_at[other] == step:
                other = self.earlier.item(other)
            is_superseded = other != NEVER and self.superseded_at[other] == step
            if is_superseded and (self.taken_at[other] != NEVER) == was_taken:
                nodes.append(node)
        return nodes

    def reparented(self, step: int) -> list[int]:
        return self._renewed(step, was_taken=False)

    def reopened(self, step: int) -> list[int]:
        return self._renewed(step, was_taken=True)

    def dropped(self, step: int) -> Numbers:
        if not self.has_layers:
            return np.empty(0, np.intp)
        depth = self.depths[self.taken[step - 1]] + 1
        layer = np.arange(*self.depths.searchsorted([depth, depth + 1]))
        return self.in_order(layer[self.cut_at[layer] == step])

    def path(self, step: int) -> list[int]:
        """To the node taken, through the parents that its ancestors have by then."""
        path = [self.taken.item(step - 1)]
        reroutes = not TRAITS[self.algorithm].keeps_first_route
        while (node := self.parents.item(path[-1])) != path[-1]:
            while reroutes and self.superseded_at.item(node) < step:
                node = self.later.item(node)
            path.append(node)
        return path[::-1]

    def sizes(self) -> tuple[Numbers, Numbers]:
        """Of OPEN and of CLOSED, after each step."""
        steps = len(self.taken)

        def by_step(events: Numbers) -> Numbers:
            return np.bincount(np.minimum(events, steps + 1), minlength=steps + 2)

        waiting = by_step(self.entered_at) - by_step(self.left_at)
        closed = 1 - by_step(self.superseded_at[self.taken])[1:-1]
        return waiting.cumsum()[1:-1], closed.cumsum()

    def __getstate__(self) -> dict[str, Any]:
        # Whatever the class itself defines is worked out again on first use.
        kept = {name: part for name, part in dict(vars(self)).items() if name not in vars(History)}
        # A graph's notation holds all its labels.
        return kept | {"_states": self.states(np.arange(self.count)), "_notation": STATES}

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, History):
            return NotImplemented
        return self._facts() == other._facts() and all(
            map(np.array_equal, self._arrays(), other._arrays())
        )

    def _facts(self) -> tuple[object, ...]:
        states = self.states(np.arange(self.count))
        return self.algorithm, self.weight, self.width, self.goal_steps, self.shape, states

    def _arrays(self) -> tuple[NDArray[Any], ...]:
        # The engines' keys differ, but put the nodes in the same order.
        order = self.keys if self.deepens else self.in_order(np.arange(self.count))
        return self.parents, self.g, self.h, self.f, self.taken, order

"""Many nodes or cells as text at once."""

import math
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsearch._spaces import Graph, inspection
from fastsearch.cli.styles import Csv


class StateTexts:
    """Each state is turned into text once, when it is first met."""

    def __init__(self, space: Any, style: Csv) -> None:
        self._space, self._style = space, style
        count = len(space) if isinstance(space, Graph) else math.prod(space.shape)
        self._slot_of = np.zeros(count, np.uint32)  # 0 until it is met
        self._texts = np.empty((2, 1), object)  # as a field, and as a step of a path
        self._used = 1

    def _slots(self, states: Any) -> NDArray[np.uint32]:
        indices = inspection.indices_of(self._space, states)
        slots = self._slot_of.take(indices)
        if slots.all():
            return slots
        new = np.unique(indices[slots == 0])
        begin, self._used = self._used, self._used + len(new)
        if self._used > self._texts.shape[1]:
            self._texts = np.hstack([self._texts, np.empty((2, self._used), object)])
        met = [inspection.state_at(self._space, index) for index in new.tolist()]
        self._texts[0, begin : self._used] = self._style.states(met)
        self._texts[1, begin : self._used] = list(map(self._style.step, met))
        self._slot_of[new] = np.arange(begin, self._used)
        return self._slot_of.take(indices)

    def fields(self, states: Any) -> list[str]:
        slots = self._slots(states)
        return self._texts[0].take(slots).tolist()  # type: ignore[no-any-return]

    def paths(self, states: Any, offsets: list[int]) -> list[str]:
        """Path `i` is `states[offsets[i] : offsets[i + 1]]`."""
        slots = self._slots(states)
        steps = self._texts[1].take(slots).tolist()
        return self._style.paths([steps[begin:end] for begin, end in pairwise(offsets)])

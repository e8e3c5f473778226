"""Edited copies of a large array, in time that goes by the edit."""

import weakref
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Places = NDArray[np.uint32]


class _Spare(NamedTuple):
    """The memory of the revision before."""

    user: "weakref.ref[NDArray[Any]]"
    memory: NDArray[Any]


class Revision:
    """An array that never changes while anything refers to it.

    In a chain of edits each revision is soon dropped. The next but one then takes over its memory,
    which is out of date only where the last two edits fell.
    """

    __slots__ = ("_changed", "_offered", "_spares", "array")

    _changed: Places  # since the revision before

    def __init__(self, array: NDArray[Any], memory: NDArray[Any] | None = None) -> None:
        self.array = array
        # All edits of this revision share the list, so that only one, on one thread, can pop it.
        self._offered = [] if memory is None else [_Spare(weakref.ref(array), memory)]
        self._spares: list[_Spare] = []

    def next(self, changed: Places) -> tuple["Revision", Places]:
        """A new revision, and the places that the caller must write there, `changed` among them."""
        try:
            spare = self._spares.pop()
        except IndexError:
            spare = None
        if spare is None or spare.user() is not None:
            memory, stale = self.array.copy(), changed
        else:
            memory, stale = spare.memory, np.concatenate((self._changed, changed))
        # A view of an array over a buffer keeps that array alive, and not only the memory's owner.
        revision = Revision(np.asarray(memory.data), memory)
        revision._spares, revision._changed = self._offered, changed
        return revision, stale

    def with_values(self, changed: Places, values: NDArray[Any]) -> "Revision":
        """The next revision, where the places are indices into the flat array."""
        revision, stale = self.next(changed)
        revision.array.put(stale, self.array.take(stale))
        revision.array.put(changed, values)
        return revision

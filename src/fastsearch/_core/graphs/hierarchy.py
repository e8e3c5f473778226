"""The arrays of a contraction hierarchy, and the form in which a prepared graph stores them."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

FORMAT = 1
"""Of a stored preparation. Raise it whenever an array below changes its layout or meaning."""

NODE_WORK = 4
"""Work is counted in steps, each about as long as reading an arc. Expanding a node takes this."""


class ArcRows(NamedTuple):
    """The arcs that a search in one direction follows, in compressed rows."""

    offsets: NDArray[np.uint32]
    heads: NDArray[np.uint32]
    costs: NDArray[np.float64]
    pieces: NDArray[np.uint32] | None = None  # in a hierarchy, what each arc stands for


class Hierarchy(NamedTuple):
    """A graph renumbered in the order of contraction, with the core last.

    A contracted node lists only its arcs to and from higher ranks, and a core node those within
    the core. A piece is the index of one of the graph's `m` arcs, or `m` plus that of a shortcut.
    """

    ranks: NDArray[np.uint32]
    forward: ArcRows
    backward: ArcRows
    halves: NDArray[np.uint32]  # (shortcuts, 2): the pieces that each one joins
    contracted: int  # how many nodes were

    @property
    def core_size(self) -> int:
        """The work of searching all of the core."""
        offsets = self.forward.offsets
        arcs = offsets.item(-1) - offsets.item(self.contracted)
        return NODE_WORK * (len(self.ranks) - self.contracted) + arcs


class Selection(NamedTuple):
    """The part of a hierarchy above some leaves. Its nodes have places from 1, highest first."""

    places: NDArray[np.uint32]  # by rank; 0 for a node that is not in it
    arcs: ArcRows  # to each place from earlier ones; none for a node of the core
    columns: NDArray[np.uint32]  # the place of each leaf


Components = NDArray[np.uint32]
"""(nodes, 2): each node's strong and weak component. No arc leads to a higher strong one."""


def stored(hierarchy: Hierarchy, components: Components) -> dict[str, Any]:
    """Only built-in types and arrays, so that any version can unpickle it and read `format`."""
    plain = {"forward": tuple(hierarchy.forward), "backward": tuple(hierarchy.backward)}
    return {"format": FORMAT, "hierarchy": hierarchy._asdict() | plain, "components": components}


def restored(preparation: dict[str, Any]) -> tuple[Hierarchy, Components]:
    fields = preparation["hierarchy"]
    arcs = {name: ArcRows(*fields[name]) for name in ("forward", "backward")}
    return Hierarchy(**fields | arcs), preparation["components"]

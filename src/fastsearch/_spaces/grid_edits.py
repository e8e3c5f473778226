"""Changes a few cells of a terrain, without reading the rest."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsearch._model.engine import States, Terrain
from fastsearch._model.revisions import Revision


class Editable(NamedTuple):
    """A terrain, and what it takes to edit it."""

    terrain: Terrain
    passable: Revision
    costs: Revision | None = None
    # While these two cells keep their costs, the least is known, and that not all are equal.
    cheapest: int = 0
    dearer: int = 0


def editable(terrain: Terrain) -> Editable:
    if (costs := terrain.costs) is None:
        return Editable(terrain, Revision(terrain.passable))
    is_least = costs == terrain.least_cost
    cheapest, dearer = int(is_least.argmax()), int((is_least ^ terrain.passable).argmax())
    return Editable(terrain, Revision(terrain.passable), Revision(costs), cheapest, dearer)


def edited(old: Editable, cells: States, values: NDArray[np.float64]) -> Editable | None:
    """None if the whole grid must be read again. `values` has one cost, or one for each cell."""
    least, cheapest, costs = old.terrain.least_cost, old.cheapest, None
    if old.costs is None:
        if not {*values.tolist()} <= {least, math.inf}:
            return None
    else:
        if not {cheapest, old.dearer}.isdisjoint(cells.tolist()):
            return None
        costs = old.costs.with_values(cells, values)
        lowest = cells.item(costs.array.take(cells).argmin())
        if costs.array.item(lowest) < least:
            least, cheapest = costs.array.item(lowest), lowest
    passable = old.passable.with_values(cells, values != math.inf)
    cell_costs = None if costs is None else costs.array
    terrain = Terrain(passable.array, cell_costs, least, *old.terrain[3:])
    return Editable(terrain, passable, costs, cheapest, old.dearer)

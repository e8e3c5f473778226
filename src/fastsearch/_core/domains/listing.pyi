import numpy as np
from numpy.typing import NDArray

from fastsearch._core.domains.domain import Domain
from fastsearch._model.engine import Arcs, States
from fastsearch._model.options import Options

def list_estimates(
    domain: Domain, states: States, goals: States, options: Options
) -> NDArray[np.float64]: ...
def list_arcs(domain: Domain, states: States) -> Arcs: ...

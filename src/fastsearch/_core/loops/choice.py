"""Which loop runs each named algorithm."""

from fastsearch._core.loops.beam import Beam
from fastsearch._core.loops.best_first import BestFirst
from fastsearch._core.loops.deepening import Deepening
from fastsearch._core.loops.frontier import SETTINGS
from fastsearch._core.loops.loop import Loop

LOOPS: dict[str, type[Loop]] = {
    **dict.fromkeys(SETTINGS, BestFirst),
    "idastar": Deepening,
    "dfid": Deepening,
    "beam": Beam,
    "hill-climbing": Beam,
}

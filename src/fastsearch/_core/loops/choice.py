"""Which loop runs each named algorithm."""

from fastsearch._core.loops.beam import Beam
from fastsearch._core.loops.best_first import SETTINGS, BestFirst
from fastsearch._core.loops.deepening import Deepening
from fastsearch._core.loops.loop import Loop

LOOPS: dict[str, type[Loop]] = {
    **dict.fromkeys(SETTINGS, BestFirst),
    "idastar": Deepening,
    "dfid": Deepening,
    "beam": Beam,
    "hill-climbing": Beam,
}

from typing import final

from fastsearch._core.containers.memory import Owner
from fastsearch._core.domains.layout import Layout
from fastsearch._core.puzzles.patterns.expander import Expander

@final
class PatternBeam(Owner):
    def __init__(self, layout: Layout, expander: Expander, width: int) -> None: ...

from typing_extensions import disjoint_base

from fastsearch._core.containers.memory import Owner

@disjoint_base
class Domain(Owner):
    @property
    def size(self) -> int: ...
